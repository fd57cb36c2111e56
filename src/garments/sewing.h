// Joins flat panels into one cloth mesh by giving their seams the same vertices.
#pragma once

#include <functional>

#include "src/garments/generated_mesh.h"
#include "src/garments/plane.h"

namespace muslin::garments {

/// The vertices along a seam or a free edge, from end to end.
using Seam = std::vector<uint32_t>;

/// A stretch of a panel's outline: its curve in that panel's pattern, and the vertices that lie along it.
struct Side {
  Polyline curve;
  Seam seam;
};

/// The same side, run the other way.
Side reversed(Side side);

/// The same side, reflected in x = 0.
Side mirrored(Side side);

/// Where a point of a panel's outline, or of its inside, is in space.
using Placement = std::function<Vector3(const Vector2&)>;

/// A panel to cut out. Its sides run anticlockwise as seen from the garment's outside, unless it is turned
/// over: it is then meshed as drawn, and its pattern is the reflection of that in x = 0.
struct Cut {
  std::vector<Side> sides;
  Placement place;
  bool turned_over = false;
};

class Sewing {
 public:
  explicit Sewing(double cell) : cell_(cell) {}

  /// A vertex at which seams end.
  uint32_t add_corner();

  /// Vertices about a cell apart for a seam that runs along `curve` between two corners.
  Seam add_seam(uint32_t from, uint32_t to, const Polyline& curve);

  /// Adds a piece of the pattern: one panel, or two that a fold joins. A vertex that several panels share
  /// goes where the last of them puts it. The piece's pattern coordinates are moved along u, to lie beside
  /// those of the pieces before it.
  void add_piece(const std::vector<Cut>& cuts);

  /// The vertex of the pieces added so far that is nearest to a point.
  [[nodiscard]] uint32_t nearest_vertex(const Vector3& point) const;

  /// An edge across a curved surface is shorter than its pattern. This moves the vertices by about that
  /// difference so that the lengths agree.
  void restore_edge_lengths();

  [[nodiscard]] GeneratedMesh mesh() const;

 private:
  struct Face {
    Triangle vertices;
    std::array<Vector2, 3> pattern;
  };

  void add_panel(const Cut& cut);

  double cell_;
  double next_piece_u_ = 0;
  std::vector<Vector3> positions_;
  std::vector<Face> faces_;
};

}  // namespace muslin::garments
