#include "src/simulation.h"

#include <bit>
#include <cstring>
#include <utility>

#include "kernels/stages/contact.h"
#include "src/wind.h"

namespace muslin {
namespace {

/// Four times as many incidences, twice over, must fit an int.
constexpr int kMostPairs = 200'000'000;

Vector3 widen(scalar::Vec3<float> v) { return {v.x, v.y, v.z}; }

}  // namespace

Simulation::Simulation(ConstantPool& pool, const Scene& scene, const SolverMemory& memory, double time)
    : backend_(pool.backend()),
      layout_(std::make_shared<Layout>(pool, scene, memory)),
      arrays_(backend_, layout_->job, layout_->job.model.vertex_count),
      summary_(arrays_.job.state.summary_size / sizeof(SummaryLine)) {
  std::vector<TargetHistory> targets;
  targets.reserve(scene.bodies.size());
  for (const Body& body : scene.bodies) targets.push_back({{record(body.command)}});
  upload(backend_, arrays_.job.state.targets, targets);
  write_anchors(scene);
  write_holders(scene);
  write_wind(scene);
  write_nodes(scene, memory);
  write_pairs(memory.pairs);
  write_loads(memory.loads);

  Control& control = own_control();
  control.clock = memory.clock;
  control.timings[0].end_time = time;
  control.progress.list_valid = memory.list_valid ? 1 : 0;
  control.progress.horizon = memory.horizon;
  control.progress.age = memory.age;
  control.progress.leeway_share = memory.leeway_share;
  control.progress.calm = memory.calm;
  control.pin_lag = std::bit_cast<uint32_t>(memory.pin_lag);
  backend_.upload(arrays_.job.state.control, &control, sizeof control);
  backend_.download(summary_.data(), arrays_.job.state.control, arrays_.job.state.summary_size);
}

Simulation::Simulation(const Simulation& other)
    : backend_(other.backend_),
      layout_(other.layout_),
      arrays_(backend_, layout_->job, other.arrays_.job.state.pair_capacity),
      summary_(other.summary_.size()) {
  copy_from(other);
}

void Simulation::copy_from(const Simulation& other) {
  arrays_.copy_from(other.arrays_, other.control().progress.pair_count);
  summary_ = other.summary_;
}

void Simulation::write_wind(const Scene& scene) {
  std::vector<Float4> given;
  for (size_t index = 0; index < scene.cloths.size(); ++index) {
    const Cloth& cloth = scene.cloths[index];
    if (cloth.wind.empty()) continue;
    given.resize(arrays_.job.model.vertex_count);
    layout_->numbering.for_each_node(
        index, [&](size_t vertex, int node) { given[node] = record(cloth.wind[vertex], 1); });
  }
  if (!given.empty()) upload(backend_, arrays_.job.state.given_wind, given);
  arrays_.job.command.air.given = !given.empty();
}

void Simulation::outdate_pairs() {
  int& valid = own_control().progress.list_valid = 0;
  backend_.upload(&arrays_.job.state.control->progress.list_valid, &valid, sizeof valid);
}

void Simulation::wake() {
  float& calm = own_control().progress.calm;
  if (std::exchange(calm, 0.0F) > 0)
    backend_.upload(&arrays_.job.state.control->progress.calm, &calm, sizeof calm);
}

const Job& Simulation::plan_job(const muslin_environment& environment) {
  const Schedule& plan = schedule();
  Command& command = arrays_.job.command;
  command.max_substep = plan.substep;
  command.velocity_log_rate = std::log(plan.springs.velocity_kept);
  // A shape's anchors are good for one step of deforming.
  command.step_limit = arrays_.job.state.anchor_travel != nullptr ? control().progress.steps + 1 : INT64_MAX;
  command.iterations = plan.iterations;
  command.linear_iterations = plan.linear_iterations;
  command.tolerance = static_cast<float>(plan.tolerance);
  command.contact = {0, static_cast<float>(plan.cushion_time), static_cast<float>(plan.stop_time),
                     static_cast<float>(plan.recovery)};
  command.drag = static_cast<float>(environment.air_density * environment.drag_coefficient / 2);
  command.air_damping = static_cast<float>(environment.air_damping);
  command.gravity = record(Vector3(environment.gravity));
  command.wind = record(Vector3(environment.wind));
  plan_air(arrays_.job, environment, layout_->origin, layout_->epoch);
  command.may_sleep =
      plan.may_sleep && arrays_.job.model.rigid_body_count == 0 && command.air.gust_count == 0;
  return arrays_.job;
}

void Simulation::take_summary(const char* summary) {
  std::memcpy(summary_.data(), summary, arrays_.job.state.summary_size);
}

void Simulation::forget_troubles() {
  auto& troubles = own_control().troubles;
  if (std::ranges::count(troubles, 0U) == kTroubleCount) return;
  std::ranges::fill(troubles, 0U);
  backend_.upload(arrays_.job.state.control->troubles, troubles, sizeof troubles);
}

std::pair<Pose, Pose> Simulation::last_way(size_t body) const {
  const TargetHistory& history = in_summary(arrays_.job.state.targets)[body];
  const long long steps = control().progress.steps;
  return {pose_of(history.after_step[(steps + 2) % 3]), pose_of(history.after_step[steps % 3])};
}

void Simulation::reserve_pairs(int count) {
  if (control().progress.outcome == Outcome::kPairsFull && control().progress.pairs_needed > kMostPairs) {
    throw Error(MUSLIN_OUT_OF_MEMORY,
                text("more than ", kMostPairs, " pairs of features are close to each other"));
  }
  count = std::min(count, kMostPairs);
  if (count > arrays_.job.state.pair_capacity) arrays_.reserve_pairs(count, control().progress.pair_count);
}

void Simulation::read_motion(Cloth& cloth, const Float4* records, Vector3 VertexMotion::*member,
                             const Vector3& offset) const {
  const auto cloths = layout_->owners.begin() + arrays_.job.model.load_count;
  const auto found = std::find_if(cloths, layout_->owners.end(),
                                  [&](const Owner& owner) { return owner.cloth == cloth.id; });
  if (found == layout_->owners.end()) return;
  const std::vector<Float4> values = download(backend_, records, arrays_.job.model.vertex_count);
  layout_->numbering.for_each_node(found - cloths, [&](size_t vertex, int node) {
    cloth.motion[vertex].*member = offset + xyz(values[node]);
  });
}

void Simulation::read_positions(Cloth& cloth) const {
  read_motion(cloth, arrays_.job.state.position, &VertexMotion::position, layout_->origin);
}

void Simulation::read_velocities(Cloth& cloth) const {
  read_motion(cloth, arrays_.job.state.velocity, &VertexMotion::velocity, Vector3::Zero());
}

std::vector<Vector3> Simulation::read_lags(const Shape& shape, const Pose& pose) const {
  const auto placed = layout_->shapes.find(shape.id);
  if (placed == layout_->shapes.end()) return {};
  std::vector<Vector3> lags;
  for (const Float4& node :
       download(backend_, arrays_.job.state.position + placed->second.first_node, shape.points.size())) {
    lags.emplace_back(pose.to_world(shape.points[lags.size()] + placed->second.shift) - layout_->origin -
                      xyz(node));
  }
  return lags;
}

void Simulation::read_wrenches(std::vector<Body>& bodies) const {
  const BodyLoad* loads = in_summary(arrays_.job.state.loads);
  const auto part = [&](size_t owner, int k) {
    return static_cast<double>(loads[owner].value[k]) * kLoadUnit;
  };
  size_t next_shape = bodies.size();
  for (size_t index = 0; index < bodies.size(); ++index) {
    Body& body = bodies[index];
    for (int k = 0; k < 6; ++k) body.wrench[k] = part(index, k);
    for (Shape& shape : body.shapes) {
      for (int k = 0; k < 6; ++k) body.wrench[k] += shape.wrench[k] = part(next_shape, k);
      ++next_shape;
    }
  }
}

std::vector<muslin_contact> Simulation::read_contacts() const {
  const Job& job = arrays_.job;
  const int count = control().progress.pair_count;
  const std::vector<PairBlock> blocks = download(backend_, job.state.pairs, padded(count) / kBlock);
  const std::vector<Float4> position = download(backend_, job.state.position, job.model.node_count);
  std::vector<muslin_contact> contacts;
  for (int pair = 0; pair < count; ++pair) {
    const PairBlock& block = blocks[pair / kBlock];
    const int lane = pair % kBlock;
    if (!(block.memory[lane].w > 0)) continue;
    const auto x = scalar::gather_nodes<float>(position.data(), block.node, lane);
    const auto nearest = scalar::closest(x.xyz, block.kind[lane], block.depth[lane]);
    const bool cloth_first = block.node[0][lane] < job.model.vertex_count;
    const double towards_cloth = cloth_first ? 1 : -1;
    const Vector3 force = (widen(nearest.normal) * block.memory[lane].w + xyz(block.memory[lane])) /
                          scalar::inverse_mass(nearest.weights, x.w);

    muslin_contact& contact = contacts.emplace_back();
    Vector3::Map(contact.position) = layout_->origin + widen(scalar::point_on_cloth(x, nearest.weights));
    Vector3::Map(contact.normal) = towards_cloth * widen(nearest.normal);
    Vector3::Map(contact.force) = towards_cloth * force;
    const Owner& other = layout_->owners[block.owner[lane]];
    contact.cloth = layout_->owners[layout_->owner_of[block.node[cloth_first ? 0 : 3][lane]]].cloth;
    contact.other_cloth = other.cloth;
    contact.body = other.body;
    contact.shape = other.shape;
    contact.sticks = block.sticks[lane] != 0 ? 1 : 0;
  }
  return contacts;
}

std::optional<Vector3> Simulation::place_of(Trouble trouble) const {
  const uint32_t mark = control().troubles[trouble];
  if (mark == 0) return std::nullopt;
  return layout_->origin + xyz(download(backend_, arrays_.job.state.position + (mark - 1), 1)[0]);
}

}  // namespace muslin
