#include "src/garments/sewing.h"

#include <algorithm>
#include <span>

#include "src/garments/panel.h"

namespace muslin::garments {
namespace {

constexpr double kPieceGap = 0.05;  // between pieces in the pattern, as a fraction of the last one's width
constexpr int kLengthSweeps = 20;

}  // namespace

Side reversed(Side side) {
  std::reverse(side.curve.begin(), side.curve.end());
  std::reverse(side.seam.begin(), side.seam.end());
  return side;
}

Side mirrored(Side side) {
  for (Vector2& point : side.curve) point.x() = -point.x();
  return side;
}

uint32_t Sewing::add_corner() {
  positions_.emplace_back(Vector3::Zero());
  return static_cast<uint32_t>(positions_.size() - 1);
}

Seam Sewing::add_seam(uint32_t from, uint32_t to, const Polyline& curve) {
  Seam seam{from};
  for (uint32_t left = edge_count(curve, cell_); left > 1; --left) seam.push_back(add_corner());
  seam.push_back(to);
  return seam;
}

void Sewing::add_panel(const Cut& cut) {
  Polyline outline;
  std::vector<uint32_t> vertices;
  for (const Side& side : cut.sides) {
    const Polyline points = divide(side.curve, static_cast<uint32_t>(side.seam.size() - 1));
    outline.insert(outline.end(), points.begin(), points.end() - 1);
    vertices.insert(vertices.end(), side.seam.begin(), side.seam.end() - 1);
  }
  const Panel panel = fill_panel(outline, cell_);
  while (vertices.size() < panel.points.size()) vertices.push_back(add_corner());
  for (size_t i = 0; i < vertices.size(); ++i) positions_[vertices[i]] = cut.place(panel.points[i]);

  for (Triangle corners : panel.triangles) {
    if (cut.turned_over) std::swap(corners[1], corners[2]);
    Face& face = faces_.emplace_back();
    for (size_t k = 0; k < 3; ++k) {
      face.vertices[k] = vertices[corners[k]];
      face.pattern[k] = panel.points[corners[k]];
      if (cut.turned_over) face.pattern[k].x() *= -1;
    }
  }
}

void Sewing::add_piece(const std::vector<Cut>& cuts) {
  const size_t first = faces_.size();
  for (const Cut& cut : cuts) add_panel(cut);
  const std::span added = std::span(faces_).subspan(first);

  Eigen::AlignedBox2d box;
  for (const Face& face : added) {
    for (const Vector2& corner : face.pattern) box.extend(corner);
  }
  const Vector2 shift = Vector2(next_piece_u_, 0) - box.min();
  next_piece_u_ += (1 + kPieceGap) * box.sizes().x();
  for (Face& face : added) {
    for (Vector2& corner : face.pattern) corner += shift;
  }
}

uint32_t Sewing::nearest_vertex(const Vector3& point) const {
  std::vector<uint32_t> used;
  for (const Face& face : faces_) used.insert(used.end(), face.vertices.begin(), face.vertices.end());
  return std::ranges::min(used, {},
                          [&](uint32_t vertex) { return (positions_[vertex] - point).squaredNorm(); });
}

void Sewing::restore_edge_lengths() {
  for (int sweep = 0; sweep < kLengthSweeps; ++sweep) {
    for (const Face& face : faces_) {
      for (size_t k = 0; k < 3; ++k) {
        Vector3& a = positions_[face.vertices[k]];
        Vector3& b = positions_[face.vertices[(k + 1) % 3]];
        const double rest = (face.pattern[(k + 1) % 3] - face.pattern[k]).norm();
        // Each end takes half of the error, and each of the edge's two triangles half of that.
        const Vector3 push = (b - a) * ((rest / (b - a).norm() - 1) / 4);
        a -= push;
        b += push;
      }
    }
  }
}

GeneratedMesh Sewing::mesh() const {
  GeneratedMesh mesh;
  mesh.positions = to_floats(positions_);
  for (const Face& face : faces_) {
    mesh.triangles.insert(mesh.triangles.end(), face.vertices.begin(), face.vertices.end());
    for (const Vector2& corner : face.pattern) {
      for (const double value : corner) mesh.pattern.push_back(static_cast<float>(value));
    }
  }
  return mesh;
}

}  // namespace muslin::garments
