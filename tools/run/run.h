#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "tools/run/report.h"

namespace muslin::tools {

/// How a run talks to whoever started it. It calls each of these between steps.
struct RunObserver {
  std::function<void(double time)> progress = [](double /*time*/) {};
  std::function<void(const std::string&)> warning = [](const std::string& /*text*/) {};
  /// Why the run should stop now, or nothing.
  std::function<std::string()> stop_reason = [] { return std::string(); };
  std::function<void(const Frame&)> frame = [](const Frame& /*frame*/) {};
};

struct RunOptions {
  /// Go on from the folder's checkpoint instead of replacing its run.
  bool resume = false;
  /// The wall time between checkpoints [s]. By default 10, or more where writing them would take over 2% of
  /// it.
  std::optional<double> checkpoint_interval{};
};

/// Simulates the scene into a run folder. A run that is interrupted or fails keeps its frames, gets its
/// report and picture where they can be written, and says why in the result. Throws InputError if the library
/// refuses the scene, leaving the folder as it was, or if no run can be started or resumed in the folder.
Report run_scene(const Scene& scene, const std::filesystem::path& folder, const RunObserver& observer = {},
                 const RunOptions& options = {});

}  // namespace muslin::tools
