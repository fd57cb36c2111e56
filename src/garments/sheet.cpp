#include "src/garments/sheet.h"

#include <algorithm>

#include "src/garments/grid.h"
#include "src/garments/sewing.h"
#include "src/geometry/error.h"

namespace muslin::garments {
namespace {

constexpr double kMaxCellsAlongSheet = 1000;

bool is_grid(const muslin_sheet_def& def) { return def.columns != 0 || def.rows != 0; }

void check(const muslin_sheet_def& def) {
  require_range("sheet width", def.width, 1e-3, 1e3);
  require_range("sheet length", def.length, 1e-3, 1e3);
  const auto [shorter, longer] = std::minmax(def.width, def.length);
  if (longer / kMaxCellsAlongSheet > shorter) {
    reject("sheet width and length may differ by a factor of ", kMaxCellsAlongSheet, ", not ",
           longer / shorter);
  }
  if (!is_grid(def)) require_range("sheet cell", def.cell, longer / kMaxCellsAlongSheet, shorter);
}

}  // namespace

GeneratedMesh make_sheet(const muslin_sheet_def& def) {
  check(def);
  if (is_grid(def)) return make_grid(def);
  const double x = def.width / 2;
  const double y = def.length / 2;
  const Polyline points{{-x, -y}, {x, -y}, {x, y}, {-x, y}};
  Sewing sewing(def.cell);
  const std::array corners{sewing.add_corner(), sewing.add_corner(), sewing.add_corner(),
                           sewing.add_corner()};
  std::vector<Side> sides;
  for (size_t k = 0; k < 4; ++k) {
    const Polyline curve{points[k], points[(k + 1) % 4]};
    sides.push_back({curve, sewing.add_seam(corners[k], corners[(k + 1) % 4], curve)});
  }
  sewing.add_piece({{sides, [](const Vector2& point) { return Vector3(point.x(), point.y(), 0); }}});

  GeneratedMesh mesh = sewing.mesh();
  // Opposite sides run opposite ways. Where no vertex is in the middle, both err to the same side.
  const auto from_start = [](const Side& side) { return side.seam[(side.seam.size() - 1) / 2]; };
  const auto from_end = [](const Side& side) { return side.seam[side.seam.size() / 2]; };
  mesh.landmarks = {{"corner_top_left", corners[3]},
                    {"corner_top_right", corners[2]},
                    {"corner_bottom_left", corners[0]},
                    {"corner_bottom_right", corners[1]},
                    {"edge_top", from_end(sides[2])},
                    {"edge_bottom", from_start(sides[0])},
                    {"edge_left", from_end(sides[3])},
                    {"edge_right", from_start(sides[1])},
                    {"center", sewing.nearest_vertex(Vector3::Zero())}};
  return mesh;
}

}  // namespace muslin::garments
