#include "tools/run/run.h"

#include <system_error>

#include "tools/render/picture.h"
#include "tools/run/run_folder.h"
#include "tools/run/schedule.h"

namespace muslin::tools {
namespace {

RunFolder open_folder(const std::filesystem::path& path, const Scene& scene) {
  try {
    return {path, scene};
  } catch (const std::system_error& error) {
    throw InputError(error.what());
  }
}

class Run {
 public:
  Run(const Scene& scene, const std::filesystem::path& path, const RunObserver& observer)
      : scene_(scene), observer_(observer), simulation_(scene), folder_(open_folder(path, scene)) {}

  Report execute() && {
    warn(scene_.warnings);
    attempt([&] { simulate(); });
    attempt([&] { collect(); });
    if (report_.frames > 0) {
      attempt([&] {
        folder_.write_picture(
            draw_picture(scene_, last_frame_.positions, last_frame_.poses, last_frame_.topology->triangles));
      });
    }
    attempt([&] { folder_.write_report(report_); });
    return std::move(report_);
  }

 private:
  /// A failure marks the run, but the later stages still save what they can.
  template <class Stage>
  void attempt(const Stage& stage) {
    try {
      stage();
    } catch (const std::bad_alloc&) {
      fail("out of memory");
    } catch (const std::exception& error) {
      fail(error.what());
    }
  }

  void fail(const std::string& reason) {
    if (report_.status == RunStatus::kFailed) {
      warn({reason});
      return;
    }
    report_.status = RunStatus::kFailed;
    report_.reason = reason;
  }

  void simulate() {
    const size_t frame_count = count_frames(scene_.duration, scene_.fps);
    if (frame_count == 1 && scene_.duration > 0) {
      warn({concat("the duration is shorter than one frame at ", scene_.fps,
                   " fps, so nothing is simulated")});
    }
    collect();
    folder_.write_report(report_);  // what a killed run leaves behind
    record_frame();
    while (report_.frames < frame_count) {
      report_.reason = observer_.stop_reason();
      if (!report_.reason.empty()) {
        report_.status = RunStatus::kInterrupted;
        return;
      }
      const double frame_time = static_cast<double>(report_.frames) / scene_.fps;
      simulation_.step_to(next_breakpoint(scene_, simulation_.time(), frame_time));
      if (simulation_.time() >= frame_time) record_frame();
      warn(simulation_.take_warnings());
      observer_.progress(simulation_.time());
    }
    report_.status = RunStatus::kFinished;
  }

  void record_frame() {
    Frame frame = simulation_.take_frame();
    folder_.append(frame);
    ++report_.frames;
    report_.last_frame_time = frame.time;
    observer_.frame(frame);
    last_frame_ = std::move(frame);
  }

  void collect() {
    warn(simulation_.take_warnings());
    report_.statistics = simulation_.statistics();
  }

  void warn(const Warnings& warnings) {
    for (const std::string& warning : warnings) {
      report_.warnings.push_back(warning);
      observer_.warning(warning);
    }
  }

  const Scene& scene_;
  const RunObserver& observer_;
  Simulation simulation_;  // built before the folder is touched
  RunFolder folder_;
  Report report_;
  Frame last_frame_;
};

}  // namespace

Report run_scene(const Scene& scene, const std::filesystem::path& folder, const RunObserver& observer) {
  return Run(scene, folder, observer).execute();
}

}  // namespace muslin::tools
