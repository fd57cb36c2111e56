// The constant half of a Job: a scene's topology, fabrics and trees in a backend's memory. Copies of a world
// share one.
#pragma once

#include <map>

#include "src/device_memory.h"
#include "src/model/features.h"
#include "src/solver_memory.h"

namespace muslin {

class Layout {
 public:
  Layout(ConstantPool& pool, const Scene& scene, const SolverMemory& memory);

  Schedule schedule;
  Numbering numbering;
  Vector3 origin;
  double epoch;
  std::array<uint64_t, kSpringKindCount> spring_counts{};
  std::vector<Owner> owners;
  std::vector<int> owner_of;  ///< For each vertex.
  struct PlacedShape {
    int first_node;
    Vector3 shift;
  };
  std::map<muslin_shape_id, PlacedShape> shapes;
  std::vector<int> node_of;  ///< For each of SolverMemory::nodes, or Numbering::kUnused.
  Job job{};                 ///< With nothing that a step writes.

  // What it was made from.
  std::vector<Float4> start;  ///< For each node.
  std::vector<Vector3> shifts;
  std::vector<float> stitch_times;

 private:
  template <class T>
  T* share(const std::vector<T>& values) {
    return reinterpret_cast<T*>(
        arrays_.emplace_back(pool_.share(values.data(), values.size() * sizeof(T))).get());
  }

  void number_nodes(const Scene& scene);
  void write_elements(const Scene& scene);
  void write_springs(const Scene& scene);
  void write_system(const Scene& scene, const Rows<FanRow>& fans);
  void write_search(const Features& features);
  void write_holders(const Scene& scene);

  ConstantPool& pool_;
  std::vector<std::shared_ptr<char>> arrays_;
};

}  // namespace muslin
