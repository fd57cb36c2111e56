// What the host asks of a world's steps.
#pragma once

#include "kernels/buffers/control.h"
#include "kernels/buffers/records.h"

namespace muslin {

/// The time scales [s] that set how stiff contacts are.
struct ContactTimes {
  float substep, cushion, stop;
  /// The share of a gap that is too small that the stop mends in a substep. It leaves a wider one alone, so
  /// that cloth at rest lies on a plain spring: a correction that never ends would make stacks ring.
  float recovery;
};

/// Adds `velocity` times the sine of wave . position + phase + rate * Control::clock, in turns, to the wind.
struct Gust {
  Float4 wave;  ///< w is the rate again.
  Float4 velocity;
  double rate, phase;
};

struct Air {
  /// Whether it acts on each triangle. If not, there is only drag in a steady wind, along each vertex's
  /// normal.
  bool on_triangles;
  bool given;             ///< Whether State::given_wind is in use.
  float lift, skin_drag;  ///< Like Command::drag.
  int gust_count;
  Gust gusts[kGustCount];
};

/// How a world takes its steps. start_job fills in the members that follow from the length of a step.
struct Command {
  double max_substep;        ///< [s]
  double velocity_log_rate;  ///< The logarithm of `velocity_kept` in a substep of that length.
  long long step_limit;      ///< It stalls once Progress::steps has reached this.
  int substeps;
  int iterations;         ///< In each substep; 0 stops on the tolerance.
  int linear_iterations;  ///< The same for each linear solve.
  float tolerance;        ///< [m/s^2]
  float mass;             ///< Of all cloth [kg].

  float substep;  ///< [s]
  ContactTimes contact;
  float drag;           ///< Half the air's density times the drag coefficient [kg/m^3].
  float air_damping;    ///< [1/s]
  float velocity_kept;  ///< In each substep of position Verlet.
  Float4 gravity, wind;
  Air air;
  bool grips_work;  ///< Whether a closed gripper has springs or a force limit.
  bool may_sleep;
};

}  // namespace muslin
