// A world: its scene, its clock, and the simulation that moves it. Every change is checked in full before
// any of it is made. world.cpp and world_grippers.cpp have the changes, world_step.cpp and world_tearing.cpp
// its part in a Stepper's work, and world_image.cpp the copying.
#pragma once

#include <exception>
#include <memory>
#include <span>
#include <string>

#include "src/runtime/roster.h"
#include "src/simulation.h"
#include "src/world_image.h"

namespace muslin {

class World : private WorldRecord {
 public:
  /// The pool must outlive it.
  World(const muslin_world_def& settings, ConstantPool& pool);
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World() = default;

  /// If they throw, nothing has changed. `model` must have the same pool.
  [[nodiscard]] WorldImage image();
  void restore(WorldImage image);
  void copy_from(const World& model);

  /// The world keeps this warning through every restore.
  void warn_of_backend(std::string message);

  void set_solver(const muslin_world_def& settings);
  void set_environment(const muslin_environment& environment);
  void ignore_pair(uint32_t first, uint32_t second, bool ignore);

  muslin_cloth_id add_cloth(const muslin_cloth_def& def, std::vector<Fabric> fabrics);
  void remove_cloth(muslin_cloth_id cloth);
  void set_fabric(muslin_cloth_id cloth, const Fabric& fabric);
  void set_wind(muslin_cloth_id cloth, const float* velocities, uint32_t count);
  void pin(muslin_cloth_id cloth, std::span<const uint32_t> vertices, muslin_body_id body);
  void unpin(muslin_cloth_id cloth, std::span<const uint32_t> vertices);

  muslin_body_id add_body(const muslin_body_def& def);
  void remove_body(muslin_body_id body);
  muslin_shape_id add_shape(muslin_body_id body, const muslin_shape_def& def);
  /// A `later` target is for the step after those that are enqueued.
  void set_target(muslin_body_id body, const muslin_pose& pose, bool later);
  void teleport(muslin_body_id body, const muslin_pose& pose);
  void set_drive(muslin_body_id body, const muslin_drive& drive);
  void deform(muslin_shape_id shape, const float* vertices, uint32_t count);

  muslin_gripper_id add_gripper(const muslin_gripper_def& def);
  void remove_gripper(muslin_gripper_id id);
  void close(muslin_gripper_id id);
  void close_on(muslin_gripper_id id, muslin_cloth_id cloth, std::span<const uint32_t> vertices);
  void keep(muslin_gripper_id id, muslin_cloth_id cloth, std::span<const uint32_t> vertices);
  void open(muslin_gripper_id id);
  void release(muslin_gripper_id id, double interval, uint32_t intervals);

  // What a Stepper does with it, in this order.
  void forget_old_failure();
  /// Whether `prepare` has work to do.
  [[nodiscard]] bool is_stale() const { return stale_ != Stale::kNothing || search_due_; }
  /// Gets ready for a step of this length.
  void prepare(double seconds);
  void step_without_cloth(double seconds);
  /// Whether the last `plan_job` still holds.
  [[nodiscard]] bool job_is_current() const { return job_is_current_ && !is_stale(); }
  [[nodiscard]] const Job& plan_job();
  /// These fill its row of Roster::targets.
  void write_targets(WorldPose* row) const;
  void write_later_targets(WorldPose* row) const;
  void forget_later_targets();
  /// Takes in how the last launch went. If steps are left, it gets ready for another and returns true.
  bool catch_up(const char* summary, const Backlog& backlog);
  [[nodiscard]] MakeUp plan_make_up() const { return {0, turn_.substeps, turn_.seconds, turn_.stopped}; }
  /// Has room made for twice this many pairs, once it has less than that to spare.
  void expect_pairs(int count);
  /// Call this from a catch block, if any of those has thrown.
  void fail() noexcept;
  /// Bodies get their last targets, even those of steps that were dropped.
  void end_backlog(const Backlog& backlog) noexcept;
  void adopt_later_targets() noexcept;

  /// Of its last steps; null if they went well.
  std::exception_ptr failure;
  bool failure_is_news = false;  ///< It sits out all steps until the caller has been told.

  /// These bring the positions or the velocities in Cloth::motion up to date.
  const Cloth& with_positions(muslin_cloth_id cloth);
  const Cloth& with_velocities(muslin_cloth_id cloth);
  std::vector<Vector3> crossings();
  [[nodiscard]] const Scene& scene() const { return scene_; }
  [[nodiscard]] const muslin_world_def& settings() const { return settings_; }
  [[nodiscard]] std::vector<muslin_contact> contacts() const;
  [[nodiscard]] muslin_world_info info() const;
  [[nodiscard]] const std::deque<std::string>& warnings() const { return warnings_; }
  [[nodiscard]] double stage_seconds(Stage stage) const;

 private:
  /// The step of the backlog that the world is at.
  struct Turn {
    int step = 0;
    bool open = false;     ///< Its targets are the bodies', and the rest of these is set.
    bool stopped = false;  ///< The kernels are part of the way through it.
    double seconds = 0;    ///< What is left of it after attempts that failed.
    int substeps = 0;
    int halvings = 0;
  };

  void mark(Stale stale);

  Cloth& cloth_with(muslin_cloth_id id, std::span<const uint32_t> vertices);
  void read_all_positions();
  void take(Gripper& gripper, const std::vector<ClothVertex>& vertices);
  void let_go(muslin_gripper_id id);
  void unspare_what_is_clear();

  [[nodiscard]] muslin_world_def with_own_backend(muslin_world_def settings) const;
  void retire_simulation();
  void save_motion();
  void lay_out(const Schedule& schedule);
  void open_turn(const Backlog& backlog);
  void account_finished_steps(long long substeps);
  void abandon_attempt();
  void plan_attempt();
  void retry();
  void tear();
  void read_holders(bool finished);
  void advance_bodies(double seconds, double share);
  void report_troubles();
  void warn(std::string message);
  void warn_once(int topic, const std::string& message);

  ConstantPool& pool_;
  std::unique_ptr<Simulation> simulation_;
  std::array<long long, kStageCount> earlier_nanoseconds_{};  ///< Of simulations that were replaced.
  std::string backend_warning_;
  bool job_is_current_ = false;
  bool is_catching_up_ = false;
  Turn turn_;
};

}  // namespace muslin
