// A world's cloths and bodies laid out in a backend's memory, and stepping them there. A world makes a new
// one whenever it has gained a cloth, a body or a shape.
#pragma once

#include <vector>

#include "src/body.h"
#include "src/device_memory.h"
#include "src/model/fans.h"
#include "src/model/features.h"
#include "src/schedule.h"

namespace muslin {

class Simulation {
 public:
  /// `motions` holds the present state of each cloth. Body 0 is the world itself.
  Simulation(Backend& backend, const muslin_world_def& settings, const muslin_environment& environment,
             const std::vector<Cloth>& cloths, const std::vector<std::vector<VertexMotion>>& motions,
             const std::vector<Body>& bodies);

  [[nodiscard]] const Schedule& schedule() const { return schedule_; }
  [[nodiscard]] size_t cloth_count() const { return numbering_.node_of.size(); }
  /// As of the end of the last call to start_step or resume_step.
  [[nodiscard]] const Control& control() const { return control_; }

  void set_pins(const std::vector<Cloth>& cloths);

  /// Runs until the step is done or needs the host; control() says which.
  void start_step(double seconds, int substeps, const muslin_environment& environment,
                  const std::vector<Body>& bodies);
  /// Makes room for the pairs that did not fit, and goes on.
  void resume_step();

  /// Overwrite the entries of the vertices that triangles use.
  void read_positions(size_t cloth, std::vector<VertexMotion>& motions) const;
  void read_velocities(size_t cloth, std::vector<VertexMotion>& motions) const;
  void read_wrenches(std::vector<Body>& bodies) const;

 private:
  void upload_elements(const Fans& fans, const Hinges& hinges, const Materials& materials);
  void upload_nodes(const std::vector<std::vector<VertexMotion>>& motions, const std::vector<Body>& bodies,
                    const std::vector<Float4>& masses, const Vector3& gravity);
  void upload_search(const Features& features);
  void reserve_pairs(int capacity);
  void run();

  Backend& backend_;
  DeviceMemory memory_;
  DeviceMemory pair_memory_;  ///< Replaced when the list of pairs grows.
  Numbering numbering_;
  Vector3 origin_;  ///< Of the kernels' coordinates: near the cloth, where floats are fine.
  std::vector<Pin> body_nodes_;
  Schedule schedule_;
  Job job_{};
  Control control_{};
};

}  // namespace muslin
