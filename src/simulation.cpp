#include "src/simulation.h"

namespace muslin {
namespace {

/// Four times as many incidences, twice over, must fit an int.
constexpr int kMostPairs = 200'000'000;

Vector3 centre_of(const std::vector<std::vector<VertexMotion>>& motions, const Numbering& numbering) {
  Eigen::AlignedBox3d box;
  for (size_t cloth = 0; cloth < motions.size(); ++cloth) {
    for (size_t vertex = 0; vertex < motions[cloth].size(); ++vertex) {
      if (numbering.node_of[cloth][vertex] != Numbering::kUnused) box.extend(motions[cloth][vertex].position);
    }
  }
  return box.center();
}

Anchor anchor_of(const Pin& pin, const Vector3& origin) {
  // Body 0 stands at the kernels' origin, not the caller's.
  const Float4 point = record(pin.body == 0 ? Vector3(pin.anchor - origin) : pin.anchor);
  return {point.x, point.y, point.z, pin.body};
}

/// Calls visit(vertex, node) for each vertex that a triangle uses.
template <class Visit>
void for_each_node(const std::vector<int>& node_of, const Visit& visit) {
  for (size_t vertex = 0; vertex < node_of.size(); ++vertex) {
    if (node_of[vertex] != Numbering::kUnused) visit(vertex, node_of[vertex]);
  }
}

}  // namespace

Simulation::Simulation(Backend& backend, const muslin_world_def& settings,
                       const muslin_environment& environment, const std::vector<Cloth>& cloths,
                       const std::vector<std::vector<VertexMotion>>& motions, const std::vector<Body>& bodies)
    : backend_(backend),
      memory_(backend),
      pair_memory_(backend),
      numbering_(cloths),
      origin_(centre_of(motions, numbering_)) {
  const Features features(cloths, bodies, numbering_, origin_);
  const Hinges hinges(cloths, numbering_);
  const Materials materials(cloths, numbering_, hinges);
  body_nodes_ = features.body_nodes;
  schedule_ = choose_schedule(settings, materials);
  job_.model.vertex_count = numbering_.vertex_count();
  job_.model.node_count = static_cast<int>(features.surfaces.size());
  upload_elements(Fans(cloths, numbering_), hinges, materials);
  upload_nodes(motions, bodies, materials.vertices, Vector3(environment.gravity));
  upload_search(features);
  set_pins(cloths);
}

void Simulation::upload_elements(const Fans& fans, const Hinges& hinges, const Materials& materials) {
  Model& model = job_.model;
  model.colour_count = static_cast<int>(numbering_.colour_start.size()) - 1;
  model.colour_start = memory_.copy_of(numbering_.colour_start);
  model.fan_start = memory_.copy_of(fans.start);
  model.fans = memory_.copy_of(fans.rows);
  model.hinge_count = padded(hinges.sources.size());
  model.hinges = memory_.copy_of(hinges.blocks);
  model.hinge_row_start = memory_.copy_of(hinges.row_start);
  model.hinge_rows = memory_.copy_of(hinges.rows);

  State& state = job_.state;
  model.fabric_of = memory_.copy_of(materials.fabric_of);
  state.fabric_moduli = memory_.copy_of(materials.moduli);
  state.fabric_rates = memory_.copy_of(materials.rates);
  state.vertex_material = memory_.copy_of(materials.vertices);
  state.hinge_stiffness = memory_.copy_of(materials.hinge_stiffness);
  state.hinge_damping = memory_.copy_of(materials.hinge_damping);
  state.hinge_forces = memory_.zeros<Float4>(4 * static_cast<size_t>(model.hinge_count) + 1);
  state.vertex_terms = memory_.zeros<VertexBlock>(model.vertex_count / kBlock);
}

void Simulation::upload_nodes(const std::vector<std::vector<VertexMotion>>& motions,
                              const std::vector<Body>& bodies, const std::vector<Float4>& masses,
                              const Vector3& gravity) {
  const size_t count = job_.model.node_count;
  std::vector<Float4> position(count);
  std::vector<Float4> remainder(count);
  std::vector<Float4> velocity(count);
  std::vector<Float4> guess(count);
  for (size_t cloth = 0; cloth < motions.size(); ++cloth) {
    for_each_node(numbering_.node_of[cloth], [&](size_t vertex, int node) {
      const Vector3 local = motions[cloth][vertex].position - origin_;
      position[node] = record(local, 1 / masses[node].x);
      remainder[node] = record(local - xyz(position[node]));
      velocity[node] = record(motions[cloth][vertex].velocity);
      guess[node].w = masses[node].x;
    });
  }
  size_t node = job_.model.vertex_count;
  for (const Pin& pin : body_nodes_)
    position[node++] = record(bodies[pin.body].pose.to_world(pin.anchor) - origin_);

  State& state = job_.state;
  state.position = memory_.copy_of(position);
  state.remainder = memory_.copy_of(remainder);
  state.velocity = memory_.copy_of(velocity);
  state.guess = memory_.copy_of(guess);
  state.acceleration = memory_.copy_of(std::vector(count, record(gravity, 1)));
  state.move = memory_.zeros<Float4>(count);
  state.anchors = memory_.zeros<Anchor>(count);
  state.mobility = memory_.zeros<float>(count);
  job_.model.body_count = static_cast<int>(bodies.size());
  state.motions = memory_.zeros<BodyMotion>(bodies.size());
  state.loads = memory_.zeros<BodyLoad>(bodies.size());
  state.control = memory_.zeros<Control>(1);
}

void Simulation::upload_search(const Features& features) {
  Model& model = job_.model;
  State& state = job_.state;
  model.rest_position = memory_.copy_of(features.rest_position);
  model.rest_normal = memory_.copy_of(features.rest_normal);
  state.surfaces = memory_.copy_of(features.surfaces);
  state.boxes = memory_.zeros<BoxBlock>(features.plan_searches(model));
  for (int set = 0; set < kFeatureSetCount; ++set) {
    model.trees[set].features = memory_.copy_of(features.sets[set]);
    if (model.trees[set].levels > 1) backend_.order_tree(model.trees[set], state.position);
  }
  state.searched_at = memory_.zeros<Float4>(model.node_count);
  state.travel = memory_.zeros<Float4>(model.node_count);
  state.query_start = memory_.zeros<int>(model.query_count + 1);
  state.kept_start = memory_.zeros<int>(model.query_count + 1);
  state.incidence_start = memory_.zeros<int>(model.vertex_count + 1);
  reserve_pairs(model.vertex_count);
}

void Simulation::reserve_pairs(int capacity) {
  State grown = job_.state;
  grown.pair_capacity = padded(capacity);
  const size_t count = grown.pair_capacity;
  DeviceMemory memory(backend_);
  grown.pairs = memory.zeros<PairBlock>(count / kBlock);
  grown.kept = memory.zeros<KeptPair>(count);
  grown.incidences = memory.zeros<int>(4 * count);
  grown.sort_scratch = memory.zeros<int>(8 * count);
  const size_t blocks_in_use = padded(control_.progress.pair_count) / kBlock;
  if (blocks_in_use > 0) backend_.copy(grown.pairs, job_.state.pairs, blocks_in_use * sizeof(PairBlock));
  pair_memory_ = std::move(memory);
  job_.state = grown;
}

void Simulation::set_pins(const std::vector<Cloth>& cloths) {
  std::vector<Anchor> anchors(job_.model.node_count, {0, 0, 0, kFree});
  std::vector<float> mobility(anchors.size());
  for (size_t cloth = 0; cloth < cloth_count(); ++cloth) {
    for_each_node(numbering_.node_of[cloth], [&](size_t vertex, int node) {
      const std::optional<Pin>& pin = cloths[cloth].pins[vertex];
      if (pin) anchors[node] = anchor_of(*pin, origin_);
      mobility[node] = pin ? 0 : 1;
    });
  }
  size_t node = job_.model.vertex_count;
  for (const Pin& pin : body_nodes_) anchors[node++] = anchor_of(pin, origin_);
  memory_.write(job_.state.anchors, anchors);
  memory_.write(job_.state.mobility, mobility);
}

void Simulation::start_step(double seconds, int substeps, const muslin_environment& environment,
                            const std::vector<Body>& bodies) {
  std::vector<BodyMotion> motions = {bodies[0].motion(Vector3::Zero())};
  for (size_t body = 1; body < bodies.size(); ++body) motions.push_back(bodies[body].motion(origin_));
  memory_.write(job_.state.motions, motions);
  job_.command = {
      .substeps = substeps,
      .sweeps = schedule_.sweeps,
      .substep = static_cast<float>(seconds / substeps),
      .contact = {static_cast<float>(seconds / substeps), static_cast<float>(contact_time(schedule_)),
                  static_cast<float>(schedule_.substep)},
      .drag = static_cast<float>(environment.air_density * environment.drag_coefficient / 2),
      .air_damping = static_cast<float>(environment.air_damping),
      .gravity = record(Vector3(environment.gravity)),
      .wind = record(Vector3(environment.wind)),
      .resume = false};
  run();
}

void Simulation::resume_step() {
  const int needed = control_.progress.pairs_needed;
  if (needed > kMostPairs) {
    throw Error(MUSLIN_OUT_OF_MEMORY,
                text("more than ", kMostPairs, " pairs of features are close to each other"));
  }
  reserve_pairs(std::min(needed + needed / 2, kMostPairs));
  job_.command.resume = true;
  run();
}

void Simulation::run() {
  backend_.step(job_);
  backend_.download(&control_, job_.state.control, sizeof control_);
}

void Simulation::read_positions(size_t cloth, std::vector<VertexMotion>& motions) const {
  const std::vector<Float4> position = memory_.read(job_.state.position, job_.model.vertex_count);
  for_each_node(numbering_.node_of[cloth],
                [&](size_t vertex, int node) { motions[vertex].position = origin_ + xyz(position[node]); });
}

void Simulation::read_velocities(size_t cloth, std::vector<VertexMotion>& motions) const {
  const std::vector<Float4> velocity = memory_.read(job_.state.velocity, job_.model.vertex_count);
  for_each_node(numbering_.node_of[cloth],
                [&](size_t vertex, int node) { motions[vertex].velocity = xyz(velocity[node]); });
}

void Simulation::read_wrenches(std::vector<Body>& bodies) const {
  const std::vector<BodyLoad> loads = memory_.read(job_.state.loads, bodies.size());
  for (size_t body = 0; body < bodies.size(); ++body) {
    for (int k = 0; k < 6; ++k)
      bodies[body].wrench[k] = static_cast<double>(loads[body].value[k]) * kLoadUnit;
  }
}

}  // namespace muslin
