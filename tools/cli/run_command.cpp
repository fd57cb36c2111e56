#include "tools/cli/run_command.h"

#include <iomanip>
#include <iostream>

#include "tools/cli/exit_status.h"
#include "tools/cli/options.h"
#include "tools/cli/progress_bar.h"
#include "tools/cli/signals.h"
#include "tools/run/run.h"
#include "tools/run/run_folder.h"

namespace muslin::tools {
namespace {

void print_solver(const SolverStatistics& statistics) {
  std::cout << "Solver:   " << statistics.solver << ", " << count_of(statistics.substeps, "substep") << " of "
            << rounded(1e3 * statistics.substep) << " ms";
  if (statistics.mean_iterations > 0)
    std::cout << ", " << rounded(statistics.mean_iterations) << " iterations";
  if (statistics.mean_linear_iterations > 0) {
    std::cout << " and " << rounded(statistics.mean_linear_iterations) << " linear iterations";
  }
  std::cout << (statistics.mean_iterations > 0 ? " each\n" : "\n");
  if (statistics.solver == "vbd" || statistics.solver == "pd") {
    std::cout << "Residual: " << rounded(statistics.mean_residual) << " m/s² on average, "
              << rounded(statistics.worst_residual) << " at worst\n";
  }
  if (statistics.greatest_pin_lag > 0) {
    std::cout << "Pin lag:  " << rounded(1e3 * statistics.greatest_pin_lag) << " mm at most\n";
  }
}

void print_summary(const Scene& scene, const Report& report, const std::filesystem::path& folder) {
  const SolverStatistics& statistics = report.statistics;

  std::cout << "Simulated " << report.last_frame_time << " s of " << scene.vertex_count() << " vertices in "
            << concat(std::fixed, std::setprecision(2), statistics.step_seconds) << " s\n";
  if (report.resumed_at) std::cout << "Resumed:  at " << *report.resumed_at << " s\n";
  std::cout << "Device:   " << statistics.device
            << (statistics.threads > 0 ? ", " + count_of(statistics.threads, "thread") : "") << '\n';
  if (statistics.substeps > 0) print_solver(statistics);
  if (!report.warnings.empty()) std::cout << "Warnings: " << report.warnings.size() << '\n';
  std::cout << "Frames:   " << report.frames << " in " << printable(folder.string()) << '\n';
  const std::filesystem::path picture = folder / RunFolder::kPictureName;
  if (std::filesystem::exists(picture)) {
    std::cout << "Picture:  " << printable(std::filesystem::absolute(picture).string()) << '\n';
  }
  std::cout.flush();
}

}  // namespace

int simulate(const Scene& scene, const std::filesystem::path& folder,
             const std::function<void(const Frame&)>& on_frame, bool resume) {
  catch_signals();
  ProgressBar bar(scene.duration);
  const auto warn = [&](const std::string& text) {
    bar.clear();
    print_warnings({text});
  };
  const Report report = run_scene(scene, folder,
                                  {.progress = [&](double time) { bar.update(time); },
                                   .warning = warn,
                                   .stop_reason = stop_reason,
                                   .frame = on_frame},
                                  {.resume = resume});
  bar.clear();

  print_summary(scene, report, folder);
  if (report.status == RunStatus::kFinished) return kExitDone;
  const bool interrupted = report.status == RunStatus::kInterrupted;
  std::cerr << "muslin: " << (interrupted ? "interrupted by " : "error: ") << printable(report.reason)
            << "; kept " << count_of(report.frames, "frame") << '\n';
  if (interrupted && report.checkpoint_time)
    std::cerr << "muslin: muslin run with --resume goes on from " << *report.checkpoint_time << " s\n";
  return interrupted ? kExitSignal + stop_signal() : kExitFailed;
}

void print_warnings(const Warnings& warnings) {
  for (const std::string& text : warnings) std::cerr << "muslin: warning: " << printable(text) << '\n';
}

int run_command(std::span<const char* const> arguments) {
  Syntax syntax{"muslin run",
                "SCENE.json --out DIR [options]",
                "Simulates a scene, and writes its frames, a report and a picture.",
                "scene",
                {{"o,out", "DIR", "The run folder; a run that is already there is replaced"},
                 {"resume", "", "Go on with the run that is there instead, after a stop or for longer"}}};
  add_run_options(syntax);
  const std::optional<CommandLine> line = parse_command_line(syntax, arguments);
  if (!line) return kExitDone;
  const std::filesystem::path folder = read_folder_option(*line);
  return simulate(
      load_scene(line->file, read_run_options(*line)), folder, [](const Frame& /*frame*/) {},
      line->find("resume") == "true");
}

}  // namespace muslin::tools
