// Steps a scene that is laid out on a backend, and reads the results. A world makes a new simulation
// whenever it gains or loses a cloth, a body, a shape or a gripper.
#pragma once

#include <optional>

#include "src/layout.h"

namespace muslin {

class Simulation {
 public:
  Simulation(Backend& backend, const Scene& scene, const Schedule& schedule)
      : backend_(backend), schedule_(schedule), layout_(backend, scene, schedule) {}

  [[nodiscard]] const Schedule& schedule() const { return schedule_; }
  /// Of the kernels' coordinates.
  [[nodiscard]] const Vector3& origin() const { return layout_.origin; }
  /// As of the end of the last call to start_step or resume_step.
  [[nodiscard]] const Control& control() const { return control_; }

  void update_anchors(const Scene& scene) { layout_.write_anchors(scene); }

  /// Runs until the step is done or needs the host; control() says which.
  void start_step(double seconds, int substeps, const Scene& scene);
  /// Makes room for the pairs that did not fit, and goes on.
  void resume_step();

  /// These update Cloth::motion, unless the cloth is newer than the simulation.
  void read_positions(Cloth& cloth) const;
  void read_velocities(Cloth& cloth) const;

  /// See Shape::lags. `pose` is its body's.
  [[nodiscard]] std::vector<Vector3> read_lags(const Shape& shape, const Pose& pose) const;
  /// Updates the poses and velocities of bodies with mass.
  void read_bodies(std::vector<Body>& bodies) const { layout_.holders->read_bodies(bodies, layout_.origin); }
  [[nodiscard]] std::vector<Grip> read_grips() const { return layout_.holders->read_grips(); }
  void read_wrenches(std::vector<Body>& bodies) const;
  [[nodiscard]] std::vector<muslin_contact> read_contacts() const;
  /// Where this happened in the last step, if it did.
  [[nodiscard]] std::optional<Vector3> place_of(Trouble trouble) const;

 private:
  void read_motion(Cloth& cloth, const Float4* records, Vector3 VertexMotion::*member,
                   const Vector3& offset) const;
  void run();

  Backend& backend_;
  Schedule schedule_;
  Layout layout_;
  Control control_{};
  double time_ = 0;
};

}  // namespace muslin
