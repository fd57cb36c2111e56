// A Delaunay triangulation of a polygon that keeps the polygon's edges.
#pragma once

#include "src/garments/plane.h"

namespace muslin::garments {

class Triangulation {
 public:
  /// `outline` is a simple anticlockwise polygon. Its points become the first vertices, in order.
  explicit Triangulation(Polyline outline);

  /// Adds a vertex strictly inside the polygon. Fastest when it is near the one added before.
  void insert(const Vector2& point);

  /// Moves an inner vertex, unless that would turn a triangle over. Call restore_delaunay afterwards.
  void try_move(uint32_t vertex, const Vector2& to);

  void restore_delaunay();

  /// Calls `visit(b, c)` for each anticlockwise triangle (vertex, b, c) around an inner vertex.
  template <class Visit>
  void for_each_around(uint32_t vertex, const Visit& visit) const {
    uint32_t edge = leaving_[vertex];
    do {
      visit(start(next(edge)), start(previous(edge)));
      edge = twins_[previous(edge)];
    } while (edge != leaving_[vertex]);
  }

  [[nodiscard]] const Polyline& points() const { return points_; }
  [[nodiscard]] std::vector<Triangle> triangles() const;

 private:
  // Triangle t owns the directed edges 3t, 3t + 1 and 3t + 2.
  static constexpr uint32_t kNone = UINT32_MAX;
  static uint32_t next(uint32_t edge) { return edge % 3 == 2 ? edge - 2 : edge + 1; }
  static uint32_t previous(uint32_t edge) { return next(next(edge)); }
  [[nodiscard]] const Vector2& start(uint32_t edge) const { return points_[starts_[edge]]; }

  void clip_ears();
  uint32_t add_triangle();
  void set_triangle(uint32_t first_edge, const Triangle& vertices, const Triangle& twins);
  [[nodiscard]] uint32_t worst_edge(uint32_t first_edge, const Vector2& point) const;
  [[nodiscard]] double height_over(uint32_t edge, const Vector2& point) const;
  [[nodiscard]] uint32_t locate(const Vector2& point) const;
  [[nodiscard]] bool needs_flip(uint32_t edge) const;
  void flip_from(uint32_t edge);

  Polyline points_;
  std::vector<uint32_t> leaving_;  // for each vertex, an edge that starts there
  std::vector<uint32_t> starts_;   // for each edge, its first vertex
  std::vector<uint32_t> twins_;    // for each edge, its reverse, or kNone on the outline
  std::vector<uint32_t> suspects_;
};

}  // namespace muslin::garments
