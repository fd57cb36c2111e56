#include <iomanip>
#include <iostream>

#include "src/support/names.h"
#include "tools/cli/commands.h"
#include "tools/cli/options.h"
#include "tools/cli/progress_bar.h"
#include "tools/cli/signals.h"
#include "tools/common/png.h"
#include "tools/render/picture.h"

namespace muslin::tools {
namespace {

void print_solver(const muslin_run_report& report) {
  const muslin_world_info& world = *report.world;
  std::cout << "Solver:   " << solver_name(world.solver) << ", " << count_of(world.substep_count, "substep")
            << " of " << rounded(1e3 * world.substep) << " ms";
  if (world.iteration_count > 0)
    std::cout << ", " << rounded(per_substep(world, world.iteration_count)) << " iterations";
  if (world.linear_iteration_count > 0)
    std::cout << " and " << rounded(per_substep(world, world.linear_iteration_count)) << " linear iterations";
  std::cout << (world.iteration_count > 0 ? " each\n" : "\n");
  if (world.solver == MUSLIN_SOLVER_VBD || world.solver == MUSLIN_SOLVER_PD) {
    std::cout << "Residual: " << rounded(report.mean_residual) << " m/s² on average, "
              << rounded(report.worst_residual) << " at worst\n";
  }
  if (report.greatest_pin_lag > 0)
    std::cout << "Pin lag:  " << rounded(1e3 * report.greatest_pin_lag) << " mm at most\n";
}

void print_summary(const muslin_contents& contents, const muslin_run_report& report,
                   const std::filesystem::path& folder) {
  const muslin_world_info& world = *report.world;
  std::cout << "Simulated " << report.last_frame_time << " s of " << contents.vertex_count << " vertices in "
            << concat(std::fixed, std::setprecision(2), report.step_seconds) << " s\n";
  if (report.resumed_at >= 0) std::cout << "Resumed:  at " << report.resumed_at << " s\n";
  std::cout << "Device:   " << (world.device != nullptr ? world.device : "")
            << (world.thread_count > 0 ? ", " + count_of(world.thread_count, "thread") : "") << '\n';
  if (world.substep_count > 0) print_solver(report);
  if (report.warning_count > 0) std::cout << "Warnings: " << report.warning_count << '\n';
  std::cout << "Frames:   " << report.frame_count << " in " << printable(folder.string()) << '\n';
  const std::filesystem::path picture = folder / MUSLIN_RUN_PICTURE;
  if (std::filesystem::exists(picture))
    std::cout << "Picture:  " << printable(std::filesystem::absolute(picture).string()) << '\n';
  std::cout.flush();
}

/// What the callbacks of a run share.
struct RunWatcher {
  ProgressBar bar;
  std::function<void(const muslin_frame&)> on_frame, on_end;
  std::string failure;

  static RunWatcher& of(void* user) { return *static_cast<RunWatcher*>(user); }

  /// No exception may leave a callback, so this returns its message.
  const char* attempt(const std::function<void(const muslin_frame&)>& action, const muslin_frame& frame) {
    try {
      if (action) action(frame);
      return nullptr;
    } catch (const std::bad_alloc&) {
      return "out of memory";
    } catch (const std::exception& error) {
      return failure.assign(error.what()).c_str();
    }
  }
};

}  // namespace

int simulate(const OpenScene& scene, const std::filesystem::path& folder, bool resume,
             const std::function<void(const muslin_frame&)>& on_frame) {
  catch_signals();
  const muslin_contents& contents = *scene.info().contents;
  const auto save_picture = [&](const muslin_frame& frame) {
    write_png(folder / MUSLIN_RUN_PICTURE, draw_picture(contents, frame));
  };
  RunWatcher watcher{ProgressBar(scene.info().duration), on_frame, save_picture, {}};
  muslin_run_def def = defaults(muslin_run_def_init);
  def.resume = resume;
  def.user = &watcher;
  def.on_step = [](void* user, double time) {
    RunWatcher::of(user).bar.update(time);
    return stop_reason();
  };
  def.on_warning = [](void* user, const char* text) {
    RunWatcher::of(user).bar.clear();
    print_warnings({text});
  };
  def.on_frame = [](void* user, const muslin_frame* frame) {
    return RunWatcher::of(user).attempt(RunWatcher::of(user).on_frame, *frame);
  };
  def.on_end = [](void* user, const muslin_frame* frame) {
    return RunWatcher::of(user).attempt(RunWatcher::of(user).on_end, *frame);
  };
  const muslin_run_report* report = nullptr;
  check_io(muslin_scene_run(scene.get(), folder.c_str(), &def, &report));
  watcher.bar.clear();

  print_summary(contents, *report, folder);
  if (report->state == MUSLIN_RUN_FINISHED) return kExitDone;
  const bool interrupted = report->state == MUSLIN_RUN_INTERRUPTED;
  std::cerr << "muslin: " << (interrupted ? "interrupted by " : "error: ") << printable(report->reason)
            << "; kept " << count_of(report->frame_count, "frame") << '\n';
  if (interrupted && report->checkpoint_time >= 0)
    std::cerr << "muslin: muslin run with --resume goes on from " << report->checkpoint_time << " s\n";
  return interrupted ? kExitSignal + stop_signal() : kExitFailed;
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
  return simulate(OpenScene(line->file, read_run_options(*line)), folder, line->has("resume"));
}

}  // namespace muslin::tools
