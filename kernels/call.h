// One step of any number of worlds, as a backend is asked for it. All pointers are to its memory.
#pragma once

#include "kernels/buffers.h"

namespace muslin {

/// The caller's arrays: see muslin_exchange.
struct Exchange {
  int body_capacity, vertex_capacity;
  const float* poses;
  float* positions;
  float* velocities;
  float* wrenches;
  int32_t* stalled;
};

struct Call {
  const Job* jobs;  ///< Without their workspace.
  int job_count;
  /// Whether the host has seen how the step before went. If not, a world that it did not finish stays
  /// stalled.
  bool host_has_looked;
  Exchange exchange;

  /// A row of `target_stride` for each world: where its bodies are told to be. A quaternion of zeros means
  /// where they were last told. The exchange's poses are written here, so that a stalled world can make up
  /// for the step.
  WorldPose* targets;
  int target_stride;

  char* summaries;  ///< A row for each world, which gets a copy of its summary.
  size_t summary_stride;
  char* workspaces;
  size_t workspace_size;
  int workspace_count;  ///< So many jobs at most are worked on at once.

  // The greatest over the jobs.
  int most_vertices, longest_loop, items_to_close;
};

}  // namespace muslin
