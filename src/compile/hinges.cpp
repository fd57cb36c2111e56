#include "src/compile/hinges.h"

namespace muslin {

Hinges::Hinges(const std::vector<Cloth>& cloths, const Numbering& numbering) {
  struct Source {
    int cloth;
    const RestHinge* rest;
  };
  std::vector<Source> sources;
  for (int cloth = 0; cloth < std::ssize(cloths); ++cloth) {
    for (const RestHinge& hinge : cloths[cloth].rest->hinges) sources.push_back({cloth, &hinge});
    slot_of.emplace_back(cloths[cloth].rest->hinges.size());
  }
  const auto node = [&](const Source& hinge, int slot) {
    return numbering.node_of[hinge.cloth][hinge.rest->vertices[slot]];
  };
  std::stable_sort(sources.begin(), sources.end(), [&](const Source& a, const Source& b) {
    return numbering.place[node(a, 0)] < numbering.place[node(b, 0)];
  });

  const int count = padded(sources.size());
  HingeBlock idle{};
  std::fill_n(idle.min_normal_squared, kBlock, 1.0F);
  blocks.assign(count / kBlock, idle);
  std::vector<std::vector<int>> slots(numbering.vertex_count());
  for (int i = 0; i < std::ssize(sources); ++i) {
    const RestHinge& rest = *sources[i].rest;
    HingeBlock& block = blocks[i / kBlock];
    for (int slot = 0; slot < 4; ++slot) {
      block.node[slot][i % kBlock] = node(sources[i], slot);
      slots[node(sources[i], slot)].push_back(slot * count + i);
    }
    slot_of[sources[i].cloth][&rest - cloths[sources[i].cloth].rest->hinges.data()] = i;
    block.rest_angle[i % kBlock] = static_cast<float>(rest.angle);
    const double half_normal = std::min(rest.areas[0], rest.areas[1]);
    block.min_normal_squared[i % kBlock] = static_cast<float>(half_normal * half_normal);
  }
  forces = index_rows(slots, 4 * count);
}

}  // namespace muslin
