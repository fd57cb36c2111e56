// The two ends of a step, which turn the caller's poses into the kernels' terms and the results back. They
// are on the backend so that steps can follow each other without the host, and are the only kernels that use
// double.
//
// In order, for each world: log_target for each body; reset_world, if it resets_here; open_step; open_item
// for each item, if the step has started; program.h; close_item for each item.
#pragma once

#include <cmath>

#include "kernels/data/call.h"
#include "kernels/math/angles.h"
#include "kernels/step/reset.h"

namespace muslin::MUSLIN_TARGET {

/// No coordinate of a pose is larger [m].
inline constexpr double kMaxPoseCoordinate = 1e6;

/// False, leaving it as it is, if a value is out of range or the quaternion is zero.
MUSLIN_FN bool normalise(WorldPose& pose) {
  double squares = 0;
  for (const double part : pose.orientation) squares += part * part;
  bool good = squares > 1e-300 && squares < 1e300;
  for (const double part : pose.position)
    good = good && part >= -kMaxPoseCoordinate && part <= kMaxPoseCoordinate;
  const double length = good ? sqrt(squares) : 1;
  for (double& part : pose.orientation) part /= length;
  return good;
}

MUSLIN_FN bool is_given(const WorldPose& pose) {
  const double* q = pose.orientation;
  return q[0] != 0 || q[1] != 0 || q[2] != 0 || q[3] != 0;
}

/// Along a straight line and the shorter rotation, in coordinates that start at `origin`.
MUSLIN_FN BodyMotion motion_between(const WorldPose& from, const WorldPose& to, const double* origin) {
  const auto narrow = [](double x, double y, double z) {
    return Vec3<float>{static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
  };
  const double* p = from.position;
  const double* a = to.orientation;
  const double* b = from.orientation;
  const Rotation between = {narrow((a[1] * b[0] - a[0] * b[1]) + (a[3] * b[2] - a[2] * b[3]),
                                   (a[2] * b[0] - a[0] * b[2]) + (a[1] * b[3] - a[3] * b[1]),
                                   (a[3] * b[0] - a[0] * b[3]) + (a[2] * b[1] - a[1] * b[2])),
                            static_cast<float>(a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3])};
  BodyMotion motion{};
  motion.start = narrow(p[0] - origin[0], p[1] - origin[1], p[2] - origin[2]);
  motion.travel = narrow(to.position[0] - p[0], to.position[1] - p[1], to.position[2] - p[2]);
  motion.orientation = {narrow(b[1], b[2], b[3]), static_cast<float>(b[0])};
  motion.axis.x = 1;
  constexpr float kNoRotation = 1e-28F;  // squared: the rounding of a double
  if (norm_squared(between.xyz) > kNoRotation) {
    const float sine = sqrt(norm_squared(between.xyz));
    motion.axis = between.xyz * ((between.w < 0 ? -1.0F : 1.0F) / sine);
    motion.half_angle = atan2(sine, abs(between.w));
  }
  return motion;
}

/// e^x for x from -745 to 0, from plain arithmetic so that all backends round alike.
MUSLIN_FN double exponential(double x) {
  constexpr int kSquarings = 10;
  double power = 1;
  for (int term = 20; term > 0; --term) power = 1 + power * x / ((1 << kSquarings) * term);
  for (int k = 0; k < kSquarings; ++k) power *= power;
  return power;
}

/// How many equal substeps, none longer than `max_substep`, a step takes.
MUSLIN_FN double count_substeps(double seconds, double max_substep) {
  // The slack keeps a step that is a whole number of substeps, but for a rounded clock, from taking one more.
  const double exact = seconds / max_substep;
  return ::ceil(exact - min(exact * 2e-4, 0.5));
}

/// One world's part in a call.
struct Entry {
  MUSLIN_FN Entry(const Call& of_call, int index)
      : call(of_call),
        roster(*call.roster),
        make_up(call.make_ups == nullptr ? nullptr : call.make_ups + index),
        world(call.world(index)),
        job(roster.jobs[world]),
        ledger(roster.ledgers[world]) {}

  [[nodiscard]] MUSLIN_FN bool resumes() const { return make_up != nullptr && make_up->resumes; }
  [[nodiscard]] MUSLIN_FN size_t in_journal(long long slot) const {
    return slot * roster.world_count + world;
  }

  const Call& call;
  Roster& roster;
  const MakeUp* make_up;
  int world;
  Job& job;
  Ledger& ledger;
};

MUSLIN_FN int bodies_to_log(const Entry& entry) {
  const int of_model = entry.call.exchange.resets != nullptr ? entry.roster.model_body_count : 0;
  return of_model > entry.job.model.body_count ? of_model : entry.job.model.body_count;
}

/// Writes a body's target into the journal, from the exchange if that has poses. False if it is no pose.
MUSLIN_FN bool log_target(const Entry& entry, int body) {
  const Roster& roster = entry.roster;
  const Exchange& exchange = entry.call.exchange;
  WorldPose& from_host = roster.targets[static_cast<size_t>(entry.world) * roster.body_stride + body];
  WorldPose target = from_host;
  from_host = {};
  bool good = true;
  if (exchange.poses != nullptr && body > 0) {
    const size_t row = entry.world - entry.call.first;
    const float* given = exchange.poses + 7 * (row * exchange.body_capacity + body - 1);
    good = body <= exchange.body_capacity;
    if (good) target = {{given[0], given[1], given[2]}, {given[3], given[4], given[5], given[6]}};
    good = good && normalise(target);
    if (!good) target = {{2 * kMaxPoseCoordinate, 0, 0}, {1, 0, 0, 0}};
  }
  const long long slot = entry.make_up != nullptr ? 0 : entry.ledger.pending;
  if (slot < roster.journal_length)
    roster.journal_targets[entry.in_journal(slot) * roster.body_stride + body] = target;
  return good;
}

MUSLIN_FN Orders orders_of(const Entry& entry) {
  const Exchange& exchange = entry.call.exchange;
  const size_t row = entry.world - entry.call.first;
  Orders orders = {0, exchange.gripper_capacity, exchange.grippers != nullptr,
                   exchange.resets != nullptr && exchange.resets[row] != 0};
  for (int k = 0; orders.has_grippers && k < exchange.gripper_capacity && k < kMaxOrderedGrippers; ++k)
    orders.closed |= uint64_t{exchange.grippers[row * exchange.gripper_capacity + k] != 0} << k;
  return orders;
}

/// Whether the world is reset before this step, and needs no host for that.
MUSLIN_FN bool resets_here(const Entry& entry, bool poses_are_good) {
  const int32_t* resets = entry.call.exchange.resets;
  return resets != nullptr && resets[entry.world - entry.call.first] != 0 && entry.job.may_reset &&
         entry.ledger.pending == 0 && poses_are_good;
}

MUSLIN_FN void start_step(const Command& command, Control& control, const JournalEntry& step, int substeps) {
  const double seconds = step.seconds;
  control.orders = step.orders;
  const StepTiming& before = control.timings[control.progress.steps % 2];
  const double substep = seconds / substeps;
  control.timings[(control.progress.steps + 1) % 2] = {
      seconds,
      before.end_time + seconds,
      before.end_substep + substeps,
      substeps,
      static_cast<float>(substep),
      static_cast<float>(exponential(command.velocity_log_rate * (substep / command.max_substep))),
      substeps,
      static_cast<float>(substep)};
  control.progress.phase = Phase::kStart;
  if (!control.progress.is_asleep()) control.tracking_error = 0;
  control.time = static_cast<float>(control.clock);
  for (int k = 0; k < command.air.gust_count; ++k) {
    const double turns = command.air.gusts[k].phase + command.air.gusts[k].rate * control.clock;
    constexpr double kWhole = 6755399441055744.0;  // adding 1.5 * 2^52 rounds the fraction off
    control.gust_phase[k] = static_cast<float>(turns - ((turns + kWhole) - kWhole));
  }
  control.clock += seconds;
}

/// Enters the step in the ledger and the journal, and starts it unless the world has stalled.
MUSLIN_FN void open_step(const Entry& entry, bool poses_are_good) {
  const Job& job = entry.job;
  Ledger& ledger = entry.ledger;
  Control* const control = job.state.control.data;
  ++ledger.call_count;
  if (const MakeUp* make_up = entry.make_up) {
    ledger.runs = true;
    if (!make_up->resumes)
      start_step(job.model.command, *control, {make_up->seconds, make_up->orders}, make_up->substeps);
  } else {
    const double seconds = entry.call.seconds;
    const Orders orders = orders_of(entry);
    const bool is_reset = resets_here(entry, poses_are_good);
    ledger.resets += is_reset ? 1 : 0;
    const bool can_obey =
        orders.resets == is_reset && (!orders.has_grippers || (job.model.command.takes_gripper_orders &&
                                                               job.model.grip_count <= orders.gripper_count));
    if (ledger.pending < entry.roster.journal_length)
      entry.roster.journal[entry.in_journal(ledger.pending)] = {seconds, orders};
    ledger.exchange = entry.call.exchange;
    ledger.row = entry.world - entry.call.first;
    const double substeps = !job.exists() ? 0 : count_substeps(seconds, job.model.command.max_substep);
    ledger.runs = ledger.pending++ == 0 && poses_are_good && can_obey && substeps > 0 &&
                  substeps <= kMaxSubsteps && control->progress.steps < job.model.command.step_limit;
    if (ledger.runs) start_step(job.model.command, *control, {seconds, orders}, static_cast<int>(substeps));
  }
  if (ledger.runs) control->progress.outcome = Outcome::kRunning;
}

MUSLIN_FN int items_to_open(const Entry& entry) {
  const Model& model = entry.job.model;
  if (!entry.ledger.runs || entry.resumes()) return 0;
  return model.wrench_count > model.grip_count ? model.wrench_count : model.grip_count;
}

MUSLIN_FN void open_item(const Entry& entry, int item) {
  const Model& model = entry.job.model;
  State& state = entry.job.state;
  const Progress& progress = state.control->progress;
  const bool awake = !progress.is_asleep();
  if (awake && item < model.wrench_count) state.wrenches[item] = {};
  if (awake && item < model.grip_count) state.grips[item].wrench = state.grips[item].seen = {};
  if (item >= model.body_count) return;

  const double kernels_origin[3] = {};  // where body 0 stands
  const WorldPose& logged =
      entry.roster.journal_targets[entry.in_journal(0) * entry.roster.body_stride + item];
  const WorldPose& from = state.targets[item].after_step[progress.steps % 3];
  const WorldPose to = is_given(logged) ? logged : from;
  state.targets[item].after_step[(progress.steps + 1) % 3] = to;
  state.motions[item] = motion_between(from, to, item == 0 ? kernels_origin : model.origin);
  if (model.rigid_body_of[item] < 0) return;
  RigidBody& rigid = state.rigid_bodies[model.rigid_body_of[item]];
  rigid.command = state.motions[item];
  rigid.seen_held = rigid.seen_touching = {};
  rigid.coupling_sum = 0;
}

MUSLIN_FN void hand_over_vertex(const Ledger& ledger, const Job& job, int vertex) {
  const Exchange& exchange = ledger.exchange;
  const Model& model = job.model;
  const int node = model.given_nodes[vertex];
  const size_t at = 3 * (static_cast<size_t>(ledger.row) * exchange.vertex_capacity + vertex);
  if (exchange.positions != nullptr) {
    const Vec3<float> point = node < 0 ? model.idle_points[-1 - node].xyz : job.state.position[node].xyz;
    const float parts[3] = {point.x, point.y, point.z};
    for (int k = 0; k < 3; ++k)
      exchange.positions[at + k] = node < 0 ? parts[k] : static_cast<float>(model.origin[k] + parts[k]);
  }
  if (exchange.velocities != nullptr) {
    const Vec3<float> velocity = node < 0 ? zero3<float>() : job.state.velocity[node].xyz;
    const float parts[3] = {velocity.x, velocity.y, velocity.z};
    for (int k = 0; k < 3; ++k) exchange.velocities[at + k] = parts[k];
  }
}

MUSLIN_FN void hand_over_wrench(const Ledger& ledger, const Job& job, int body) {
  const Exchange& exchange = ledger.exchange;
  float* wrench =
      exchange.wrenches + 6 * (static_cast<size_t>(ledger.row) * exchange.body_capacity + body - 1);
  for (int k = 0; k < 6; ++k) {
    double sum = static_cast<double>(job.state.wrenches[body].value[k]) * kFixedUnit;
    for (int shape = job.model.shape_start[body]; shape < job.model.shape_start[body + 1]; ++shape)
      sum += static_cast<double>(job.state.wrenches[shape].value[k]) * kFixedUnit;
    wrench[k] = static_cast<float>(sum);
  }
}

inline constexpr int kSummaryPiece = 16;

/// An item is a vertex, a body and a piece of the summary at once.
MUSLIN_FN int items_to_close(const Entry& entry) {
  const int vertices = entry.ledger.exchange.wants_vertices() ? entry.job.model.given_count : 0;
  const int pieces = entry.job.state.summary_size / kSummaryPiece + 1;  // each body has several
  return vertices > pieces ? vertices : pieces;
}

MUSLIN_FN void close_item(const Entry& entry, int item) {
  const Job& job = entry.job;
  Ledger& ledger = entry.ledger;
  const Exchange& exchange = ledger.exchange;
  const bool done = ledger.runs && job.state.control->progress.outcome == Outcome::kDone;
  const bool fits = (!exchange.wants_vertices() || job.model.given_count <= exchange.vertex_capacity) &&
                    (exchange.wrenches == nullptr || job.model.body_count - 1 <= exchange.body_capacity);
  char* const summary = entry.roster.summaries + entry.world * entry.roster.summary_stride;
  if (item == 0) {
    if (done) ledger.pending = 0;
    *reinterpret_cast<Ledger*>(summary) = ledger;
    if (exchange.stalled != nullptr) exchange.stalled[ledger.row] = done && fits ? 0 : 1;
  }
  if (item < job.state.summary_size / kSummaryPiece) {
    const size_t at = static_cast<size_t>(item) * kSummaryPiece;
    __builtin_memcpy(
        __builtin_assume_aligned(summary + sizeof(Ledger) + at, kSummaryPiece),
        __builtin_assume_aligned(reinterpret_cast<const char*>(job.state.control.data) + at, kSummaryPiece),
        kSummaryPiece);
  }
  if (!done || !fits) return;
  if (exchange.wants_vertices() && item < job.model.given_count) hand_over_vertex(ledger, job, item);
  if (exchange.wrenches != nullptr && item > 0 && item < job.model.body_count)
    hand_over_wrench(ledger, job, item);
}

}  // namespace muslin::MUSLIN_TARGET
