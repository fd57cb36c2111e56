#include "src/compile/projective_constants.h"

#include <span>

#include "src/compile/fabric_law.h"

namespace muslin {
namespace {

struct Entry {
  int column;
  double value;
};

auto find_column(std::vector<Entry>& row, int column) {
  return std::find_if(row.begin(), row.end(), [&](const Entry& entry) { return entry.column == column; });
}

/// Removes an entry and returns its value; 0 if there is none.
float take(std::vector<Entry>& row, int column) {
  const auto found = find_column(row, column);
  if (found == row.end()) return 0;
  const auto value = static_cast<float>(found->value);
  row.erase(found);
  return value;
}

std::vector<std::vector<Entry>> assemble(const std::vector<Cloth>& cloths, const Numbering& numbering,
                                         double substep) {
  std::vector<std::vector<Entry>> rows(numbering.vertex_count());
  for (size_t index = 0; index < cloths.size(); ++index) {
    const Cloth& cloth = cloths[index];
    const auto add_outer = [&](const auto& vertices, const auto& weights, double stiffness) {
      for (size_t i = 0; i < vertices.size(); ++i) {
        std::vector<Entry>& row = rows[numbering.node_of[index][vertices[i]]];
        for (size_t j = 0; j < vertices.size(); ++j) {
          const int column = numbering.node_of[index][vertices[j]];
          auto entry = find_column(row, column);
          if (entry == row.end()) entry = row.insert(entry, {column, 0});
          entry->value += stiffness * weights[i] * weights[j];
        }
      }
    };
    for (const RestHinge& hinge : cloth.rest->hinges) {
      add_outer(hinge.vertices, hinge.leverage,
                cloth.stiffness_of(hinge) * (1 + sticking_of(cloth, hinge)) *
                    (1 + cloth.damping_of(hinge) / substep));
    }
    for (size_t k = 0; k < cloth.rest->stitches.size(); ++k) {
      add_outer(cloth.rest->stitches[k], std::array{1.0, -1.0}, cloth.stitch_stiffness[k]);
    }
  }
  return rows;
}

void add_boundary_fractions(const Rows<RingRow>& rings, int vertex, BoundaryFractions& outside) {
  float all = 0;
  for (int row = rings.start[vertex / kBlock]; row < rings.start[vertex / kBlock + 1]; ++row) {
    if (rings.rows[row].area[vertex % kBlock] == 0) continue;
    ++all;
    const int apart = (rings.rows[row].neighbour[vertex % kBlock] ^ vertex) / kBlock;
    for (int level = 0; level < kMaxCoarseLevels; ++level)
      outside.of_level[level][vertex % kBlock] += apart >> (2 * level) != 0 ? 1.0F : 0.0F;
  }
  for (auto& fractions : outside.of_level) fractions[vertex % kBlock] /= std::max(all, 1.0F);
}

/// For the block that starts with the vertex `first`. `far` has the entries that are in no ring.
void append_columns(const Rows<RingRow>& rings, const std::vector<std::vector<Entry>>& far, int first,
                    Rows<ColumnRow>& columns) {
  const int begin = rings.start[first / kBlock];
  const std::span ring = std::span(rings.rows).subspan(begin, rings.start[first / kBlock + 1] - begin);
  size_t count = std::max<size_t>(ring.size() - 1, 1);
  for (int lane = 0; lane < kBlock; ++lane) {
    const int last = ring.back().neighbour[lane];
    if (last != ring.front().neighbour[lane] && last != first + lane) count = std::max(count, ring.size());
    count = std::max(count, far[first + lane].size());
  }
  for (size_t k = 0; k < count; ++k) {
    ColumnRow& row = columns.rows.emplace_back();
    for (int lane = 0; lane < kBlock; ++lane) {
      const int vertex = first + lane;
      const Entry entry = k < far[vertex].size() ? far[vertex][k] : Entry{vertex, 0};
      row.neighbour[lane] = k < ring.size() ? ring[k].neighbour[lane] : vertex;
      row.far[lane] = entry.column;
      row.far_value[lane] = static_cast<float>(entry.value);
    }
  }
  columns.start.push_back(static_cast<int>(columns.rows.size()));
}

}  // namespace

ProjectiveArrays::ProjectiveArrays(const std::vector<Cloth>& cloths, const RestMeshArrays& meshes,
                                   const Schedule& schedule)
    : levels(schedule.coarse_levels), along_rings(meshes.rings.table.rows.size()) {
  const Rows<RingRow>& rings = meshes.rings.table;
  std::vector<std::vector<Entry>> rows = assemble(cloths, meshes.numbering, schedule.projective_substep);
  boundary.resize(rows.size() / kBlock);
  for (int vertex = 0; vertex < std::ssize(rows); ++vertex) {
    own.push_back(take(rows[vertex], vertex));
    for (int row = rings.start[vertex / kBlock]; row < rings.start[vertex / kBlock + 1]; ++row)
      along_rings[row].value[vertex % kBlock] =
          take(rows[vertex], rings.rows[row].neighbour[vertex % kBlock]);
    add_boundary_fractions(rings, vertex, boundary[vertex / kBlock]);
  }
  for (int first = 0; first < std::ssize(rows); first += kBlock) append_columns(rings, rows, first, columns);
}

void ProjectiveArrays::pack(Packer& packer, Materials& materials) const {
  const ProjectiveConstants constants = {packer.add(own), packer.add(along_rings), packer.add(columns),
                                         packer.add(boundary), levels};
  materials.matrix_row_count = static_cast<int>(columns.rows.size());
  materials.solver_constants = packer.add_copy(constants);
}

}  // namespace muslin
