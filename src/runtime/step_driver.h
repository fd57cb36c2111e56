// Follows the backend through one world's steps, and does what it stops for: more room for pairs, a tear, or
// another try in shorter substeps.
#pragma once

#include <exception>

#include "src/runtime/instance.h"
#include "src/runtime/roster.h"

namespace muslin {

class StepDriver {
 public:
  explicit StepDriver(Instance& instance)
      : instance_(instance), scene_(instance.scene), totals_(instance.diagnostics.totals) {}

  /// For a scene that is not dynamic.
  void step_on_host(double seconds);

  /// These fill the world's row of Roster::targets.
  void write_targets(WorldPose* row) const;
  void write_later_targets(WorldPose* row) const;
  void forget_later_targets();
  void adopt_later_targets() noexcept;

  /// Makes the world a copy of its `model`, for an exchange's order. Targets for later steps stay.
  void reset(bool backend_has_copied);
  /// Takes in how the last launch went. If steps are left, it gets ready for another and returns true.
  bool catch_up(const char* summary, const Backlog& backlog);
  [[nodiscard]] MakeUp plan_make_up() const {
    return {0, turn_.substeps, turn_.seconds, turn_.stopped, turn_.orders};
  }
  /// Bodies get their last targets, even those of steps that were dropped.
  void end_backlog(const Backlog& backlog) noexcept;

  /// Call this from a catch block, if a step or getting ready for one has thrown.
  void fail() noexcept;
  void forget_old_failure();

  const Instance* model = nullptr;  ///< Of its batch.
  /// Of its last steps; null if they went well.
  std::exception_ptr failure;
  bool failure_is_news = false;  ///< The world sits out all steps until the caller has been told.

 private:
  /// The step of the backlog that the world is at.
  struct Turn {
    int step = 0;
    bool open = false;     ///< Its targets are the bodies', and the rest of these is set.
    bool stopped = false;  ///< The kernels are part of the way through it.
    double seconds = 0;    ///< What is left of it after attempts that failed.
    int substeps = 0;
    int halvings = 0;
    Orders orders{};
  };

  [[nodiscard]] const Schedule& schedule() const { return instance_.device().schedule(); }
  [[nodiscard]] const Control& control() const { return instance_.device().control(); }

  void open_turn(const Backlog& backlog, bool has_started);
  void read_grasps();
  void account_finished_steps(const Control& before);
  void abandon_attempt();
  void plan_attempt();
  void retry();
  void tear();
  void read_holders();
  void read_wrenches();
  void advance_bodies(double seconds, double fraction);

  Instance& instance_;
  Scene& scene_;
  muslin_world_info& totals_;
  Turn turn_;
};

}  // namespace muslin
