#include "src/compile/particles/constants.h"

#include <numbers>

#include "kernels/solvers/particles/spring_term.h"
#include "src/compile/particles/rest_springs.h"

namespace muslin {
namespace {

/// Beyond any length or energy, and still finite in the kernels' products.
constexpr double kUnbounded = 1e12;
/// The corrective step takes a spring this fraction of the way back from its bound, so that the passes end.
constexpr double kFractionOfSlack = 0.1;
/// See ParticleConstants::max_jolt. A substep that should be stable gets the benefit of the doubt.
constexpr double kJoltIfUnstable = 0.25;
constexpr double kJoltIfStable = 2;
/// Such marbles nearly touch, and none fits through a square of others.
constexpr double kMarbleRadiusPerEdge = 0.45;

struct Link {
  std::array<int, 2> nodes;
  double shortest, longest, slack, closed_at;
  int group;  ///< Links are coloured and relaxed group by group.
};

struct SpringEnd {
  int neighbour;
  double length, stiffness, damping, max_tension;
};

/// By kind and direction.
int group_of(const RestSpring& spring) {
  constexpr int kDirections = 12;
  const double angle = std::atan2(spring.direction.y(), spring.direction.x());
  return spring.kind * kDirections +
         static_cast<int>(std::lround(angle / std::numbers::pi * kDirections) + kDirections) % kDirections;
}

double capped_stretch(double stiffness, double energy_cap) {
  return energy_cap > 0 && stiffness > 0 ? std::sqrt(2 * energy_cap / stiffness) : kUnbounded;
}

/// The link keeps a spring from getting shorter or longer by more than these lengths.
Link bounded_link(const std::array<int, 2>& nodes, double length, double shorter, double longer) {
  const double slack = kFractionOfSlack * std::min(shorter, longer);
  return {nodes, length - shorter + slack, length + longer - slack, slack, 0, 0};
}

/// A large group means a regular mesh. It gets colours of its own, which then alternate along its lines, so
/// that the order of relaxing favours no side.
std::vector<std::vector<Link>> colour_links(std::vector<Link> links, const Numbering& numbering) {
  std::ranges::stable_sort(links, {}, &Link::group);
  std::vector<std::vector<Link>> colours;
  std::vector<std::vector<int>> taken(numbering.vertex_count());
  int first_colour = 0;
  for (size_t k = 0; k < links.size(); ++k) {
    const Link& link = links[k];
    if (k == 0 || links[k - 1].group != link.group) {
      const bool large = std::ranges::count(links, link.group, &Link::group) > std::ssize(links) / 8;
      first_colour = large ? static_cast<int>(colours.size()) : 0;
    }
    int colour = first_colour;
    while (std::ranges::count(taken[link.nodes[0]], colour) +
               std::ranges::count(taken[link.nodes[1]], colour) >
           0)
      ++colour;
    if (colour == std::ssize(colours)) colours.emplace_back();
    colours[colour].push_back(link);
    for (const int node : link.nodes) taken[node].push_back(colour);
  }
  for (std::vector<Link>& colour : colours) std::ranges::sort(colour, {}, &Link::nodes);
  return colours;
}

/// Padding repeats the last link's nodes, which no other thread writes, and is never out of bounds.
void append_colour(const std::vector<Link>& colour, ParticleArrays& arrays) {
  arrays.colours.push_back({static_cast<int>(arrays.links.size()) * kBlock, static_cast<int>(colour.size())});
  const Link idle = {colour.back().nodes, 0, kUnbounded, kUnbounded, 0, 0};
  for (int k = 0; k < padded(colour.size()); ++k) {
    if (k % kBlock == 0) arrays.links.emplace_back();
    const Link& link = k < std::ssize(colour) ? colour[k] : idle;
    LinkBlock& block = arrays.links.back();
    const int lane = k % kBlock;
    for (const int end : {0, 1}) block.node[end][lane] = link.nodes[end];
    block.shortest[lane] = static_cast<float>(link.shortest);
    block.longest[lane] = static_cast<float>(link.longest);
    block.slack[lane] = static_cast<float>(link.slack);
    block.closed_at[lane] = static_cast<float>(link.closed_at);
  }
}

Rows<SpringRow> spring_rows(const std::vector<std::vector<SpringEnd>>& ends) {
  return {ends, idle_row<SpringRow, &SpringRow::neighbour>,
          [](SpringRow& row, int lane, const SpringEnd& end) {
            row.neighbour[lane] = end.neighbour;
            row.length[lane] = static_cast<float>(end.length);
            row.stiffness[lane] = static_cast<float>(end.stiffness);
            row.damping[lane] = static_cast<float>(end.stiffness * end.damping);
            row.max_tension[lane] = static_cast<float>(end.max_tension);
          }};
}

/// Marbles that a spring joins never meet. Stitched vertices count as one, so each is also joined to the
/// other's neighbours.
Rows<IndexRow> joined_vertices(const std::vector<Cloth>& cloths, const Numbering& numbering,
                               const std::vector<std::vector<SpringEnd>>& ends) {
  std::vector<std::vector<int>> joined(ends.size());
  for (size_t node = 0; node < ends.size(); ++node) {
    for (const SpringEnd& end : ends[node]) joined[node].push_back(end.neighbour);
  }
  for (size_t cloth = 0; cloth < cloths.size(); ++cloth) {
    for (const std::array<int, 2>& stitch : cloths[cloth].rest->stitches) {
      for (const int side : {0, 1}) {
        const int node = numbering.node_of[cloth][stitch[side]];
        for (const SpringEnd& end : ends[numbering.node_of[cloth][stitch[1 - side]]]) {
          joined[node].push_back(end.neighbour);
          joined[end.neighbour].push_back(node);
        }
      }
    }
  }
  return index_rows(joined, -1);
}

}  // namespace

ParticleArrays::ParticleArrays(const std::vector<Cloth>& cloths, const Numbering& numbering,
                               const Schedule& schedule, const std::vector<float>& stitch_times) {
  const SpringSettings settings(schedule.settings);
  const bool rigid = schedule.is_inextensible;
  const double energy_cap = settings.energy_cap > 0 ? settings.energy_cap : kUnbounded;
  std::vector<std::vector<SpringEnd>> ends(numbering.vertex_count());
  std::vector<Link> all;
  auto time = stitch_times.begin();
  for (size_t index = 0; index < cloths.size(); ++index) {
    const Cloth& cloth = cloths[index];
    const auto nodes_of = [&](const std::array<int, 2>& vertices) {
      return std::array{numbering.node_of[index][vertices[0]], numbering.node_of[index][vertices[1]]};
    };
    for (const RestSpring& spring : springs_of(cloth, settings)) {
      ++counts[spring.kind];
      const std::array nodes = nodes_of(spring.ends);
      const Fabric& fabric = cloth.fabrics[spring.panel];
      const double ease =
          (1 / cloth.material[spring.ends[0]].mass + 1 / cloth.material[spring.ends[1]].mass) *
          schedule.substep * schedule.substep;
      const double max_tension = scalar::max_tension(spring.stiffness, energy_cap, ease);
      for (const int end : {0, 1})
        ends[nodes[end]].push_back(
            {nodes[1 - end], spring.length, spring.stiffness, fabric.damping, max_tension});
      const double stretch = rigid ? 0 : capped_stretch(spring.stiffness, settings.energy_cap);
      const bool limited = spring.kind == kStructural && fabric.given.strain_limit > 0;
      const double longer = limited ? std::min(stretch, spring.length * fabric.given.strain_limit) : stretch;
      if (longer < kUnbounded)
        all.emplace_back(bounded_link(nodes, spring.length, stretch, longer)).group = group_of(spring);
    }
    for (size_t k = 0; k < cloth.stitch_stiffness.size(); ++k, ++time) {
      const double stretch = rigid ? 0 : capped_stretch(cloth.stitch_stiffness[k], settings.energy_cap);
      if (stretch == kUnbounded) continue;
      Link& link = all.emplace_back(bounded_link(nodes_of(cloth.rest->stitches[k]), 0, stretch, stretch));
      link.closed_at = *time;
      link.group = INT32_MAX;
    }
  }
  for (const std::vector<Link>& colour : colour_links(std::move(all), numbering))
    append_colour(colour, *this);

  springs = spring_rows(ends);
  if (schedule.has_point_contact) exclusions = joined_vertices(cloths, numbering, ends);
  constants.has_springs = !rigid;
  constants.has_cheap_contact = schedule.has_point_contact;
  constants.integrator = settings.integrator;
  constants.colour_count = static_cast<int>(colours.size());
  constants.energy_cap = static_cast<float>(energy_cap);
  const double jolt = schedule.converges ? kJoltIfStable : kJoltIfUnstable;
  constants.max_jolt = static_cast<float>(settings.energy_cap > 0 ? kUnbounded : jolt);
}

void ParticleArrays::pack(Packer& packer, Materials& materials) const {
  ParticleConstants packed = constants;
  packed.springs = packer.add(springs);
  packed.colours = packer.add(colours);
  packed.links = packer.add(links);
  materials.solver_constants = packer.add_copy(packed);
  if (constants.has_cheap_contact) materials.point_exclusions = packer.add(exclusions);
}

std::vector<float> marble_radii(const std::vector<Cloth>& cloths, const Numbering& numbering,
                                const muslin_world_def& settings) {
  std::vector<float> radii(numbering.vertex_count());
  for (size_t cloth = 0; cloth < cloths.size(); ++cloth) {
    const double usual = kMarbleRadiusPerEdge * cloths[cloth].rest->typical_edge;
    const auto radius = static_cast<float>(settings.marble_radius > 0 ? settings.marble_radius : usual);
    numbering.for_each_node(cloth, [&](size_t, int node) { radii[node] = radius; });
  }
  return radii;
}

}  // namespace muslin
