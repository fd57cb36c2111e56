#include "src/tearing.h"
#include "src/world.h"

namespace muslin {
namespace {

/// Edges are numbered afresh after a tear. Those that it has cut lose their friction.
void renumber_edges(std::vector<PairMemory>& pairs, const Cloth& cloth, const RestShape& torn) {
  for (PairMemory& pair : pairs) {
    for (FeatureName* name : {&pair.query, &pair.target}) {
      if (name->set != kClothEdges || name->owner != cloth.id) continue;
      const auto [found, end] =
          std::equal_range(torn.edges.begin(), torn.edges.end(), cloth.rest->edges[name->index]);
      name->index = found == end ? -1 : static_cast<int>(found - torn.edges.begin());
    }
  }
}

/// `first` is where the cloth's vertices start in the memory's nodes.
void apply_tear(const Tear& tear, Scene& scene, Cloth& cloth, SolverMemory& memory, size_t first) {
  renumber_edges(memory.pairs, cloth, *tear.rest);
  for (const uint32_t source : tear.sources) {
    const auto twin = static_cast<uint32_t>(cloth.motion.size());
    const NodeMemory node = memory.nodes[first + source];
    memory.nodes.insert(memory.nodes.begin() + static_cast<std::ptrdiff_t>(first + twin), node);
    cloth.copy_vertex(source);
    for (Gripper& gripper : scene.grippers) {
      if (std::ranges::count(gripper.spared, ClothVertex{cloth.id, source}) > 0)
        gripper.spared.push_back({cloth.id, twin});
    }
  }
  for (const auto& [vertex, shift] : tear.nudges) {
    NodeMemory& node = memory.nodes[first + vertex];
    node.position = record(xyz(node.position) + shift);
    node.aim = record(xyz(node.aim) + shift);
    if (std::optional<Pin>& pin = cloth.pins[vertex])
      pin->anchor += scene.bodies[scene.holder_index(pin->body)].pose.orientation.conjugate() * shift;
  }
  cloth.rest = tear.rest;
  cloth.set_fabrics(cloth.fabrics);
  ++cloth.topology_version;
}

}  // namespace

void World::tear() {
  const std::vector<Vector3> positions = simulation_->read_vertices();
  const std::vector<double> room = simulation_->read_room(scene_);
  std::vector<std::optional<Tear>> tears;
  size_t first = 0;
  for (const Cloth& cloth : scene_.cloths) {
    const size_t count = cloth.motion.size();
    tears.push_back(find_tear(cloth, simulation_->schedule().method,
                              std::span(positions).subspan(first, count),
                              std::span(room).subspan(first, count)));
    first += count;
  }
  if (std::ranges::none_of(tears, [](const std::optional<Tear>& one) { return one.has_value(); })) return;

  Scene scene = scene_;
  SolverMemory memory = simulation_->read_memory();
  std::erase_if(memory.pairs, [](const PairMemory& pair) { return !(pair.force.w > 0); });
  first = 0;
  for (size_t index = 0; index < tears.size(); ++index) {
    if (const std::optional<Tear>& one = tears[index])
      apply_tear(*one, scene, scene.cloths[index], memory, first);
    first += scene.cloths[index].motion.size();
  }
  auto torn = std::make_unique<Simulation>(pool_, scene, memory, totals_.time);
  torn->take_over_step(*simulation_);
  simulation_ = std::move(torn);
  job_is_current_ = false;
  scene_ = std::move(scene);
  mark(Stale::kAnchors);  // bodies with mass may now hold less

  // A vertex that is left with little mass on its springs needs shorter substeps.
  const Schedule& schedule = simulation_->schedule();
  if (schedule.method != Method::kSprings ||
      choose_schedule(settings_, scene_).substep > 0.95 * schedule.substep)
    return;
  mark(Stale::kLayout);
  if (simulation_->control().progress.substep == turn_.substeps) return;
  abandon_attempt();
  plan_attempt();
}

}  // namespace muslin
