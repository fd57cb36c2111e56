// Crossings, by the primitives that make them.
#pragma once

#include <vector>

#include "src/tangles/solids.h"

namespace muslin::tangles {

/// The BVHs and solids of a scene, which must outlive them.
struct SceneIndex {
  explicit SceneIndex(const TangleScene& indexed)
      : scene(indexed),
        cloth(mesh_of(indexed, indexed.cloth), indexed.cloth),
        rigid(mesh_of(indexed, indexed.rigid), indexed.rigid),
        solids(indexed, rigid) {}
  SceneIndex(const SceneIndex&) = delete;
  SceneIndex& operator=(const SceneIndex&) = delete;

  const TangleScene& scene;
  Surface cloth, rigid;
  Solids solids;
};

struct Fault {
  enum class Kind {
    kClothThroughCloth,  ///< Side `part` of `triangle` pierces cloth triangle `other`.
    kClothThroughRigid,  ///< Side `part` of `triangle` pierces rigid triangle `other`.
    kRigidThroughCloth,  ///< Side `part` of rigid triangle `other` pierces `triangle`.
    kInRound,            ///< `triangle` reaches into Round `other`.
    kInHalfSpace,        ///< Corner `part` of `triangle` is behind HalfSpace `other`.
    kInSolid,            ///< Corner `part` of `triangle` is inside solid `other`.
    kOnBody,             ///< Corner `part` of `triangle` touches a body. Only `untangle` looks for these.
  };
  Kind kind;
  int triangle;  ///< Of the cloth.
  int part;
  int other;
  Crossing crossing;
};

/// The cloth points whose positions make the fault.
std::vector<int> points_of(const TangleScene& scene, const Fault& fault);

/// Whether an edge and a triangle of cloth have a vertex in common, stitches included.
bool adjacent(const TangleScene& scene, const Edge& edge, const Face& triangle);

// Each of these appends to `faults`. A triangle tests only the edges that it leads; see Surface::leads.
void add_cloth_faults(const SceneIndex& index, int t, int u, std::vector<Fault>& faults);
void add_body_faults(const SceneIndex& index, int t, std::vector<Fault>& faults);
void add_corner_faults(const SceneIndex& index, int t, int corner, std::vector<Fault>& faults);

/// All the crossings of the scene.
std::vector<Fault> find_faults(const SceneIndex& index);

Crossings crossings_of(const std::vector<Fault>& faults);

}  // namespace muslin::tangles
