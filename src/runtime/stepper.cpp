#include "src/runtime/stepper.h"

#include "src/runtime/exchange_checks.h"

namespace muslin {
namespace {

/// Keeps what goes wrong in one world from the others. Returns whether nothing did.
template <class Action>
bool within_world(World& world, const Action& action) {
  try {
    action();
    return true;
  } catch (const DeviceError&) {
    throw;
  } catch (...) {
    world.driver.fail();
    return false;
  }
}

bool takes_part(const World& world) { return !world.driver.failure_is_news && world.scene().is_dynamic(); }

}  // namespace

void Stepper::Demands::check(const Exchange& exchange) const {
  check_room(bodies, vertices, exchange);
  if (steps_on_host &&
      (exchange.poses != nullptr || exchange.wrenches != nullptr || exchange.stalled != nullptr ||
       exchange.grippers != nullptr || exchange.resets != nullptr))
    reject("a world without cloth or a body with mass steps on the host, and so takes no exchange");
}

Stepper::Stepper(std::shared_ptr<Backend> backend, const muslin_world_def& settings, size_t count)
    : backend_(std::move(backend)), pool_(*backend_, count), roster_(*backend_, count), accounts_(count) {
  for (size_t index = 0; index < count; ++index) worlds_.emplace_back(settings, pool_);
  with_new_targets_.reserve(count);
  behind_.reserve(count);
  make_ups_.reserve(count);
}

// ---- Getting ready ----

void Stepper::set_model(World& model) {
  Instance& instance = model.instance;
  const bool is_ready =
      instance.device().is_loaded() && !instance.is_stale() && instance.scene.overlapping.empty();
  roster_.set_model(is_ready ? instance.plan_job() : Job{}, static_cast<int>(instance.scene.bodies.size()));
  model_ = &instance;
  for (World& world : worlds_) world.driver.model = model_;
}

/// A world that changes later is checked when its step comes.
void Stepper::check_orders(WorldRange range, const Exchange& exchange) const {
  if (exchange.resets != nullptr) check_resets(model_, exchange);
  for (size_t index = range.first; exchange.grippers != nullptr && index < range.end(); ++index)
    check_gripper_orders(worlds_[index].instance, exchange.gripper_capacity);
}

Stepper::Demands Stepper::demands_of(WorldRange range) const {
  Demands demands;
  for (size_t index = range.first; index < range.end(); ++index) {
    const Scene& scene = worlds_[index].scene();
    demands.bodies = std::max(demands.bodies, scene.bodies.size() - 1);
    // A world that has outgrown its row by tearing fails alone, at the next wait.
    if (std::ranges::all_of(scene.cloths, [](const Cloth& cloth) { return cloth.topology_version == 0; }))
      demands.vertices = std::max(demands.vertices, scene.vertex_count());
    demands.steps_on_host |= !scene.is_dynamic();
    const Job& job = roster_.job(index);
    if (!job.exists()) continue;
    demands.has_job = true;
    demands.needs_host |= job.model.command.step_limit != INT64_MAX || !scene.overlapping.empty();
    demands.min_substep = std::min(demands.min_substep, job.model.command.max_substep);
  }
  demands.needs_host |= demands.steps_on_host;
  return demands;
}

bool Stepper::job_is_current(size_t index) const {
  const bool has_job = roster_.job(index).exists();
  return takes_part(worlds_[index]) ? has_job && worlds_[index].instance.job_is_current() : !has_job;
}

void Stepper::renew_job(size_t index) {
  World& world = worlds_[index];
  if (job_is_current(index)) return;
  const auto plan = [&] {
    Job job = world.instance.plan_job();
    job.may_reset = roster_.has_model() && world.instance.device().has_room_for(model_->device());
    roster_.set_job(index, job);
  };
  if (!takes_part(world) || !within_world(world, plan)) roster_.set_job(index, {});
}

/// Returns the worlds whose targets have to be uploaded.
WorldRange Stepper::prepare(WorldRange range, double seconds) {
  bool targets_are_lost = false;
  size_t new_fabrics = 0;
  for (size_t index = range.first; index < range.end(); ++index)
    new_fabrics += worlds_[index].instance.has_new_fabric() ? 1 : 0;
  pool_.expect_new_fabrics(new_fabrics);
  for (size_t index = range.first; index < range.end(); ++index) {
    World& world = worlds_[index];
    if (!world.driver.failure_is_news) {
      within_world(world, [&] {
        const auto bodies = static_cast<int>(world.scene().bodies.size());
        targets_are_lost |= roster_.reserve(bodies, enqueues_);
        world.instance.follow_overlaps();
        world.instance.prepare(seconds);
      });
    }
    renew_job(index);
  }
  pool_.expect_new_fabrics(0);
  pool_.trim();
  return targets_are_lost && backend_->has_graphs() ? all() : range;
}

void Stepper::upload_targets(WorldRange range) {
  roster_.upload_targets(range, 0, [&](size_t index, WorldPose* row) {
    if (roster_.job(index).exists()) worlds_[index].driver.write_targets(row);
  });
  std::erase_if(with_new_targets_, [&](size_t index) {
    return range.contains(index) && std::exchange(accounts_[index].has_new_target, false);
  });
}

/// Only the worlds that have been given a target cost anything.
void Stepper::upload_later_targets(bool are_overridden) {
  WorldRange span;
  for (const size_t index : with_new_targets_) {
    if (range_.contains(index) && roster_.job(index).exists()) span.include(index);
  }
  if (span.count > 0 && !are_overridden) {
    roster_.upload_targets(span, enqueued_, [&](size_t index, WorldPose* row) {
      if (accounts_[index].has_new_target && roster_.job(index).exists())
        worlds_[index].driver.write_later_targets(row);
    });
  }
  std::erase_if(with_new_targets_, [&](size_t index) {
    if (!range_.contains(index)) return false;
    worlds_[index].driver.forget_later_targets();
    return std::exchange(accounts_[index].has_new_target, false);
  });
}

/// Leaves the backend ready for a replay on any stream.
void Stepper::hand_over(WorldRange range) {
  try {
    roster_.reserve_workspaces(std::max(roster_.plan_call(range).team_count, captured_team_count_));
  } catch (const DeviceOutOfMemory&) {
    // Without a workspace the worlds stall, and fail when the host tries again.
    roster_.upload();
  }
  if (roster_.upload() || backend_->has_graphs()) backend_->finish();
}

void Stepper::publish(WorldRange range) noexcept {
  if (!backend_->has_graphs()) return;
  try {
    upload_targets(prepare(range, kMinTime));
    hand_over(range);
  } catch (...) {
    for (size_t index = range.first; index < range.end(); ++index) worlds_[index].driver.fail();
  }
}

void Stepper::set_target(size_t index, muslin_body_id body, const muslin_pose& pose) {
  if (backend_->has_graphs()) wait_for_change();
  const bool is_enqueued = enqueued_ > 0 && range_.contains(index) && roster_.job(index).exists();
  worlds_[index].editor.set_target(body, pose, is_enqueued);
  if (!std::exchange(accounts_[index].has_new_target, true)) with_new_targets_.push_back(index);
  publish({index, 1});
}

// ---- Stepping ----

void Stepper::step(WorldRange range, double seconds) {
  wait_for_change();
  push(range, seconds, {}, {});
  wait();
}

void Stepper::enqueue(WorldRange range, double seconds, const Exchange& exchange, const StreamOrder& order) {
  if (backend_->is_capturing(order)) return capture(range, seconds, exchange, order);
  if (enqueued_ == 0 || enqueued_ == kMaxEnqueuedSteps || range != range_ || demands_.needs_host) wait();
  enqueues_ = is_asynchronous();
  push(range, seconds, exchange, order);
  if (!is_asynchronous() || order.synchronizes) wait();
}

void Stepper::push(WorldRange range, double seconds, const Exchange& exchange, const StreamOrder& order) {
  require_range("seconds", seconds, kMinTime, kLargestValue);
  check_orders(enqueued_ > 0 ? WorldRange{} : range, exchange);
  if (enqueued_ > 0) {
    demands_.check(exchange);
    count_substeps(seconds, demands_.min_substep);
    upload_later_targets(exchange.poses != nullptr);
  } else {
    demands_of(range).check(exchange);
    for (size_t index = range.first; index < range.end(); ++index) worlds_[index].driver.forget_old_failure();
    const WorldRange renewed = prepare(range, seconds);
    range_ = range;
    demands_ = demands_of(range);
    if (exchange.stalled != nullptr) roster_.reserve(1, enqueues_);
    call_ = roster_.plan_call(range);
    roster_.reserve_workspaces(call_.team_count);
    roster_.upload();
    if (demands_.has_job && (exchange.poses == nullptr || renewed != range)) upload_targets(renewed);
  }
  if (demands_.has_job || exchange.stalled != nullptr) launch(call_, demands_, seconds, exchange, order);
  ++enqueued_;
  demands_.needs_host |= exchange.resets != nullptr && !roster_.has_model();
  for (size_t index = range.first; demands_.steps_on_host && index < range.end(); ++index) {
    World& world = worlds_[index];
    if (!world.scene().is_dynamic() && !world.driver.failure_is_news)
      within_world(world, [&] { world.driver.step_on_host(seconds); });
  }
}

/// Nothing but the launches may touch the stream, so all must be in place.
void Stepper::capture(WorldRange range, double seconds, const Exchange& exchange, const StreamOrder& order) {
  require_range("seconds", seconds, kMinTime, kLargestValue);
  const Demands demands = demands_of(range);
  demands.check(exchange);
  check_orders(range, exchange);
  if (demands.steps_on_host)
    reject("a world without cloth or a body with mass steps on the host, so its steps cannot be captured");
  bool is_ready = roster_.is_ready();
  for (size_t index = range.first; index < range.end(); ++index) {
    is_ready = is_ready && job_is_current(index);
    if (accounts_[index].has_new_target && exchange.poses == nullptr) {
      reject("a pose from set_pose cannot be captured: pass poses in the exchange, or call set_pose ",
             "before each replay");
    }
  }
  if (!is_ready)
    reject(
        "a step cannot be captured right after a change to the world: call wait before the capture begins");
  count_substeps(seconds, demands.min_substep);
  const Call call = roster_.plan_call(range);
  launch(call, demands, seconds, exchange, order);
  captured_team_count_ = std::max(captured_team_count_, call.team_count);
  enqueues_ = true;
}

void Stepper::launch(Call call, const Demands& demands, double seconds, const Exchange& exchange,
                     const StreamOrder& order) {
  call.seconds = seconds;
  call.exchange = exchange;
  call.max_substeps = static_cast<int>(std::min(seconds / demands.min_substep + 1, kMaxSubsteps));
  backend_->step(call, order);
}

// ---- Catching up ----

void Stepper::wait_for_change() {
  if (backend_->is_capturing({})) refuse_capture();
  wait();
}

void Stepper::wait_or_prepare(WorldRange range) {
  const bool is_idle = enqueued_ == 0;
  wait_for_change();
  if (!is_idle || !is_asynchronous() || backend_->has_graphs()) return;
  enqueues_ = true;
  prepare(range, kMinTime);
  leave_room_for_pairs(range);
  for (size_t index = range.first; index < range.end(); ++index) renew_job(index);
  if (demands_of(range).has_job) upload_targets(range);
  hand_over(range);
  backend_->finish();
}

void Stepper::wait() {
  const bool has_graphs = backend_->has_graphs();
  if (enqueued_ == 0 && !has_graphs) return;
  if (backend_->is_capturing({})) refuse_capture();
  if (has_graphs && !roster_.was_called() && enqueued_ == 0) return;
  const WorldRange range = has_graphs ? all() : range_;
  catch_up(range);
  enqueued_ = 0;
  for (size_t index = range.first; index < range.end(); ++index) worlds_[index].driver.adopt_later_targets();
  if (!is_asynchronous()) return;

  if (enqueues_) leave_room_for_pairs(range);
  if (has_graphs) return publish(range);
  // A capture may come next.
  for (size_t index = range.first; index < range.end(); ++index) {
    if (!worlds_[index].instance.is_stale()) renew_job(index);
  }
  hand_over(range);
}

void Stepper::catch_up(WorldRange range) {
  if (!roster_.has_summaries()) return;
  roster_.fetch_summaries(range);
  long long max_pending = 0;
  for (size_t index = range.first; index < range.end(); ++index) {
    Account& account = accounts_[index];
    account.ledger = roster_.ledger(index);
    account.was_called = account.ledger.call_count > account.call_count;
    if (account.was_called && takes_part(worlds_[index]))
      max_pending = std::max(max_pending, account.ledger.pending);
  }
  roster_.fetch_journal(max_pending);

  behind_.clear();
  for (size_t index = range.first; index < range.end(); ++index) {
    Account& account = accounts_[index];
    World& world = worlds_[index];
    if (!account.was_called) continue;
    account.call_count = account.ledger.call_count;
    if (takes_part(world)) {
      world.driver.forget_old_failure();
      const bool is_reset = std::exchange(account.resets, account.ledger.resets) != account.ledger.resets;
      if (!is_reset || within_world(world, [&] { world.driver.reset(true); })) behind_.push_back(index);
      continue;
    }
    account.was_called = false;
    roster_.clear_pending(index);
    if (!world.driver.failure_is_news && account.ledger.pending > (range_.contains(index) ? enqueued_ : 0))
      within_world(world, [] {
        reject("a graph cannot step a world that has lost all its cloth and bodies with mass");
      });
  }
  for (take_summaries(); !behind_.empty(); take_summaries()) make_up();

  for (size_t index = range.first; index < range.end(); ++index) {
    const Account& account = accounts_[index];
    World& world = worlds_[index];
    if (!account.was_called) continue;
    world.driver.end_backlog(roster_.backlog(index, account.ledger.pending));
    if (account.ledger.pending > 0) roster_.clear_pending(index);
    if (world.driver.failure) continue;
    within_world(world, [&] {
      check_room(world.scene().bodies.size() - 1, world.scene().vertex_count(), account.ledger.exchange);
    });
  }
}

/// Leaves in `behind_` the worlds that have steps left.
void Stepper::take_summaries() {
  std::erase_if(behind_, [&](size_t index) {
    Account& account = accounts_[index];
    account.call_count = roster_.ledger(index).call_count;
    bool is_behind = false;
    within_world(worlds_[index], [&] {
      is_behind = worlds_[index].driver.catch_up(roster_.summary(index),
                                                 roster_.backlog(index, account.ledger.pending));
    });
    return !is_behind;
  });
}

/// One more launch, for the worlds that are behind.
void Stepper::make_up() {
  for (const size_t index : behind_) renew_job(index);
  std::erase_if(behind_, [&](size_t index) { return !takes_part(worlds_[index]); });
  if (behind_.empty()) return;
  WorldRange span;
  make_ups_.clear();
  for (const size_t index : behind_) {
    span.include(index);
    make_ups_.emplace_back(worlds_[index].driver.plan_make_up()).world = static_cast<int>(index);
  }
  Call call = roster_.plan_call(span);
  call.count = static_cast<int>(make_ups_.size());
  call.team_count = backend_->team_count(call);
  call.max_substeps = std::ranges::max(make_ups_, {}, &MakeUp::substeps).substeps;
  try {
    roster_.reserve_workspaces(call.team_count);
    roster_.upload();
    roster_.upload_targets(span, 0, [&](size_t index, WorldPose* row) {
      if (std::ranges::binary_search(behind_, index)) worlds_[index].driver.write_targets(row);
    });
    call.make_ups = roster_.upload_make_ups(make_ups_);
    backend_->step(call, {});
  } catch (const DeviceError&) {
    throw;
  } catch (...) {
    for (const size_t index : behind_) worlds_[index].driver.fail();
    behind_.clear();
    return;
  }
  roster_.fetch_summaries(span);
}

/// A stall leaves the caller with old results until it waits, so those who enqueue get a wider margin, by
/// what any of their worlds has needed.
void Stepper::leave_room_for_pairs(WorldRange range) {
  constexpr uint32_t kMaxForOthers = 4;  // times its own, so that one crushed world does not take all memory
  uint32_t most = 0;
  for (size_t index = range.first; index < range.end(); ++index)
    most = std::max(most, worlds_[index].info().pair_count);
  try {
    for (size_t index = range.first; index < range.end(); ++index) {
      World& world = worlds_[index];
      const auto own =
          static_cast<uint32_t>(std::max<size_t>(world.info().pair_count, world.scene().vertex_count()));
      const auto expected = static_cast<int>(std::min(most, kMaxForOthers * own));
      const DeviceState& device = world.instance.device();
      if (!world.driver.failure && device.is_loaded() && device.pair_capacity() < expected + expected / 2)
        world.instance.reserve_pairs(2 * expected);
    }
  } catch (const DeviceOutOfMemory&) {
    return;  // they have what they need so far, and a world that does need more will fail then
  }
}

}  // namespace muslin
