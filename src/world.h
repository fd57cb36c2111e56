// A world: its scene, its clock, and the simulation that moves it. Every change is checked in full before
// any of it is made. world.cpp and world_grippers.cpp have the changes, and world_step.cpp the stepping.
#pragma once

#include <array>
#include <deque>
#include <memory>
#include <span>
#include <string>

#include "src/simulation.h"

namespace muslin {

class World {
 public:
  explicit World(const muslin_world_def& settings);

  void set_environment(const muslin_environment& environment);
  void ignore_pair(uint32_t first, uint32_t second, bool ignore);

  muslin_cloth_id add_cloth(const muslin_cloth_def& def, std::vector<Fabric> fabrics);
  void remove_cloth(muslin_cloth_id cloth);
  void pin(muslin_cloth_id cloth, std::span<const uint32_t> vertices, muslin_body_id body);
  void unpin(muslin_cloth_id cloth, std::span<const uint32_t> vertices);

  muslin_body_id add_body(const muslin_body_def& def);
  void remove_body(muslin_body_id body);
  muslin_shape_id add_shape(muslin_body_id body, const muslin_shape_def& def);
  void set_target(muslin_body_id body, const muslin_pose& pose);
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

  void step(double seconds);

  /// These bring the positions or the velocities in Cloth::motion up to date.
  const Cloth& with_positions(muslin_cloth_id cloth);
  const Cloth& with_velocities(muslin_cloth_id cloth);
  std::vector<Vector3> crossings();
  [[nodiscard]] const Scene& scene() const { return scene_; }
  [[nodiscard]] std::vector<muslin_contact> contacts() const;
  [[nodiscard]] muslin_world_info info() const;
  [[nodiscard]] const std::deque<std::string>& warnings() const { return warnings_; }
  [[nodiscard]] double stage_seconds(Stage stage) const;

 private:
  /// What the next step has to do first. Each includes those before it.
  enum class Stale { kNothing, kAnchors, kLayout, kStart };
  void mark(Stale stale) { stale_ = std::max(stale_, stale); }

  Cloth& cloth_with(muslin_cloth_id id, std::span<const uint32_t> vertices);
  void read_all_positions();
  void take(Gripper& gripper, const std::vector<ClothVertex>& vertices);
  void let_go(muslin_gripper_id id);
  void unspare_what_is_clear();

  void prepare_simulation(double seconds);
  void step_without_cloth(double seconds);
  double attempt(double seconds, int substeps);
  void read_holders(bool finished);
  void advance_clock(double seconds, double share);
  void report_troubles();
  void warn(std::string message);
  void warn_once(int topic, const std::string& message);

  muslin_world_def settings_;
  std::unique_ptr<Backend> backend_;
  Scene scene_;
  uint32_t last_id_ = 0;

  std::unique_ptr<Simulation> simulation_;
  Stale stale_ = Stale::kNothing;

  muslin_world_info totals_{};
  std::array<long long, kStageCount> earlier_nanoseconds_{};  ///< Of simulations that were replaced.
  size_t repeated_warnings_ = 0;
  std::deque<std::string> warnings_;
  /// For each Trouble and then some: when it was last seen [s]. One that goes on is told only once.
  std::array<std::optional<double>, kTroubleCount + 3> last_seen_{};
};

}  // namespace muslin
