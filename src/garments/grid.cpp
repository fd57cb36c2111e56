#include "src/garments/grid.h"

#include "src/geometry/error.h"

namespace muslin::garments {

GeneratedMesh make_grid(const muslin_sheet_def& def) {
  constexpr double kMaxAlongGrid = 1001;
  require_range("sheet columns", def.columns, 2, kMaxAlongGrid);
  require_range("sheet rows", def.rows, 2, kMaxAlongGrid);
  const uint32_t right = def.columns - 1;
  const uint32_t bottom = def.rows - 1;
  const auto at = [&](uint32_t column, uint32_t row) { return row * def.columns + column; };

  GeneratedMesh mesh;
  for (uint32_t row = 0; row <= bottom; ++row) {
    for (uint32_t column = 0; column <= right; ++column) {
      mesh.positions.insert(mesh.positions.end(),
                            {static_cast<float>(def.width * (static_cast<double>(column) / right - 0.5)),
                             static_cast<float>(def.length * (0.5 - static_cast<double>(row) / bottom)), 0});
      if (row == bottom || column == right) continue;
      mesh.triangles.insert(mesh.triangles.end(),
                            {at(column, row), at(column, row + 1), at(column + 1, row + 1), at(column, row),
                             at(column + 1, row + 1), at(column + 1, row)});
    }
  }
  for (const size_t vertex : mesh.triangles)
    mesh.pattern.insert(mesh.pattern.end(), {mesh.positions[3 * vertex], mesh.positions[3 * vertex + 1]});
  const uint32_t middle_column = right / 2;
  const uint32_t middle_row = def.rows / 2;
  mesh.landmarks = {{"corner_top_left", at(0, 0)},
                    {"corner_top_right", at(right, 0)},
                    {"corner_bottom_left", at(0, bottom)},
                    {"corner_bottom_right", at(right, bottom)},
                    {"edge_top", at(middle_column, 0)},
                    {"edge_bottom", at(middle_column, bottom)},
                    {"edge_left", at(0, middle_row)},
                    {"edge_right", at(right, middle_row)},
                    {"center", at(middle_column, middle_row)}};
  return mesh;
}

}  // namespace muslin::garments
