#include "src/model/hinges.h"

#include <algorithm>

namespace muslin {

Hinges::Hinges(const std::vector<Cloth>& cloths, const Numbering& numbering) : row_start{0} {
  for (int cloth = 0; cloth < std::ssize(cloths); ++cloth) {
    for (const RestHinge& hinge : cloths[cloth].rest.hinges) sources.push_back({cloth, &hinge});
  }
  const auto node = [&](const Source& hinge, int slot) {
    return numbering.node_of[hinge.cloth][hinge.rest->vertices[slot]];
  };
  std::stable_sort(sources.begin(), sources.end(), [&](const Source& a, const Source& b) {
    return numbering.place[node(a, 0)] < numbering.place[node(b, 0)];
  });

  const int count = padded(sources.size());
  HingeBlock idle{};
  std::fill_n(idle.least_normal_squared, kBlock, 1.0F);
  blocks.assign(count / kBlock, idle);
  std::vector<std::vector<int>> forces(numbering.vertex_count());
  for (int i = 0; i < std::ssize(sources); ++i) {
    const RestHinge& rest = *sources[i].rest;
    HingeBlock& block = blocks[i / kBlock];
    for (int slot = 0; slot < 4; ++slot) {
      block.node[slot][i % kBlock] = node(sources[i], slot);
      forces[node(sources[i], slot)].push_back(slot * count + i);
    }
    block.rest_angle[i % kBlock] = static_cast<float>(rest.angle);
    const double half_normal = std::min(rest.areas[0], rest.areas[1]);
    block.least_normal_squared[i % kBlock] = static_cast<float>(half_normal * half_normal);
  }

  HingeRow no_force{};
  std::fill_n(no_force.force, kBlock, 4 * count);
  for (int vertex = 0; vertex < numbering.vertex_count(); ++vertex) {
    const size_t first = row_start.back();
    rows.resize(std::max(rows.size(), first + forces[vertex].size()), no_force);
    for (size_t k = 0; k < forces[vertex].size(); ++k)
      rows[first + k].force[vertex % kBlock] = forces[vertex][k];
    if (vertex % kBlock == kBlock - 1) row_start.push_back(static_cast<int>(rows.size()));
  }
}

}  // namespace muslin
