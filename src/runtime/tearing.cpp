#include "src/runtime/tearing.h"

#include "src/compile/records.h"
#include "src/scene/tearing.h"

namespace muslin {
namespace {

/// Edges are numbered afresh after a tear. Those that it has cut lose their friction.
void renumber_edges(std::vector<NamedPair>& pairs, const Cloth& cloth, const RestShape& torn) {
  for (NamedPair& pair : pairs) {
    for (PrimitiveName* name : {&pair.query, &pair.target}) {
      if (name->set != kClothEdges || name->owner != cloth.id) continue;
      const auto [found, end] =
          std::equal_range(torn.edges.begin(), torn.edges.end(), cloth.rest->edges[name->index]);
      name->index = found == end ? -1 : static_cast<int>(found - torn.edges.begin());
    }
  }
}

/// Where a vertex or a hinge of the torn mesh comes from.
struct Source {
  size_t index;              ///< Past the end for a hinge that is new.
  bool is_reversed = false;  ///< Whether a hinge's angle has changed its sign.
};

std::vector<Source> vertex_sources(const Cloth& cloth, const Tear& tear) {
  std::vector<Source> sources;
  for (size_t vertex = 0; vertex < cloth.motion.size(); ++vertex) sources.push_back({vertex});
  for (const uint32_t source : tear.sources) sources.push_back({source});
  return sources;
}

std::vector<Source> hinge_sources(const Cloth& cloth, const Tear& tear, const std::vector<Source>& vertices) {
  // Exchanging the ends of a hinge's edge, or its tips, reverses it.
  const auto in_order = [](std::array<int, 4> hinge) {
    const bool is_reversed = (hinge[0] > hinge[1]) != (hinge[2] > hinge[3]);
    std::sort(hinge.begin(), hinge.begin() + 2);
    std::sort(hinge.begin() + 2, hinge.end());
    return std::pair(hinge, is_reversed);
  };
  using Keyed = std::pair<std::array<int, 4>, Source>;
  std::vector<Keyed> before;
  for (size_t index = 0; index < cloth.rest->hinges.size(); ++index) {
    const auto [key, is_reversed] = in_order(cloth.rest->hinges[index].vertices);
    before.push_back({key, {index, is_reversed}});
  }
  std::ranges::sort(before, {}, &Keyed::first);
  std::vector<Source> sources;
  for (const RestHinge& hinge : tear.rest->hinges) {
    std::array<int, 4> parents{};
    std::ranges::transform(hinge.vertices, parents.begin(),
                           [&](int vertex) { return vertices[vertex].index; });
    const auto [key, is_reversed] = in_order(parents);
    const auto found = std::ranges::lower_bound(before, key, {}, &Keyed::first);
    sources.push_back(found == before.end() || found->first != key
                          ? Source{SIZE_MAX}
                          : Source{found->second.index, found->second.is_reversed != is_reversed});
  }
  return sources;
}

template <OnTear kRule, class T>
void carry_over(std::vector<T>& values, const std::vector<Source>& sources, const Tear& tear) {
  std::vector<T> torn(sources.size());
  for (size_t k = 0; k < sources.size(); ++k) {
    if (sources[k].index < values.size()) torn[k] = values[sources[k].index];
    if constexpr (kRule == OnTear::kCopySigned) torn[k] = sources[k].is_reversed ? -torn[k] : torn[k];
  }
  for ([[maybe_unused]] const auto& [vertex, shift] : tear.nudges) {
    if constexpr (kRule == OnTear::kShift) torn[vertex].xyz = narrow(widen(torn[vertex].xyz) + shift);
    if constexpr (kRule == OnTear::kClearIfShifted) torn[vertex] = {};
  }
  values = std::move(torn);
}

void tear_fields(Fields& fields, const Cloth& cloth, const Tear& tear) {
  const std::vector<Source> vertices = vertex_sources(cloth, tear);
  const std::vector<Source> hinges = hinge_sources(cloth, tear, vertices);
  carry_over<OnTear::kCopy>(fields.bvh_position, vertices, tear);
  for_each_lasting_field([&]<class Line>(const Line& field) {
    auto& values = fields.*field.values;
    if (values.empty() || field.domain == Domain::kTriangle) return;
    carry_over<Line::kOnTear>(values, field.domain == Domain::kHinge ? hinges : vertices, tear);
  });
}

void tear_cloth(Scene& scene, Cloth& cloth, const Tear& tear) {
  for (const uint32_t source : tear.sources) {
    const auto twin = static_cast<uint32_t>(cloth.motion.size());
    cloth.copy_vertex(source);
    for (Gripper& gripper : scene.grippers) {
      if (std::ranges::count(gripper.spared, ClothVertex{cloth.id, source}) > 0)
        gripper.spared.push_back({cloth.id, twin});
    }
  }
  for (const auto& [vertex, shift] : tear.nudges) {
    if (std::optional<Pin>& pin = cloth.pins[vertex])
      pin->anchor += scene.bodies[scene.holder_index(pin->body)].pose.orientation.conjugate() * shift;
  }
  cloth.rest = tear.rest;
  cloth.set_fabrics(cloth.fabrics);
  ++cloth.topology_version;
}

/// By the index of the cloth.
std::map<size_t, Tear> find_tears(const Scene& scene, const DeviceState& device) {
  constexpr double kFractionOfGap = 1.0 / 3;  // both sides may move
  const auto gaps = device.read_gaps();
  std::map<size_t, Tear> tears;
  for (size_t index = 0; index < scene.cloths.size(); ++index) {
    const Cloth& cloth = scene.cloths[index];
    std::vector<Vector3> positions(cloth.motion.size(), Vector3::Zero());
    std::vector<double> room(positions.size());
    device.constants().layout->numbering().for_each_node(index, [&](size_t vertex, int node) {
      positions[vertex] = gaps.first[node];
      // What is not listed is at least half a thickness away.
      room[vertex] = kFractionOfGap * std::min(gaps.second[node], cloth.material[vertex].thickness / 2);
    });
    if (std::optional<Tear> tear = find_tear(cloth, device.schedule().is_membrane, positions, room))
      tears.emplace(index, std::move(*tear));
  }
  return tears;
}

}  // namespace

bool tear_cloths(Scene& scene, DeviceState& device) {
  const std::map<size_t, Tear> tears = find_tears(scene, device);
  if (tears.empty()) return false;
  Scene torn = scene;
  LastingState lasting = device.read_lasting();
  lasting.drop_idle_pairs();
  for (const auto& [index, tear] : tears) {
    Cloth& cloth = torn.cloths[index];
    renumber_edges(lasting.pairs, cloth, *tear.rest);
    tear_fields(lasting.fields.at(cloth.id), cloth, tear);
    tear_cloth(torn, cloth, tear);
  }
  device.load_torn(torn, lasting);
  scene = std::move(torn);
  return true;
}

}  // namespace muslin
