// How the step program keeps its place, and tells the host what happened.
#pragma once

#include "kernels/data/tunables.h"
#include "kernels/math/records.h"

namespace muslin {

enum Stage : int { kMotion, kBroadPhase, kBending, kContact, kAssembly, kSolve, kFailSafe, kStageCount };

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
  int near_count;
  int pairs_needed;  ///< By a broad phase that has found no room, until it does; else 0.
  bool pairs_are_valid;
  bool is_soft;             ///< Whether the present substep has fallen back on soft contact.
  bool halving_is_vain;     ///< Whether it has then gone back to its usual length.
  bool has_all_incidences;  ///< See PairWorkspace.
  float horizon;            ///< The time for which the last broad phase looked ahead [s].
  float age;                ///< The time since that broad phase [s].
  float margin_fraction;    ///< The least fraction of its full margin that it gave a node.
  uint32_t tick;            ///< Counts the phases that can raise a signal.
  int last_iterations;      ///< In the last substep.
  int descent_wait;         ///< Substeps that are left to projective dynamics before VBD is tried again.
  int descent_backoff;      ///< What that wait was last set to.
  int short_substeps;       ///< Substeps that are left before they may grow longer again.
  int retakes;              ///< How often the present substep has been solved again with new pairs.
  float residual;           ///< Of the last substep [m/s^2].
  float first_error;        ///< That the present substep had at its usual length, if that failed [m/s].
  float tempo;              ///< See solvers/projective/pace.h [1/s^2].
  float calm;               ///< How long the cloth has lain still [s]. See step/sleep.h.
  long long steps;          ///< Finished since the world was laid out.

  [[nodiscard]] MUSLIN_FN bool is_asleep() const { return calm >= kTimeToSleep; }
};

/// What a solver makes of a substep. The last two leave nothing behind, and it is taken again.
enum class Verdict { kClear, kTooClose, kNeedsPairs, kRejected };

enum Signal : int {
  kLeftMargin,
  kBlownUp,
  kTooClose,
  kCrosses,
  kMissedPair,
  kNoRoom,
  kOverstretched,
  kOutOfBounds,
  kStirred,
  kBodyMoves,
  kOutOfTime,
  kSignalCount
};

/// What the fail-safe had to resort to, then what a solver's own corrections left undone.
enum Trouble : int { kPinYielded, kSqueezed, kStopped, kOverCap, kCrowded, kUnsolved, kTroubleCount };

inline constexpr int kGustCount = 8;

/// The length of a step, and the world's clock when it ends.
struct StepTiming {
  double seconds, end_time;
  long long end_substep;  ///< Substeps since the world was made.
  int substeps;
  float substep, velocity_kept;  ///< As in Command.
  int planned_substeps;          ///< What the step started with.
  float planned_substep;
};

/// No world with more takes orders for its grippers.
inline constexpr int kMaxOrderedGrippers = 64;

/// What an exchange asks of a world before one step, besides poses.
struct Orders {
  uint64_t closed;    ///< A bit for each gripper that is to be,
  int gripper_count;  ///< of so many.
  bool has_grippers;
  bool resets;

  [[nodiscard]] MUSLIN_FN bool closes(int gripper) const { return (closed >> gripper & 1U) != 0; }
};

struct Control {
  Progress progress;
  /// Of the last step that was finished and of the one after it, by Progress::steps modulo 2.
  StepTiming timings[2];
  Orders orders;                      ///< For this step.
  double clock;                       ///< From when the world was laid out to the end of this step [s].
  float time;                         ///< The same, to its start.
  uint32_t signals[2][kSignalCount];  ///< The tick that last raised each, for even and odd ticks.
  uint32_t staged;                    ///< The candidates that the present broad phase has found so far.
  uint32_t fastest;  ///< Bits of the greatest squared (displacement / margin) in a broad phase.
  /// One more than a vertex where each has happened since the host looked, or 0.
  uint32_t troubles[kTroubleCount];
  uint32_t tracking_error;  ///< Bits of the greatest squared tracking error of a held vertex.
  uint32_t is_disturbed;    ///< Whether a gripper has changed its hold in this step.
  uint32_t grasp_changes;   ///< Counts the steps at whose start grippers or pads have taken or left vertices.
  float gust_phase[kGustCount];  ///< At the start of this step [turns].
  /// Since the world was laid out. Only the leading thread counts them, which spares the others registers.
  long long broad_phases, iterations, linear_iterations;
  long long stage_nanoseconds[kStageCount];
};

}  // namespace muslin
