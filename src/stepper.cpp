#include "src/stepper.h"

#include <cstring>

#include "kernels/exchange.h"
#include "kernels/workspace.h"

namespace muslin {
namespace {

/// The header states it.
constexpr size_t kMostEnqueuedSteps = 64;

/// Keeps what goes wrong in one world from the others. Returns whether nothing did.
template <class Action>
bool within_world(World& world, const Action& action) {
  try {
    action();
    return true;
  } catch (const DeviceError&) {
    throw;
  } catch (...) {
    world.fail();
    return false;
  }
}

void check_vertex_room(const Scene& scene, const Exchange& exchange) {
  if ((exchange.positions != nullptr || exchange.velocities != nullptr) &&
      scene.vertex_count() > static_cast<size_t>(exchange.vertex_capacity)) {
    reject("the exchange's vertex_capacity is ", exchange.vertex_capacity, ", but the world has ",
           scene.vertex_count(), " vertices");
  }
}

void check_room(const Scene& scene, const Exchange& exchange) {
  const bool of_bodies = exchange.poses != nullptr || exchange.wrenches != nullptr;
  if (of_bodies && scene.bodies.size() - 1 > static_cast<size_t>(exchange.body_capacity)) {
    reject("the exchange's body_capacity is ", exchange.body_capacity, ", but the world has ",
           scene.bodies.size() - 1, " bodies");
  }
  if ((of_bodies || exchange.stalled != nullptr) && scene.cloths.empty())
    reject("a world without cloth steps on the host, and so takes no exchange");
  // A world that has outgrown its row by tearing fails alone, at the next wait.
  if (std::ranges::all_of(scene.cloths, [](const Cloth& cloth) { return cloth.topology_version == 0; }))
    check_vertex_room(scene, exchange);
}

}  // namespace

bool Stepper::Pooled::reserve(Backend& backend, size_t bytes, bool staging) {
  if (bytes <= size) return false;
  memory.reset();
  size = 0;
  memory = staging ? allocate_staging(backend, bytes) : allocate(backend, bytes);
  size = bytes;
  return true;
}

Stepper::Stepper(std::shared_ptr<Backend> backend, const muslin_world_def& settings, size_t count)
    : backend_(std::move(backend)), pool_(*backend_) {
  for (size_t index = 0; index < count; ++index) worlds_.emplace_back(settings, pool_);
  seconds_.reserve(kMostEnqueuedSteps);
  poses_on_backend_.reserve(kMostEnqueuedSteps);
  running_.reserve(count);
  jobs_.reserve(count);
  uploaded_jobs_.reserve(count);
}

WorldPose* Stepper::targets(const Pooled& journal, size_t slot, size_t row) const {
  return reinterpret_cast<WorldPose*>(journal.memory.get()) + (slot * range_.count + row) * target_stride_;
}

Backlog Stepper::backlog_of(size_t row) const {
  return {seconds_, targets(host_journal_, 0, row), range_.count * target_stride_};
}

void Stepper::step(Range range, double seconds) {
  wait();
  push(range, seconds, {}, 1);
  wait();
}

void Stepper::enqueue(Range range, double seconds, const Exchange& exchange) {
  const bool is_asynchronous = backend_->device_index() >= 0;
  const bool may_follow =
      range == range_ && seconds_.size() < most_steps_ &&
      std::ranges::none_of(running_, [&](size_t row) { return in_row(row).needs_host(); });
  if (!may_follow) wait();
  push(range, seconds, exchange, is_asynchronous ? kMostEnqueuedSteps : 1);
  if (!is_asynchronous) wait();
}

void Stepper::start_backlog(Range range, double seconds, size_t most_steps) {
  range_ = range;
  most_steps_ = most_steps;
  running_.clear();
  target_stride_ = 1;
  summary_stride_ = 0;
  for (size_t row = 0; row < range.count; ++row) {
    World& world = in_row(row);
    if (world.failure_is_news) continue;
    world.failure = nullptr;
    within_world(world, [&] {
      world.prepare(seconds);
      if (world.scene().cloths.empty()) return;
      const Job job = world.plan_step(seconds);
      target_stride_ = std::max(target_stride_, job.model.body_count);
      summary_stride_ = std::max<size_t>(summary_stride_, job.state.summary_size);
      running_.push_back(row);
    });
  }
  const size_t journal_size = (most_steps + 1) * range.count * target_stride_ * sizeof(WorldPose);
  journal_.reserve(*backend_, journal_size);
  host_journal_.reserve(*backend_, journal_size, true);
  summaries_.reserve(*backend_, range.count * summary_stride_);
  host_summaries_.reserve(*backend_, range.count * summary_stride_, true);
}

void Stepper::push(Range range, double seconds, const Exchange& exchange, size_t most_steps) {
  require_range("seconds", seconds, kShortestTime, kLargestValue);
  for (size_t row = 0; row < range.count; ++row) check_room(worlds_[range.first + row].scene(), exchange);
  const size_t slot = seconds_.size();
  if (slot == 0) start_backlog(range, seconds, most_steps);

  jobs_.assign(range.count, Job{});
  for (const size_t row : running_) {
    jobs_[row] = in_row(row).plan_step(seconds);
    if (exchange.poses == nullptr) in_row(row).write_targets(targets(host_journal_, slot, row));
  }
  for (size_t row = 0; row < range.count; ++row) jobs_[row].row = static_cast<int>(row);
  if (!running_.empty() || exchange.stalled != nullptr) launch(slot, exchange, slot == 0);

  for (const size_t row : running_) in_row(row).note_enqueued();
  seconds_.push_back(seconds);
  poses_on_backend_.push_back(exchange.poses != nullptr);
  last_exchange_ = exchange;
  for (size_t row = 0; row < range.count; ++row) {
    World& world = in_row(row);
    if (!world.scene().cloths.empty() || world.failure_is_news) continue;
    within_world(world, [&] { world.step_without_cloth(seconds); });
    most_steps_ = 0;  // it is not on the backend, so the next step must not be added to this backlog
  }
}

/// Each is as large as the most demanding world needs. If that is too much, the worlds take turns with fewer.
void Stepper::reserve_workspaces(Call& call) {
  call.workspace_count = backend_->workspace_count(call);
  if (call.workspace_size == cramped_size_)
    call.workspace_count =
        std::clamp(static_cast<int>(workspaces_.size / cramped_size_), 1, call.workspace_count);
  for (;; call.workspace_count /= 2) {
    try {
      workspaces_.reserve(*backend_, call.workspace_size * call.workspace_count);
      return;
    } catch (const DeviceOutOfMemory&) {
      if (call.workspace_count == 1) throw;
      cramped_size_ = call.workspace_size;
    }
  }
}

void Stepper::launch(size_t slot, const Exchange& exchange, bool host_has_looked) {
  Call call{};
  call.job_count = static_cast<int>(jobs_.size());
  call.host_has_looked = host_has_looked;
  call.exchange = exchange;
  call.items_to_close = 1;
  const bool wants_vertices = exchange.positions != nullptr || exchange.velocities != nullptr;
  for (Job job : jobs_) {
    const Model& model = job.model;
    call.workspace_size = std::max(call.workspace_size, scalar::lend_workspace(job, nullptr));
    call.most_vertices = std::max(call.most_vertices, model.vertex_count);
    call.longest_loop = std::max({call.longest_loop, model.hinge_count, model.node_count});
    call.items_to_close = std::max({call.items_to_close, job.state.summary_size / scalar::kSummaryPiece,
                                    model.body_count, wants_vertices ? model.given_count : 0});
  }
  reserve_workspaces(call);
  const size_t job_bytes = jobs_.size() * sizeof(Job);
  if (device_jobs_.size < job_bytes) uploaded_jobs_.clear();
  device_jobs_.reserve(*backend_, job_bytes);

  call.jobs = reinterpret_cast<const Job*>(device_jobs_.memory.get());
  call.targets = targets(journal_, slot);
  call.target_stride = target_stride_;
  call.summaries = summaries_.memory.get();
  call.summary_stride = summary_stride_;
  call.workspaces = workspaces_.memory.get();
  // Padding that differs would only cost a copy.
  if (uploaded_jobs_.size() != jobs_.size() ||
      std::memcmp(static_cast<const void*>(uploaded_jobs_.data()), jobs_.data(), job_bytes) != 0) {
    upload(*backend_, call.jobs, jobs_);
    uploaded_jobs_ = jobs_;
  }
  if (exchange.poses == nullptr)
    backend_->upload(call.targets, targets(host_journal_, slot),
                     range_.count * target_stride_ * sizeof(WorldPose));
  backend_->step(call);
}

/// Leaves the rows that have steps left.
void Stepper::catch_up(std::vector<size_t>& rows) {
  if (rows.empty()) return;
  backend_->download(host_summaries_.memory.get(), summaries_.memory.get(), range_.count * summary_stride_);
  std::erase_if(rows, [&](size_t row) {
    bool behind = false;
    within_world(in_row(row), [&] {
      behind = in_row(row).catch_up(host_summaries_.memory.get() + row * summary_stride_, backlog_of(row));
    });
    return !behind;
  });
}

/// One more launch, for the worlds that are behind.
void Stepper::make_up(std::vector<size_t>& rows) {
  const size_t slot = seconds_.size();
  jobs_.clear();
  for (const size_t row : rows) {
    jobs_.push_back(in_row(row).plan_rest());
    jobs_.back().row = static_cast<int>(row);
    in_row(row).write_targets(targets(host_journal_, slot, row));
  }
  Exchange results = last_exchange_;
  results.poses = nullptr;
  try {
    launch(slot, results, true);
  } catch (const DeviceError&) {
    throw;
  } catch (...) {
    for (const size_t row : rows) in_row(row).fail();
    rows.clear();
  }
}

/// A stall leaves the caller with old results until it waits, so those who enqueue get a wider margin, by
/// what any of their worlds has needed.
void Stepper::leave_room_for_pairs() {
  constexpr uint32_t kMostForOthers = 4;  // times its own, so that one crushed world does not take all memory
  uint32_t most = 0;
  for (size_t row = 0; row < range_.count; ++row) most = std::max(most, in_row(row).info().pair_count);
  try {
    for (size_t row = 0; row < range_.count; ++row) {
      World& world = in_row(row);
      const auto own =
          static_cast<uint32_t>(std::max<size_t>(world.info().pair_count, world.scene().vertex_count()));
      if (!world.failure) world.expect_pairs(static_cast<int>(std::min(most, kMostForOthers * own)));
    }
  } catch (const DeviceOutOfMemory&) {
    return;  // they have what they need so far, and a world that does need more will fail then
  }
}

void Stepper::wait() {
  if (seconds_.empty()) return;
  if (running_.empty() && last_exchange_.stalled != nullptr)
    download(*backend_, last_exchange_.stalled, 1);  // waits
  const size_t steps = seconds_.size();
  for (size_t first = 0; first < steps && !running_.empty();) {
    size_t end = first;
    while (end < steps && poses_on_backend_[end]) ++end;
    if (end > first) {
      backend_->download(targets(host_journal_, first), targets(journal_, first),
                         (end - first) * range_.count * target_stride_ * sizeof(WorldPose));
    }
    first = end + 1;
  }
  for (catch_up(running_); !running_.empty(); catch_up(running_)) make_up(running_);

  for (size_t row = 0; row < range_.count; ++row) {
    World& world = in_row(row);
    world.end_backlog(backlog_of(row));
    if (!world.failure) within_world(world, [&] { check_vertex_room(world.scene(), last_exchange_); });
  }
  seconds_.clear();
  poses_on_backend_.clear();
  if (most_steps_ > 1) leave_room_for_pairs();
}

}  // namespace muslin
