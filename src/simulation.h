// A scene that is laid out on a backend. A world makes a new simulation whenever it gains or loses a cloth, a
// body, a shape or a gripper, or cloth tears; calls that take a scene need one with the same parts.
#pragma once

#include <optional>
#include <span>

#include "src/layout.h"
#include "src/state_arrays.h"

namespace muslin {

class Simulation {
 public:
  /// `time` is the world's.
  Simulation(ConstantPool& pool, const Scene& scene, const SolverMemory& memory, double time);
  /// A copy with the same layout.
  Simulation(const Simulation& other);
  Simulation& operator=(const Simulation&) = delete;
  ~Simulation() = default;

  [[nodiscard]] bool shares_layout_with(const Simulation& other) const { return layout_ == other.layout_; }
  /// Becomes a copy of one that it shares its layout with, keeping its own memory. If it throws, nothing has
  /// changed.
  void copy_from(const Simulation& other);

  [[nodiscard]] const Schedule& schedule() const { return layout_->schedule; }
  [[nodiscard]] const auto& spring_counts() const { return layout_->spring_counts; }
  /// Of the kernels' coordinates.
  [[nodiscard]] const Vector3& origin() const { return layout_->origin; }
  /// As of the last summary.
  [[nodiscard]] const Control& control() const { return *in_summary(arrays_.job.state.control); }

  /// Brings pins, grasps and the points of shapes up to date.
  void write_anchors(const Scene& scene);
  /// The same for drives, and for the inertia of bodies with mass and the stiffness of grippers.
  void write_holders(const Scene& scene);
  /// The same for the wind that the caller has given for each vertex.
  void write_wind(const Scene& scene);
  /// Has the next step start with a search.
  void outdate_pairs();
  /// Anything that changes the forces on the cloth has to call this.
  void wake();
  [[nodiscard]] bool is_asleep() const { return control().progress.calm >= kTimeToSleep; }

  /// What a backend needs for its steps.
  const Job& plan_job(const muslin_environment& environment);
  /// Keeps a copy of what the backend has put in Call::summaries.
  void take_summary(const char* summary);
  /// Of the last step that was finished.
  [[nodiscard]] const StepTiming& last_timing() const {
    return control().timings[control().progress.steps % 2];
  }
  /// Where a body was told to be when that step began and ended.
  [[nodiscard]] std::pair<Pose, Pose> last_way(size_t body) const;
  void forget_troubles();
  [[nodiscard]] int pair_capacity() const { return arrays_.job.state.pair_capacity; }
  /// Makes room for this many pairs, if it has less.
  void reserve_pairs(int count);

  /// These update Cloth::motion, unless the cloth is newer than the simulation.
  void read_positions(Cloth& cloth) const;
  void read_velocities(Cloth& cloth) const;

  /// See Shape::lags. `pose` is its body's.
  [[nodiscard]] std::vector<Vector3> read_lags(const Shape& shape, const Pose& pose) const;
  /// Updates the poses and velocities of bodies with mass.
  void read_bodies(std::vector<Body>& bodies) const;
  [[nodiscard]] std::span<const Grip> read_grips() const;
  void read_wrenches(std::vector<Body>& bodies) const;
  [[nodiscard]] std::vector<muslin_contact> read_contacts() const;
  /// Where this happened since `forget_troubles`, if it did.
  [[nodiscard]] std::optional<Vector3> place_of(Trouble trouble) const;

  /// For the vertices of one cloth after another: where they are in the kernels' coordinates, and how far
  /// they can all move at once without anything crossing.
  [[nodiscard]] std::vector<Vector3> read_vertices() const;
  [[nodiscard]] std::vector<double> read_room(const Scene& scene) const;
  /// Gets ready to go on with the step that another, with the same bodies and grippers, has stopped in.
  void take_over_step(const Simulation& other);

  [[nodiscard]] std::vector<PairMemory> read_pairs() const;
  [[nodiscard]] SolverMemory read_memory() const;

 private:
  template <class T>
  [[nodiscard]] const T* in_summary(const T* on_backend) const {
    const auto* first = reinterpret_cast<const char*>(arrays_.job.state.control);
    return reinterpret_cast<const T*>(reinterpret_cast<const char*>(summary_.data()) +
                                      (reinterpret_cast<const char*>(on_backend) - first));
  }
  Control& own_control() { return const_cast<Control&>(control()); }

  void write_grasps(const Scene& scene);
  void write_nodes(const Scene& scene, const SolverMemory& memory);
  void write_loads(const std::vector<std::array<long long, 6>>& loads);
  void write_pairs(const std::vector<PairMemory>& pairs);
  void read_motion(Cloth& cloth, const Float4* records, Vector3 VertexMotion::*member,
                   const Vector3& offset) const;

  Backend& backend_;
  std::shared_ptr<const Layout> layout_;
  StateArrays arrays_;
  struct alignas(64) SummaryLine {
    char bytes[64];
  };
  std::vector<SummaryLine> summary_;
};

}  // namespace muslin
