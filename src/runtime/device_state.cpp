#include "src/runtime/device_state.h"

#include <bit>
#include <tuple>
#include <utility>

#include "src/compile/command.h"
#include "src/compile/holders.h"
#include "src/compile/records.h"

namespace muslin {
namespace {

/// Four times as many incidences, twice over, must fit an int.
constexpr int kMaxPairs = 200'000'000;
/// A world keeps the room for pairs that it has needed, up to this many for each vertex.
constexpr int kMaxPairsKeptPerVertex = 256;
/// Nodes that pad the colours of VBD, which another fabric may call for.
constexpr int kSlackForColours = 8 * kBlock;

void carve_summary(State& state, Arena& arena, const Topology& topology) {
  arena.take(state.control, 1);
  arena.take(state.targets, topology.body_count);
  arena.take(state.wrenches, topology.wrench_count);
  arena.take(state.rigid_bodies, topology.rigid_body_count);
  arena.take(state.grips, topology.grip_count);
  state.summary_size = static_cast<int>(arena.size());
}

int size_of(Domain domain, const Topology& topology, const Schedule& schedule) {
  switch (domain) {
    case Domain::kNode:
      return topology.node_count;
    case Domain::kGrippedNode:
      return topology.grip_count > 0 ? topology.node_count : 0;
    case Domain::kVertex:
      return topology.vertex_count;
    case Domain::kParticle:
      return schedule.is_membrane ? 0 : topology.vertex_count;
    case Domain::kHinge:
      return topology.hinge_count;
    case Domain::kTriangle:
      return topology.triangle_count;
    case Domain::kBody:
      return topology.body_count;
    case Domain::kGrippingOwner:
      return topology.grip_count > 0 ? topology.wrench_count : 0;
  }
  return 0;
}

/// Fills the host's image of a State.
void write_fields(State& state, const Scene& scene, const Layout& layout, const LastingState& lasting) {
  const Topology& topology = layout.topology;
  std::fill_n(state.listed_at.data, topology.node_count,
              ListedPoint<float>{{}, 1});  // padding has a margin too
  for (int owner = topology.body_count; owner < topology.owner_count; ++owner) {
    const Fields& fields = lasting.fields.at(layout.owners.owners[owner].id());
    for_each_lasting_field([&](const auto& field) {
      auto* array = (state.*field.array).data;
      if (array != nullptr) scatter(fields.*field.values, layout.slots(owner, field.domain), array);
    });
  }
  for (int node = 0; node < topology.node_count; ++node) {
    state.position[node].inverse_mass = 0;
    state.predictor[node].xyz = state.displacement[node].xyz;
  }
  for (size_t cloth = 0; cloth < scene.cloths.size(); ++cloth) {
    layout.numbering().for_each_node(cloth, [&](size_t vertex, int node) {
      const double mass = scene.cloths[cloth].material[vertex].mass;
      state.position[node].inverse_mass = static_cast<float>(1 / mass);
      state.predictor[node].mass = static_cast<float>(mass);
    });
  }
}

void write_control(Control& control, const Caches& caches, double time) {
  control.clock = caches.clock;
  control.timings[0].end_time = time;
  control.progress.pairs_are_valid = caches.pairs_are_valid;
  control.progress.horizon = caches.horizon;
  control.progress.age = caches.age;
  control.progress.margin_fraction = caches.margin_fraction;
  control.progress.calm = caches.calm;
  control.progress.descent_wait = caches.descent_wait;
  control.progress.descent_backoff = caches.descent_backoff;
  control.progress.tempo = caches.tempo;
  control.tracking_error = std::bit_cast<uint32_t>(caches.tracking_error);
}

}  // namespace

// ---- Memory ----

size_t DeviceState::carve(Job& job, char* memory, const Layout& layout, const Schedule& schedule, int slack) {
  const Topology& topology = layout.topology;
  Arena arena(memory);
  carve_summary(job.state, arena, topology);
  for_each_field([&](const auto& field) {
    const int size = size_of(field.domain, topology, schedule);
    job.state.*field.array = {};
    if (size > 0) arena.take(job.state.*field.array, size + slack);
  });
  arena.take(job.contacts.query_start, topology.query_count + 1);
  return job.state.size = arena.size();
}

DeviceState::Memory DeviceState::find_memory(const Layout& layout, const Schedule& schedule, int pair_count,
                                             int pair_capacity) const {
  Memory memory;
  Job measured{};
  const size_t size = carve(measured, nullptr, layout, schedule);
  const bool may_get_colours = schedule.settings.solver == MUSLIN_SOLVER_AUTO && !schedule.is_coloured();
  memory.size = carve(measured, nullptr, layout, schedule, kSlackForColours);
  if (size > capacity_ || capacity_ > 2 * memory.size) {
    if (!may_get_colours) memory.size = size;
    memory.state = allocate(backend_, memory.size);
  }

  const int vertex_count = layout.topology.vertex_count;
  const bool fits = pairs_.capacity >= std::max(pair_count, 1) &&
                    pairs_.capacity / kMaxPairsKeptPerVertex <= std::max(vertex_count, pair_count);
  // A step that stopped part of the way may have left sums in ContactCache::wrenches.
  const bool is_clean = summary_.size() == 0 || control().progress.outcome == Outcome::kDone;
  if (!fits || !is_clean) memory.pairs.emplace(backend_, fits ? pairs_.capacity : pair_capacity);
  return memory;
}

void DeviceState::adopt(Memory memory, std::shared_ptr<const Constants> constants, Frame frame,
                        HostImage summary) noexcept {
  if (memory.state) {
    memory_ = std::move(memory.state);
    capacity_ = memory.size;
  }
  if (memory.pairs) pairs_ = std::move(*memory.pairs);
  constants_ = std::move(constants);
  last_layout_.reset();
  frame_ = std::move(frame);
  summary_ = std::move(summary);
  grasp_changes_read_ = 0;

  static_cast<Topology&>(job_.model) = constants_->layout->topology;
  static_cast<Materials&>(job_.model) = constants_->materials;
  if (!schedule().is_membrane) job_.model.hinge_count = 0;
  Vector3::Map(job_.model.origin) = frame_.origin;
  carve(job_, memory_.get(), *constants_->layout, schedule());
  view_pairs();
}

void DeviceState::view_pairs() {
  job_.contacts.capacity = pairs_.capacity;
  job_.contacts.pairs.data = pairs_.pairs;
  job_.contacts.wrenches.data = pairs_.wrenches;
}

void DeviceState::reserve_pairs(int count) {
  if (control().progress.outcome == Outcome::kPairsFull && control().progress.pairs_needed > kMaxPairs) {
    throw Error(MUSLIN_OUT_OF_MEMORY,
                text("more than ", kMaxPairs, " pairs of primitives are close to each other"));
  }
  count = std::min(count, kMaxPairs);
  if (count <= pairs_.capacity) return;
  PairStore grown(backend_, count);
  grown.copy_from(backend_, pairs_, control().progress.pair_count);
  pairs_ = std::move(grown);
  view_pairs();
}

void DeviceState::unload() {
  if (constants_) last_layout_ = constants_->layout;
  constants_.reset();
  job_ = {};
}

void DeviceState::release() {
  unload();
  last_layout_.reset();
  memory_.reset();
  capacity_ = 0;
  pairs_ = {};
}

// ---- Loading ----

void DeviceState::load(const Scene& scene, const LastingState& lasting, double time) {
  const Caches& caches = lasting.caches.value();
  const Frame& frame = caches.frame;
  const std::shared_ptr<const Constants> constants = pool_.find(scene, lasting);
  const Layout& layout = *constants->layout;
  const AnchorArrays anchors(scene, layout.numbering(), layout.owners, frame.origin, frame.shifts);
  const std::vector<GivenWind<float>> wind = given_wind(scene, layout.numbering());
  const PairList list = list_pairs(lasting.pairs, scene, layout, frame.schedule, anchors.anchors);

  Job host{};
  const HostImage image(carve(host, nullptr, layout, frame.schedule));
  carve(host, image.data(), layout, frame.schedule);
  write_fields(host.state, scene, layout, lasting);
  std::ranges::copy(caches.clearings, host.state.clearings.data);
  std::ranges::copy(wind, host.state.given_wind.data);
  std::ranges::copy(list.query_start, host.contacts.query_start.data);
  const int capacity = std::max(layout.topology.vertex_count, list.count + list.count / 4);
  adopt(find_memory(layout, frame.schedule, list.count, capacity), constants, frame,
        HostImage(host.state.summary_size));

  State own = summary();
  write_control(*own.control.data, caches, time);
  own.control->progress.pair_count = list.count;
  for (size_t index = 0; index < scene.bodies.size(); ++index) {
    const Body& body = scene.bodies[index];
    own.targets[static_cast<int>(index)] = {{record(body.command)}};
    const auto rigid = lasting.rigid_bodies.find(body.id);
    if (rigid != lasting.rigid_bodies.end() && body.dynamics)
      static_cast<RigidState&>(own.rigid_bodies[layout.owners.rigid_body_of[index]]) = rigid->second;
  }
  fill_holders(scene);
  for (int k = 0; k < std::ssize(caches.wrenches); ++k) {
    const int grip = k - job_.model.wrench_count;
    std::ranges::copy(caches.wrenches[k], (grip < 0 ? own.wrenches[k] : own.grips[grip].wrench).value);
  }
  job_.model.command.air.is_given = !wind.empty();

  std::memcpy(image.data(), summary_.data(), summary_.size());
  backend_.upload(memory_.get(), image.data(), job_.state.size);
  upload_anchors(anchors);
  upload(backend_, pairs_.pairs, list.blocks);
}

void DeviceState::load_torn(const Scene& scene, const LastingState& lasting) {
  HostImage before = summary_;
  const std::vector<BodyMotion> motions = download(backend_, job_.state.motions.data, job_.model.body_count);
  const bool grips_work = job_.model.command.grips_work;
  load(scene, lasting, 0);
  const int pair_count = control().progress.pair_count;
  summary_ = std::move(before);
  Progress& progress = own_control().progress;
  own_control().grasp_changes = 0;
  progress.pair_count = pair_count;
  progress.pairs_are_valid = false;
  progress.calm = 0;
  progress.tempo = kRoughTempo;
  backend_.upload(memory_.get(), summary_.data(), summary_.size());
  upload(backend_, job_.state.motions.data, motions);
  job_.model.command.grips_work = grips_work;
}

void DeviceState::copy_from(const DeviceState& other) {
  if (!other.is_loaded()) return unload();
  const int pair_count = other.control().progress.pair_count;
  adopt(find_memory(*other.constants_->layout, other.schedule(), pair_count, other.pairs_.capacity),
        other.constants_, other.frame_, other.summary_);
  job_.model.command = other.job_.model.command;
  backend_.copy(memory_.get(), other.memory_.get(), job_.state.size);
  pairs_.copy_from(backend_, other.pairs_, pair_count);
}

bool DeviceState::has_room_for(const DeviceState& other) const {
  if (!is_loaded() || !other.is_loaded()) return false;
  // All that the sizes of the arrays go by.
  const auto sizes = [](const DeviceState& state) {
    const Topology& counts = state.job_.model;
    return std::tuple(state.constants_->layout->meshes.get(), state.schedule().is_membrane, counts.node_count,
                      counts.body_count, counts.wrench_count, counts.rigid_body_count, counts.grip_count,
                      counts.query_count);
  };
  return sizes(*this) == sizes(other) && pairs_.capacity >= other.control().progress.pair_count;
}

void DeviceState::follow_copy(const DeviceState& other) {
  adopt({}, other.constants_, other.frame_, other.summary_);
  job_.model.command = other.job_.model.command;
}

// ---- Changes ----

const Job& DeviceState::plan_job(const Scene& scene) {
  Command& command = job_.model.command;
  plan_command(command, schedule(), scene, frame_.origin, frame_.epoch);
  const bool may_lose_mass = std::ranges::any_of(scene.grippers, [&](const Gripper& gripper) {
    return gripper.holds() && (gripper.hold.max_force > 0 || gripper.hold.intervals_left > 0) &&
           is_weighed(schedule().settings, scene, gripper);
  });
  // A shape's anchors are good for one step of deforming.
  command.step_limit = command.shapes_deform || may_lose_mass ? control().progress.steps + 1 : INT64_MAX;
  return job_;
}

void DeviceState::upload_anchors(const AnchorArrays& arrays) {
  State& state = job_.state;
  upload(backend_, state.anchors.data, arrays.anchors);
  upload(backend_, state.anchor_travel.data, arrays.anchor_travel);
  upload(backend_, state.mobility.data, arrays.mobility);
  upload(backend_, state.bounds.data, arrays.bounds);
  upload(backend_, state.grip_of.data, arrays.grip_of);
  upload(backend_, state.spared.data, arrays.spared);
  upload(backend_, state.pad_room.data, arrays.pad_room);
  upload(backend_, state.pad_boxes.data, arrays.pad_boxes);
  job_.model.command.shapes_deform = !arrays.anchor_travel.empty();
}

void DeviceState::write_anchors(const Scene& scene) {
  const Layout& layout = *constants_->layout;
  const AnchorArrays arrays(scene, layout.numbering(), layout.owners, frame_.origin, frame_.shifts);
  State& state = job_.state;
  upload_anchors(arrays);
  upload(backend_, state.kinematic_target.data, arrays.kinematic_target);
  // What a vertex had as a free or as a held one no longer applies.
  upload(backend_, state.attachments.data, std::vector<Attachment<float>>(arrays.grip_of.size()));
  upload(backend_, state.expected_yield.data,
         std::vector<Float3>(size_of(Domain::kParticle, layout.topology, schedule())));
}

void DeviceState::fill_holders(const Scene& scene) {
  const OwnerArrays& owners = constants_->layout->owners;
  State own = summary();
  for (int index = 0; index < job_.model.body_count; ++index) {
    if (!scene.bodies[index].dynamics) continue;
    RigidBody& rigid = own.rigid_bodies[owners.rigid_body_of[index]];
    rigid = rigid_body_of(scene.bodies[index], rigid);
    rigid.body = index;
    rigid.first_shape = owners.shape_start[index];
    rigid.end_shape = owners.shape_start[index + 1];
  }
  bool& grips_work = job_.model.command.grips_work = false;
  write_grips(scene, frame_.origin, own.grips.data);
  for (const Grip& grip : std::span(own.grips.data, job_.model.grip_count))
    grips_work |= grip.stiffness > 0 || grip.design.stiffness > 0 || grip.design.max_force > 0;
}

void DeviceState::write_holders(const Scene& scene) {
  const std::vector<GivenWind<float>> wind = given_wind(scene, constants_->layout->numbering());
  upload(backend_, job_.state.given_wind.data, wind);
  job_.model.command.air.is_given = !wind.empty();
  fill_holders(scene);
  const State own = summary();
  upload_from_summary(own.rigid_bodies + 0, job_.model.rigid_body_count);
  upload_from_summary(own.grips + 0, job_.model.grip_count);
}

void DeviceState::clear_creases(const Cloth& cloth) {
  const std::vector<Float3> zeros(std::max(cloth.rest->hinges.size(), cloth.rest->triangles.size()));
  const auto clear = [&]<class T>(Array<T> array, Domain domain) {
    static_assert(sizeof(T) <= sizeof(Float3));
    const std::span slots = constants_->layout->cloth_slots(cloth.id, domain);
    if (!slots.empty())
      backend_.upload(array + std::ranges::min(slots), zeros.data(), slots.size() * sizeof(T));
  };
  clear(job_.state.crease, Domain::kHinge);
  clear(job_.state.hinge_slip, Domain::kHinge);
  clear(job_.state.membrane_slip, Domain::kTriangle);
}

template <class T>
void DeviceState::upload_from_summary(const T* part, size_t count) {
  const ptrdiff_t offset = reinterpret_cast<const char*>(part) - summary_.data();
  if (count > 0) backend_.upload(memory_.get() + offset, part, count * sizeof(T));
}

void DeviceState::outdate_pairs() { upload_from_summary(&(own_control().progress.pairs_are_valid = false)); }

void DeviceState::wake() {
  float& calm = own_control().progress.calm;
  if (std::exchange(calm, 0.0F) > 0) upload_from_summary(&calm);
}

void DeviceState::forget_troubles() {
  auto& troubles = own_control().troubles;
  if (std::ranges::count(troubles, 0U) == kTroubleCount) return;
  std::ranges::fill(troubles, 0U);
  upload_from_summary(&troubles);
}

void DeviceState::take_summary(const char* summary) {
  std::memcpy(summary_.data(), summary, summary_.size());
}

State DeviceState::summary() const {
  State state{};
  Arena arena(summary_.data());
  carve_summary(state, arena, job_.model);
  return state;
}

}  // namespace muslin
