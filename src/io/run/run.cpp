#include "src/io/run/run.h"

#include <chrono>
#include <system_error>

#include "src/io/play/schedule.h"
#include "src/io/run/checkpoint.h"
#include "src/io/run/run_folder.h"

namespace muslin::io {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr double kUsualCheckpointInterval = 10;  // [s]
constexpr double kMaxCheckpointFraction = 0.02;

class Run {
 public:
  Run(Simulation& simulation, const std::filesystem::path& path, const RunObserver& observer,
      const RunOptions& options)
      : scene_(simulation.scene()),
        observer_(observer),
        options_(options),
        frame_count_(count_frames(scene_.duration, scene_.fps)),
        inputs_(fingerprint(scene_)),
        simulation_(simulation) {
    try {
      if (options.resume) {
        resume(path);
      } else {
        folder_.emplace(path, scene_);
      }
    } catch (const std::system_error& error) {
      throw InputError(error.what());
    }
  }

  Report execute() && {
    attempt([&] {
      if (!options_.resume) begin();
      simulate();
      save_checkpoint();
    });
    if (frame_count_ == 1 && scene_.duration > 0) {
      warn({concat("the duration is shorter than one frame at ", scene_.fps,
                   " fps, so nothing is simulated")});
    }
    attempt([&] { collect(); });
    if (report_.frames > 0) attempt([&] { observer_.end(last_frame_); });
    attempt([&] { folder_->write_report(report_); });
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
    if (report_.state == MUSLIN_RUN_FAILED) {
      warn({reason});
      return;
    }
    report_.state = MUSLIN_RUN_FAILED;
    report_.reason = reason;
  }

  /// Every check comes before the first change to the folder.
  void resume(const std::filesystem::path& path) {
    Checkpoint checkpoint = read_checkpoint(path);
    const Recording recording(path);
    inputs_ = fingerprint(scene_, recording.contents());
    require_same_inputs(checkpoint.inputs, inputs_, path);
    const std::vector<double>& times = recording.times();
    if (times.size() < checkpoint.frames) {
      throw InputError((path / "times.npy").string(), ": has ", count_of(times.size(), "frame"),
                       " where the checkpoint counts ", checkpoint.frames, ", so the run cannot be resumed");
    }
    if (times.size() > frame_count_) {
      throw InputError(path.string(), ": cannot be resumed to ", scene_.duration,
                       " s, because it already goes to ", times.back(), " s; give a longer --duration");
    }
    simulation_.restore(checkpoint.state, (path / kCheckpointName).string());
    last_frame_ = recording.frame(checkpoint.frames - 1);
    report_.frames = checkpoint.frames;
    report_.last_frame_time = last_frame_.time;
    report_.resumed_at = report_.checkpoint_time = simulation_.time();
    report_.warnings = std::move(checkpoint.warnings);
    collect();
    folder_.emplace(recording, scene_, report_);
    if (checkpoint.version != muslin_version()) {
      warn({concat("Muslin ", checkpoint.version, " simulated the first ", simulation_.time(),
                   " s, so the rest may differ from a run that never stopped")});
    }
  }

  void begin() {
    warn(scene_.warnings);
    collect();
    folder_->write_report(report_);
    record_frame();
    mark_progress();
  }

  /// If the checkpoint cannot be written, the run goes on with a warning.
  void save_checkpoint() {
    collect();
    const Clock::time_point start = Clock::now();
    try {
      folder_->write_checkpoint(format_checkpoint(
          {muslin_version(), inputs_, report_.frames, report_.warnings, simulation_.save()}));
      report_.checkpoint_time = simulation_.time();
    } catch (const std::exception& error) {
      if (!std::exchange(has_missed_checkpoint_, true))
        warn({concat("no checkpoint was kept at ", simulation_.time(), " s: ", error.what())});
    }
    last_checkpoint_ = Clock::now();
    checkpoint_cost_ = last_checkpoint_ - start;
  }

  /// Saves what a run that is killed needs to be read and resumed.
  void mark_progress() {
    save_checkpoint();
    folder_->write_report(report_);
  }

  [[nodiscard]] bool is_checkpoint_due() const {
    const double usual =
        std::max(kUsualCheckpointInterval, checkpoint_cost_.count() / kMaxCheckpointFraction);
    return Seconds(Clock::now() - last_checkpoint_).count() >= options_.checkpoint_interval.value_or(usual);
  }

  void simulate() {
    while (report_.frames < frame_count_) {
      if (const std::optional<std::string> reason = observer_.stop_reason(simulation_.time())) {
        report_.reason = *reason;
        report_.state = MUSLIN_RUN_INTERRUPTED;
        return;
      }
      const double frame_time = static_cast<double>(report_.frames) / scene_.fps;
      simulation_.step_to(next_breakpoint(scene_, simulation_.time(), frame_time));
      if (simulation_.time() >= frame_time) record_frame();
      warn(simulation_.take_warnings());
      if (is_checkpoint_due()) mark_progress();
    }
    report_.state = MUSLIN_RUN_FINISHED;
  }

  void record_frame() {
    Frame frame = simulation_.take_frame();
    folder_->append(frame);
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
  RunOptions options_;
  size_t frame_count_;
  std::vector<Input> inputs_;
  Simulation& simulation_;
  std::optional<RunFolder> folder_;
  Report report_;
  Frame last_frame_;
  Clock::time_point last_checkpoint_ = Clock::now();
  Seconds checkpoint_cost_{};
  bool has_missed_checkpoint_ = false;
};

}  // namespace

Report run_scene(Simulation& simulation, const std::filesystem::path& folder, const RunObserver& observer,
                 const RunOptions& options) {
  return Run(simulation, folder, observer, options).execute();
}

}  // namespace muslin::io
