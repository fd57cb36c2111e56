#include "tools/cli/run_command.h"

#include <iomanip>
#include <iostream>

#include "tools/cli/exit_status.h"
#include "tools/cli/progress_bar.h"
#include "tools/cli/run_options.h"
#include "tools/cli/signals.h"
#include "tools/run/run.h"
#include "tools/run/run_folder.h"

namespace muslin::tools {
namespace {

void print_solver(const SolverStatistics& statistics) {
  std::cout << "Solver:   " << statistics.solver << ", " << count_of(statistics.substeps, "substep") << " of "
            << rounded(1e3 * statistics.substep) << " ms, " << rounded(statistics.mean_iterations)
            << " iterations";
  if (statistics.mean_linear_iterations > 0) {
    std::cout << " and " << rounded(statistics.mean_linear_iterations) << " linear iterations";
  }
  std::cout << " each\nResidual: " << rounded(statistics.mean_residual) << " m/s² on average, "
            << rounded(statistics.worst_residual) << " at worst\n";
  if (statistics.greatest_pin_lag > 0) {
    std::cout << "Pin lag:  " << rounded(1e3 * statistics.greatest_pin_lag) << " mm at most\n";
  }
}

void print_summary(const Scene& scene, const Report& report, const std::filesystem::path& folder) {
  const SolverStatistics& statistics = report.statistics;
  size_t vertices = 0;
  for (const Cloth& cloth : scene.cloths) vertices += cloth.mesh.vertex_count();

  std::cout << "Simulated " << report.last_frame_time << " s of " << vertices << " vertices in "
            << concat(std::fixed, std::setprecision(2), statistics.step_seconds) << " s\n";
  std::cout << "Device:   " << statistics.device
            << (statistics.threads > 0 ? ", " + count_of(statistics.threads, "thread") : "") << '\n';
  if (statistics.substeps > 0) print_solver(statistics);
  if (!report.warnings.empty()) std::cout << "Warnings: " << report.warnings.size() << '\n';
  std::cout << "Frames:   " << report.frames << " in " << folder.string() << '\n';
  const std::filesystem::path picture = folder / RunFolder::kPictureName;
  if (std::filesystem::exists(picture)) {
    std::cout << "Picture:  " << std::filesystem::absolute(picture).string() << '\n';
  }
  std::cout.flush();
}

}  // namespace

int run_command(std::span<const char* const> arguments) {
  const std::optional<RunOptions> options = parse_run_options(arguments);
  if (!options) return kExitDone;
  const Scene scene = load_scene(options->scene, options->overrides);

  catch_signals();
  ProgressBar bar(scene.duration);
  const auto print_warning = [&](const std::string& text) {
    bar.clear();
    std::cerr << "muslin: warning: " << text << '\n';
  };
  const Report report = run_scene(scene, options->folder,
                                  {.progress = [&](double time) { bar.update(time); },
                                   .warning = print_warning,
                                   .stop_reason = stop_reason});
  bar.clear();

  print_summary(scene, report, options->folder);
  if (report.status == RunStatus::kFinished) return kExitDone;
  const bool interrupted = report.status == RunStatus::kInterrupted;
  std::cerr << "muslin: " << (interrupted ? "interrupted by " : "error: ") << report.reason << "; kept "
            << count_of(report.frames, "frame") << '\n';
  return interrupted ? kExitSignal + stop_signal() : kExitFailed;
}

}  // namespace muslin::tools
