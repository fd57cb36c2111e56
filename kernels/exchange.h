// The two ends of a step, which turn the caller's poses into the kernels' terms and the results back. They
// are on the backend so that steps can follow each other without the host, and are the only kernels that use
// double.
//
// In order: log_target for each body; may_start; open_step; open_item for each item; kernels/step.h;
// close_item.
#pragma once

#include "kernels/call.h"
#include "kernels/math/angles.h"

namespace muslin::MUSLIN_TARGET {

/// No coordinate of a pose is larger [m].
inline constexpr double kFurthestPose = 1e6;

/// False, leaving it as it is, if a value is out of range or the quaternion is zero.
MUSLIN_FN bool normalise(WorldPose& pose) {
  double squares = 0;
  for (const double part : pose.orientation) squares += part * part;
  bool good = squares > 1e-300 && squares < 1e300;
  for (const double part : pose.position) good = good && part >= -kFurthestPose && part <= kFurthestPose;
  const double length = good ? sqrt(squares) : 1;
  for (double& part : pose.orientation) part /= length;
  return good;
}

MUSLIN_FN bool is_given(const WorldPose& pose) {
  const double* q = pose.orientation;
  return q[0] != 0 || q[1] != 0 || q[2] != 0 || q[3] != 0;
}

/// Along a straight line and the shorter turn, in coordinates that start at `origin`.
MUSLIN_FN BodyMotion motion_between(const WorldPose& from, const WorldPose& to, const double* origin) {
  const auto narrow = [](double x, double y, double z, double w) {
    return Float4{static_cast<float>(x), static_cast<float>(y), static_cast<float>(z), static_cast<float>(w)};
  };
  const double* p = from.position;
  const double* a = to.orientation;
  const double* b = from.orientation;
  const Float4 between = narrow((a[1] * b[0] - a[0] * b[1]) + (a[3] * b[2] - a[2] * b[3]),
                                (a[2] * b[0] - a[0] * b[2]) + (a[1] * b[3] - a[3] * b[1]),
                                (a[3] * b[0] - a[0] * b[3]) + (a[2] * b[1] - a[1] * b[2]),
                                a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]);
  BodyMotion motion = {narrow(p[0] - origin[0], p[1] - origin[1], p[2] - origin[2], 0),
                       narrow(to.position[0] - p[0], to.position[1] - p[1], to.position[2] - p[2], 0),
                       narrow(b[1], b[2], b[3], b[0]),
                       {1, 0, 0, 0}};
  constexpr float kNoTurn = 1e-28F;  // squared: the rounding of a double
  const Vec3<float> axis = spread<float>(between);
  if (norm_squared(axis) > kNoTurn) {
    const float sine = sqrt(norm_squared(axis));
    Scalar::store(&motion.turn, axis * ((between.w < 0 ? -1.0F : 1.0F) / sine), atan2(sine, abs(between.w)));
  }
  return motion;
}

MUSLIN_FN WorldPose& target_of(const Call& call, const Job& job, int body) {
  return call.targets[static_cast<size_t>(job.row) * call.target_stride + body];
}

/// Takes a body's pose from the exchange, if that has any. False if it is no pose.
MUSLIN_FN bool log_target(const Call& call, const Job& job, int body) {
  if (call.exchange.poses == nullptr) return true;
  WorldPose& target = target_of(call, job, body);
  target = {};
  if (body == 0) return true;
  const float* given =
      call.exchange.poses + 7 * (static_cast<size_t>(job.row) * call.exchange.body_capacity + body - 1);
  target = {{given[0], given[1], given[2]}, {given[3], given[4], given[5], given[6]}};
  if (normalise(target)) return true;
  target = {{2 * kFurthestPose, 0, 0}, {1, 0, 0, 0}};
  return false;
}

MUSLIN_FN bool may_start(const Call& call, const Job& job) {
  return job.command.substeps > 0 &&
         (call.host_has_looked || job.state.control->progress.outcome == Outcome::kDone);
}

/// Returns `poses_are_good`.
MUSLIN_FN bool open_step(const Call& call, const Job& job, bool poses_are_good) {
  Control& control = *job.state.control;
  Progress& progress = control.progress;
  if (call.host_has_looked) {
    progress.steps = progress.searches = progress.iterations = progress.linear_iterations = 0;
    for (uint32_t& trouble : control.troubles) trouble = 0;
  }
  progress.outcome = poses_are_good ? Outcome::kRunning : Outcome::kBadPose;
  if (!poses_are_good || job.command.resume) return poses_are_good;
  if (progress.calm < kTimeToSleep) control.pin_lag = 0;
  control.time = static_cast<float>(control.clock);
  for (int k = 0; k < job.command.air.gust_count; ++k) {
    const double turns = job.command.air.gusts[k].phase + job.command.air.gusts[k].rate * control.clock;
    constexpr double kWhole = 6755399441055744.0;  // adding 1.5 * 2^52 rounds the fraction off
    control.gust_phase[k] = static_cast<float>(turns - ((turns + kWhole) - kWhole));
  }
  control.clock += job.command.seconds;
  return true;
}

MUSLIN_FN int items_to_open(const Job& job) {
  const Model& model = job.model;
  if (job.command.resume) return 0;
  return model.load_count > model.grip_count ? model.load_count : model.grip_count;
}

MUSLIN_FN void open_item(const Call& call, const Job& job, int item) {
  const Model& model = job.model;
  const State& state = job.state;
  const bool awake = state.control->progress.calm < kTimeToSleep;
  if (awake && item < model.load_count) state.loads[item] = {};
  if (awake && item < model.grip_count) state.grips[item].load = state.grips[item].seen = {};
  if (item >= model.body_count) return;

  const double kernels_origin[3] = {};  // where body 0 stands
  WorldPose& command = state.commands[item];
  const WorldPose target = is_given(target_of(call, job, item)) ? target_of(call, job, item) : command;
  state.motions[item] = motion_between(command, target, item == 0 ? kernels_origin : model.origin);
  command = target;
  if (state.rigid_body_of[item] < 0) return;
  RigidBody& rigid = state.rigid_bodies[state.rigid_body_of[item]];
  rigid.command = state.motions[item];
  rigid.seen_held = rigid.seen_touching = {};
  rigid.coupling_sum = 0;
}

MUSLIN_FN void hand_over_vertex(const Exchange& exchange, const Job& job, int vertex) {
  const Model& model = job.model;
  const int node = model.given_nodes[vertex];
  const size_t at = 3 * (static_cast<size_t>(job.row) * exchange.vertex_capacity + vertex);
  if (exchange.positions != nullptr) {
    const Float4 point = node < 0 ? model.idle_points[-1 - node] : job.state.position[node];
    const float parts[3] = {point.x, point.y, point.z};
    for (int k = 0; k < 3; ++k)
      exchange.positions[at + k] = node < 0 ? parts[k] : static_cast<float>(model.origin[k] + parts[k]);
  }
  if (exchange.velocities != nullptr) {
    const Float4 velocity = node < 0 ? Float4{} : job.state.velocity[node];
    const float parts[3] = {velocity.x, velocity.y, velocity.z};
    for (int k = 0; k < 3; ++k) exchange.velocities[at + k] = parts[k];
  }
}

MUSLIN_FN void hand_over_wrench(const Exchange& exchange, const Job& job, int body) {
  float* wrench = exchange.wrenches + 6 * (static_cast<size_t>(job.row) * exchange.body_capacity + body - 1);
  for (int k = 0; k < 6; ++k) {
    double sum = static_cast<double>(job.state.loads[body].value[k]) * kLoadUnit;
    for (int shape = job.model.shape_start[body]; shape < job.model.shape_start[body + 1]; ++shape)
      sum += static_cast<double>(job.state.loads[shape].value[k]) * kLoadUnit;
    wrench[k] = static_cast<float>(sum);
  }
}

/// An item is a vertex, a body and a piece of the summary at once.
inline constexpr int kSummaryPiece = 16;

MUSLIN_FN void close_item(const Call& call, const Job& job, int item) {
  const Exchange& exchange = call.exchange;
  const bool wants_vertices = exchange.positions != nullptr || exchange.velocities != nullptr;
  const bool done = job.command.substeps > 0 && job.state.control->progress.outcome == Outcome::kDone &&
                    (!wants_vertices || job.model.given_count <= exchange.vertex_capacity);
  if (item == 0 && exchange.stalled != nullptr) exchange.stalled[job.row] = done ? 0 : 1;
  if (item < job.state.summary_size / kSummaryPiece) {
    const size_t at = static_cast<size_t>(item) * kSummaryPiece;
    __builtin_memcpy(
        __builtin_assume_aligned(call.summaries + job.row * call.summary_stride + at, kSummaryPiece),
        __builtin_assume_aligned(reinterpret_cast<const char*>(job.state.control) + at, kSummaryPiece),
        kSummaryPiece);
  }
  if (!done) return;
  if (wants_vertices && item < job.model.given_count) hand_over_vertex(exchange, job, item);
  if (exchange.wrenches != nullptr && item > 0 && item < job.model.body_count)
    hand_over_wrench(exchange, job, item);
}

}  // namespace muslin::MUSLIN_TARGET
