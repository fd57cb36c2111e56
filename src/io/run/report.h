#pragma once

#include <muslin/io.h>

#include <string>

#include "src/io/play/simulation.h"

namespace muslin::io {

struct Report {
  muslin_run_state state = MUSLIN_RUN_RUNNING;
  std::string reason;  ///< Why the run was interrupted or failed.
  size_t frames = 0;
  double last_frame_time = 0;             ///< [s]
  std::optional<double> resumed_at;       ///< Where the run was resumed [s].
  std::optional<double> checkpoint_time;  ///< Where it can be resumed [s].
  SolverStatistics statistics;
  Warnings warnings;
};

/// The text of report.json. For a scene that no file describes, it has only the state and the frames.
std::string format_report(const Report& report, const Scene& scene);

}  // namespace muslin::io
