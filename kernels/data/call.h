// One step of any number of worlds, as a backend is asked for it. All pointers are to its memory.
//
// A CUDA graph keeps a copy of a Call and replays it without the host. So a Call holds only what the caller
// gave, and reaches all that the host may change later through the Roster.
#pragma once

#include "kernels/data/job.h"

namespace muslin {

/// The caller's arrays: see muslin_exchange.
struct Exchange {
  int body_capacity, vertex_capacity;
  const float* poses;
  float* positions;
  float* velocities;
  float* wrenches;
  int32_t* stalled;
  int gripper_capacity;
  const int32_t* grippers;
  const int32_t* resets;

  [[nodiscard]] MUSLIN_FN bool wants_vertices() const {
    return positions != nullptr || velocities != nullptr;
  }
};

/// A step has at most this many substeps.
inline constexpr double kMaxSubsteps = 1e7;

/// The calls that a world has had. A copy starts its row of Roster::summaries.
struct alignas(64) Ledger {
  long long call_count;
  long long resets;  ///< That the backend has done by itself.
  /// Steps that it has not finished. The journal has as many of them as fit, oldest first.
  long long pending;
  Exchange exchange;  ///< Of the last call,
  int row;            ///< and its row in those arrays.
  bool runs;          ///< Whether the last call started or resumed a step.
};

struct JournalEntry {
  double seconds;
  Orders orders;
};

/// The worlds of one backend. Arrays are indexed by world.
struct Roster {
  Job model;  ///< Of a batch, if the backend can reset worlds to it.
  Job* jobs;
  Ledger* ledgers;
  int world_count;
  int body_stride;
  int model_body_count;  ///< A world that is reset has so many.
  /// By world and body: the kinematic targets that the host has set for the next step, which clears them. A
  /// quaternion of zeros leaves a body where it was last told to be.
  WorldPose* targets;

  /// The journal keeps the pending steps, so that a stalled world can make up for them.
  int journal_length;
  JournalEntry* journal;       ///< By slot and world.
  WorldPose* journal_targets;  ///< By slot, world and body.

  char* summaries;  ///< For each world, its ledger and a copy of its summary.
  size_t summary_stride;
  char* workspaces;
  size_t workspace_size;
  int workspace_count;
  int was_called;  ///< Each call sets this to 1, which tells the host that a graph has been replayed.

  [[nodiscard]] MUSLIN_FN char* workspace(int team) const { return workspaces + team * workspace_size; }
};

/// A step from the journal that the host has a stalled world take, or go on with.
struct MakeUp {
  int world;
  int substeps;
  double seconds;
  bool resumes;
  Orders orders;
};

struct Call {
  Roster* roster;
  /// It steps `count` worlds: those of `make_ups`, or if that is null, those from `first` on by `seconds`.
  int first, count;
  const MakeUp* make_ups;
  double seconds;
  Exchange exchange;

  // These size the launches, and change no result.
  int team_count;  ///< So many worlds at most are worked on at once, each in a workspace of its own.
  int max_vertices, max_loop, max_substeps;

  [[nodiscard]] MUSLIN_FN int world(int index) const {
    return make_ups == nullptr ? first + index : make_ups[index].world;
  }
};

}  // namespace muslin
