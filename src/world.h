// A world: its cloths and bodies as the caller made them, its clock, and the simulation that moves them.
// Every change is checked in full before any of it is made.
#pragma once

#include <array>
#include <deque>
#include <memory>
#include <span>
#include <string>

#include "src/simulation.h"

namespace muslin {

inline constexpr muslin_environment kDefaultEnvironment = {
    sizeof(muslin_environment), 0, {0, 0, -9.81}, {0, 0, 0}, 1.2, 1.2, 0};

class World {
 public:
  explicit World(const muslin_world_def& settings);

  void set_environment(const muslin_environment& environment);
  void step(double seconds);

  muslin_cloth_id add_cloth(const muslin_cloth_def& def, const muslin_fabric& fabric);
  void pin(muslin_cloth_id cloth, std::span<const uint32_t> vertices, muslin_body_id body);
  void unpin(muslin_cloth_id cloth, std::span<const uint32_t> vertices);

  enum class Read { kPositions, kVelocities, kBoth };
  /// Only what is asked for is up to date.
  [[nodiscard]] std::vector<VertexMotion> cloth_motion(muslin_cloth_id cloth, Read what) const;

  muslin_body_id add_body(const muslin_body_def& def);
  muslin_shape_id add_shape(muslin_body_id body, const muslin_shape_def& def);
  void set_target(muslin_body_id body, const muslin_pose& pose);
  [[nodiscard]] const Body& body(muslin_body_id id) const { return bodies_[body_index(id)]; }

  [[nodiscard]] muslin_world_info info() const;
  [[nodiscard]] const std::deque<std::string>& warnings() const { return warnings_; }
  [[nodiscard]] double stage_seconds(Stage stage) const;

 private:
  [[nodiscard]] size_t cloth_index(muslin_cloth_id id) const;
  [[nodiscard]] size_t body_index(muslin_body_id id) const;
  Cloth& cloth_with(muslin_cloth_id id, std::span<const uint32_t> vertices);
  void prepare_simulation();
  void run_substeps(double seconds, int substeps);
  void advance_clock(double seconds, double share);

  muslin_world_def settings_;
  muslin_environment environment_ = kDefaultEnvironment;
  std::unique_ptr<Backend> backend_;
  std::vector<Cloth> cloths_;
  std::vector<Body> bodies_;  ///< The first is the world itself.
  uint32_t last_id_ = 0;

  std::unique_ptr<Simulation> simulation_;
  bool layout_changed_ = false;
  bool pins_changed_ = false;

  muslin_world_info totals_{};
  std::array<long long, kStageCount> earlier_nanoseconds_{};  ///< Of simulations that were replaced.
  std::deque<std::string> warnings_;
  bool warned_unconverged_ = false;
  bool warned_squeezed_ = false;
};

}  // namespace muslin
