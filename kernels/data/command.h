// What the host asks of a world's steps.
#pragma once

#include "kernels/data/control.h"
#include "kernels/math/records.h"

namespace muslin {

/// Adds `velocity` times the sine of wave . position + phase + rate * Control::clock, in turns, to the wind.
struct Gust {
  Vec3<float> wave, velocity;
  double rate, phase;
  float float_rate;  ///< The step program has no doubles.
};

struct Air {
  Vec3<float> wind;
  float density;                ///< [kg/m^3]
  float drag, lift, skin_drag;  ///< Half the air's density times each coefficient [kg/m^3].
  float damping;                ///< [1/s]
  /// Whether it acts on each triangle. If not, there is only drag in a steady wind, along each vertex's
  /// normal.
  bool on_triangles;
  bool is_given;  ///< Whether State::given_wind is in use.
  int gust_count;
  Gust gusts[kGustCount];
};

struct Command {
  double max_substep;        ///< [s]
  double velocity_log_rate;  ///< The logarithm of `velocity_kept` in a substep of that length.
  long long step_limit;      ///< The world stalls once Progress::steps has reached this.

  // start_task fills these in, from the length of the step.
  int substeps;
  float substep;        ///< [s]
  float velocity_kept;  ///< In each substep, by a solver that damps in this way.

  /// The usual substep of projective dynamics [s]; 0 if the caller has fixed the substep.
  float projective_substep;
  float longest_substep;  ///< That it may take while the motion is smooth [s]; 0 if it never lengthens them.
  int sweeps;             ///< Of VBD in each substep; 0 if it is never tried.
  int iterations;         ///< Of another solver in each substep; 0 stops on the tolerance.
  int linear_iterations;  ///< The same for each linear solve.
  float tolerance;        ///< [m/s^2]
  Vec3<float> gravity;
  Air air;
  bool grips_work;  ///< Whether a gripper has springs or a force limit, now or when it closes.
  bool takes_gripper_orders;
  /// Whether the solver lowers one function of cloth and bodies. If not, they take turns, and contact is
  /// soft.
  bool is_implicit;
  bool shapes_deform;
  bool may_sleep;
};

}  // namespace muslin
