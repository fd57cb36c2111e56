#pragma once

#include <string>
#include <vector>

#include "tools/run/frame.h"
#include "tools/run/gripper_script.h"
#include "tools/run/route.h"
#include "tools/run/scene_mesh.h"
#include "tools/run/scene_world.h"

namespace muslin::tools {

struct StageTime {
  std::string name;
  double seconds = 0;
};

/// What the library has done so far.
struct SolverStatistics {
  std::string backend;
  std::string device;
  std::string solver;
  uint32_t threads = 0;
  uint32_t iterations = 0;
  uint64_t substeps = 0;
  uint64_t contact_searches = 0;
  double substep = 0;          ///< [s], in the last step
  double mean_iterations = 0;  ///< In a substep.
  double mean_linear_iterations = 0;
  double mean_residual = 0;  ///< [m/s^2]. Residuals and lag are sampled at the end of each step.
  double worst_residual = 0;
  double greatest_pin_lag = 0;  ///< [m]
  double step_seconds = 0;      ///< Wall time inside muslin_world_step.
  std::vector<StageTime> stages;
};

/// What a simulation adds up beside its world.
struct Tally {
  double time = 0;  ///< [s]
  double last_frame_time = 0;
  std::vector<Wrench> impulses;  ///< Each body's wrench integrated since the last frame.
  std::vector<Wrench> shape_impulses;
  double step_seconds = 0;
  double residual_integral = 0;
  double worst_residual = 0;
  double greatest_pin_lag = 0;
  uint32_t warnings_taken = 0;  ///< Of the library's.
};

/// A simulation between two steps.
struct SimulationState {
  std::string snapshot;  ///< The library's.
  Tally tally;
  std::vector<Route::State> routes;
  std::vector<uint32_t> events_done;  ///< For each gripper.
  std::vector<uint32_t> torn_cloths;  ///< See SceneMesh.
};

/// A scene's world. The scene must outlive it.
class Simulation {
 public:
  /// Throws InputError for whatever the library refuses, a missing backend included.
  explicit Simulation(const Scene& scene);
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;

  [[nodiscard]] double time() const { return tally_.time; }
  [[nodiscard]] const SceneWorld& world() const { return world_; }

  /// One library step, in which each body goes to its pose at `end`. Grippers then do what is due.
  /// Throws if the world cannot go on.
  void step_to(double end);

  /// The present state, with the mean wrenches since the last call.
  Frame take_frame();

  /// The warnings since the last call.
  Warnings take_warnings();

  [[nodiscard]] SolverStatistics statistics() const;

  /// Take the warnings first: those that wait are not part of it.
  [[nodiscard]] SimulationState save() const;

  /// Goes on from there with the same bits. Throws InputError, which names `place`, if the state is not of
  /// this scene; the simulation is then of no more use.
  void restore(const SimulationState& state, std::string_view place);

 private:
  [[nodiscard]] muslin_world_info info() const;

  const Scene& scene_;
  SceneWorld world_;
  std::vector<Route> routes_;
  GripperScript script_;
  SceneMesh mesh_;
  Warnings warnings_;  ///< Not yet taken.
  Tally tally_;
};

}  // namespace muslin::tools
