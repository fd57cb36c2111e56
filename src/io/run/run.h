#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "src/io/run/report.h"

namespace muslin::io {

/// How a run talks to whoever started it. It calls each of these between steps.
struct RunObserver {
  std::function<void(const std::string&)> warning = [](const std::string& /*text*/) {};
  /// Gets the time before each step. Gives the reason to stop now, or nothing.
  std::function<std::optional<std::string>(double)> stop_reason = [](double /*time*/) {
    return std::nullopt;
  };
  /// These get each frame once it is written, and the last one again at the end. If they throw, the run
  /// fails.
  std::function<void(const Frame&)> frame = [](const Frame& /*frame*/) {};
  std::function<void(const Frame&)> end = [](const Frame& /*frame*/) {};
};

struct RunOptions {
  /// Go on from the folder's checkpoint instead of replacing its run.
  bool resume = false;
  /// The wall time between checkpoints [s]. By default 10, or more where writing them would take over 2% of
  /// it.
  std::optional<double> checkpoint_interval{};
};

/// Plays a new simulation into a run folder. A run that is interrupted or fails keeps its frames, gets its
/// report if that can be written, and says why in the result. Throws InputError if no run can be started or
/// resumed in the folder.
Report run_scene(Simulation& simulation, const std::filesystem::path& folder,
                 const RunObserver& observer = {}, const RunOptions& options = {});

}  // namespace muslin::io
