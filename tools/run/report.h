#pragma once

#include <string>

#include "tools/run/simulation.h"

namespace muslin::tools {

enum class RunStatus { kRunning, kFinished, kInterrupted, kFailed };

struct Report {
  RunStatus status = RunStatus::kRunning;
  std::string reason;  ///< Why the run was interrupted or failed.
  size_t frames = 0;
  double last_frame_time = 0;             ///< [s]
  std::optional<double> resumed_at;       ///< Where this process took over [s].
  std::optional<double> checkpoint_time;  ///< Where the next one could [s].
  SolverStatistics statistics;
  Warnings warnings;
};

/// The text of report.json.
std::string format_report(const Report& report, const Scene& scene);

}  // namespace muslin::tools
