#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

#include "tools/view/player.h"
#include "tools/view/sandbox.h"

namespace muslin::tools {
namespace {

/// The cloth's points, and where they would be if it hung straight down from its pins.
std::vector<Vector3> with_room_to_fall(const Stage& stage, const muslin_frame& frame) {
  std::vector<Vector3> points = stage.subject(frame);
  const std::span pinned(stage.contents().pinned, stage.contents().pinned_count);
  const std::span corners = corners_of(frame);
  const auto position = [&](size_t vertex) { return load_vector(&frame.positions[3 * vertex]); };
  for (size_t i = 0; !pinned.empty() && i < corners.size(); i += corners.size() / 500 + 1) {
    const auto distance = [&](uint32_t pin) { return (position(pin) - position(corners[i])).norm(); };
    const uint32_t pin = std::ranges::min(pinned, {}, distance);
    points.emplace_back(position(pin) - Vector3{0, 0, distance(pin)});
  }
  return points;
}

class LivePlayer : public Player {
 public:
  explicit LivePlayer(OpenScene scene)
      : sandbox_(std::move(scene)),
        stage_(*sandbox_.info().contents),
        points_to_frame_(with_room_to_fall(stage_, *sandbox_.frame())) {}

  ~LivePlayer() override { LivePlayer::stop(); }

  [[nodiscard]] const Stage& stage() const override { return stage_; }
  [[nodiscard]] std::vector<Vector3> points_to_frame() const override { return points_to_frame_; }
  [[nodiscard]] double max_wait(const Controls& /*controls*/) const override { return 1; }

  void start(Controls& controls, Readout& readout, std::function<void()> wake) override {
    controls.tuning = asked_tuning_ = sandbox_.tuning();
    readout.solvers = Sandbox::solver_choices();
    readout.fabrics = Sandbox::fabric_choices();
    readout.warnings = to_strings(sandbox_.info().warnings);
    shared_.frame = sandbox_.frame();
    shared_.is_paused = controls.is_paused;
    thread_ = std::thread([this, wake = std::move(wake)] {
      while (work()) wake();
    });
  }

  void stop() override {
    change([&] { shared_.should_end = true; });
    if (thread_.joinable()) thread_.join();
  }

  FrameHandle update(Controls& controls, Readout& readout) override {
    FrameHandle frame;
    change([&] {
      if (shared_.refused) controls.tuning = asked_tuning_ = *std::exchange(shared_.refused, {});
      if (controls.tuning != asked_tuning_) shared_.tuning = asked_tuning_ = controls.tuning;
      shared_.is_paused = controls.is_paused;
      for (std::string& text : std::exchange(shared_.warnings, {}))
        readout.warnings.push_back(std::move(text));
      readout.speed = shared_.speed;
      frame = shared_.frame;
    });
    return frame;
  }

  void restart(Controls& controls) override {
    controls.is_paused = false;
    order([this] {
      sandbox_.restart();
      has_failed_ = false;
    });
  }

  void step(Controls& /*controls*/, int direction) override {
    change([&] { shared_.is_paused = true; });
    if (direction > 0) order([this] { advance(); });
  }

  bool grab(uint32_t vertex) override {
    order([this, vertex] { sandbox_.grab(vertex); });
    return true;
  }

  void drag_to(const Vector3& point) override {
    order([this, point] { sandbox_.drag_to(point); });
  }

  void let_go() override {
    order([this] { sandbox_.let_go(); });
  }

 private:
  using Clock = std::chrono::steady_clock;
  using Seconds = std::chrono::duration<double>;

  /// What the two threads hand each other.
  struct Shared {
    std::vector<std::function<void()>> orders;
    std::optional<Tuning> tuning;   ///< Still to be applied.
    std::optional<Tuning> refused;  ///< What holds instead.
    bool is_paused = false;
    bool should_end = false;
    FrameHandle frame;
    Warnings warnings;
    std::string speed;
  };

  void change(const std::function<void()>& edit) {
    const std::lock_guard lock(mutex_);
    edit();
    changed_.notify_all();
  }

  void order(std::function<void()> action) {
    change([&] { shared_.orders.push_back(std::move(action)); });
  }

  /// Returns whether the action succeeded. If not, the user gets a warning.
  bool attempt(const std::function<void()>& action, std::string_view remedy = "") {
    try {
      action();
      return true;
    } catch (const std::exception& error) {
      change([&] { shared_.warnings.push_back(concat(error.what(), remedy)); });
      return false;
    }
  }

  void advance() {
    if (has_failed_) return;
    const Clock::time_point start = Clock::now();
    has_failed_ = !attempt([&] { sandbox_.step(); }, "; press R to start again");
    const double seconds = Seconds(Clock::now() - start).count();
    step_seconds_ = step_seconds_ > 0 ? std::lerp(step_seconds_, seconds, 0.1) : seconds;
    // The simulation does not catch up after a slow step.
    const auto period = std::chrono::duration_cast<Clock::duration>(Seconds(1 / Sandbox::kStepsPerSecond));
    due_ = std::max(due_ + period, start);
  }

  /// One round of the simulation's thread. Returns whether there should be another.
  bool work() {
    std::unique_lock lock(mutex_);
    const auto is_running = [&] { return !shared_.is_paused && !has_failed_; };
    const auto has_news = [&] { return shared_.should_end || shared_.tuning || !shared_.orders.empty(); };
    changed_.wait(lock, [&] { return has_news() || is_running(); });
    changed_.wait_until(lock, due_, has_news);
    if (shared_.should_end) return false;
    const std::vector<std::function<void()>> orders = std::exchange(shared_.orders, {});
    const std::optional<Tuning> tuning = std::exchange(shared_.tuning, {});
    const bool is_due = is_running() && Clock::now() >= due_;
    lock.unlock();

    if (tuning && !attempt([&] { sandbox_.tune(*tuning); }))
      change([&] { shared_.refused = sandbox_.tuning(); });
    for (const std::function<void()>& action : orders) attempt(action);
    if (is_due) advance();
    attempt([&] { publish(); });
    return true;
  }

  void publish() {
    const Warnings warnings = sandbox_.take_warnings();
    const std::string speed =
        step_seconds_ == 0 ? ""
                           : concat(rounded(std::min(1 / (step_seconds_ * Sandbox::kStepsPerSecond), 1.0), 2),
                                    " x real time with ", sandbox_.solver(), "\nA step takes ",
                                    rounded(1e3 * step_seconds_, 2), " ms");
    change([&] {
      shared_.frame = sandbox_.frame();
      shared_.warnings.insert(shared_.warnings.end(), warnings.begin(), warnings.end());
      shared_.speed = speed;
    });
  }

  // The simulation's thread alone uses these, once it runs.
  Sandbox sandbox_;
  bool has_failed_ = false;
  double step_seconds_ = 0;
  Clock::time_point due_;

  Stage stage_;
  std::vector<Vector3> points_to_frame_;
  Tuning asked_tuning_;

  std::mutex mutex_;
  std::condition_variable changed_;
  Shared shared_;
  std::thread thread_;
};

}  // namespace

std::unique_ptr<Player> play_live(OpenScene scene) { return std::make_unique<LivePlayer>(std::move(scene)); }

}  // namespace muslin::tools
