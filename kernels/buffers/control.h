// How the step program keeps its place, and tells the host what happened.
#pragma once

#include <cstdint>

namespace muslin {

enum Stage : int { kMotion, kSearch, kBending, kContact, kAssembly, kSolve, kSeparation, kStageCount };

/// A launch that runs out of time leaves the step kRunning.
enum class Outcome : int { kDone, kRunning, kPairsFull, kBlownUp, kTorn };

/// What the step program does next: start the step, solve a substep, or correct what that solve left too
/// close.
enum class Phase : int { kStart, kSolve, kCorrect };

/// Where the step program stands. It stops early when it needs the host, and can go on from there.
struct Progress {
  Outcome outcome;
  Phase phase;
  int substep;  ///< Substeps finished in this step.
  int round;    ///< Of Phase::kCorrect.
  int pair_count;
  int pairs_needed;
  int list_valid;
  float horizon;        ///< The time for which the last search looked ahead [s].
  float age;            ///< The time since that search [s].
  float leeway_share;   ///< How much of their leeway that search gave the nodes.
  uint32_t tick;        ///< Counts the phases that can raise a signal.
  int last_iterations;  ///< In the last substep.
  float residual;       ///< Of the last substep [m/s^2].
  float calm;           ///< How long the cloth has lain still [s]. See stages/sleep.h.
  long long steps, searches, iterations, linear_iterations;  ///< Finished since the world was laid out.
};
inline constexpr float kLeastLeewayShare = 1.0F / 16;
/// Cloth that has been calm for this long is asleep [s].
inline constexpr float kTimeToSleep = 0.25F;

enum Signal : int {
  kStrayed,
  kBlownUp,
  kTooClose,
  kNoRoom,
  kOverstretched,
  kOutOfBounds,
  kStirred,
  kBodyMoves,
  kOutOfTime,
  kSignalCount
};

/// What the separation stage had to resort to, then what the corrective step and the cheap contact left
/// undone.
enum Trouble : int { kPinYielded, kSqueezed, kStopped, kOverCap, kCrowded, kTroubleCount };

inline constexpr int kGustCount = 8;

/// The length of a step, and the world's clock when it ends.
struct StepTiming {
  double seconds, end_time;
  long long end_substep;  ///< Substeps since the world was made.
  int substeps;
  float substep, velocity_kept;  ///< As in Command.
};

struct Control {
  Progress progress;
  /// Of the last step that was finished and of the one after it, by Progress::steps modulo 2.
  StepTiming timings[2];
  double clock;                       ///< From when the world was laid out to the end of this step [s].
  float time;                         ///< The same, to its start.
  uint32_t signals[2][kSignalCount];  ///< The tick that last raised each, for even and odd ticks.
  uint32_t staged;                    ///< Finds so far in a search.
  uint32_t fastest;                   ///< Bits of the greatest squared (move / leeway) during a search.
  uint32_t
      troubles[kTroubleCount];   ///< One more than a vertex where it happened since the host looked, or 0.
  uint32_t pin_lag;              ///< Bits of the greatest squared lag of a pinned vertex.
  float gust_phase[kGustCount];  ///< At the start of this step [turns].
  long long stage_nanoseconds[kStageCount];
};

}  // namespace muslin
