// All that the kernels carry from one step to the next, in terms that do not depend on how they lay it out. A
// simulation is made from a scene and this, and can give it back.
#pragma once

#include "src/schedule.h"

namespace muslin {

/// See the arrays of the same names in State. Masses are left out.
struct NodeMemory {
  Float4 position, remainder, velocity, acceleration, aim, searched_at, travel;
  Float4 start;  ///< Where it was when the trees were ordered.
  Float4 move;   ///< Only counts in a step that is under way.
  Float4 rested_at;
  uint32_t pressed;
};

/// A feature, by its set, the id of its cloth or shape, and Feature::index.
struct FeatureName {
  FeatureSet set;
  uint32_t owner;
  int index;
};

struct PairMemory {
  FeatureName query, target;
  Float4 force;  ///< PairBlock::memory, which acts on the pair's first side.
  float sticks, stop;
};

struct SolverMemory {
  Schedule schedule;
  Vector3 origin = Vector3::Zero();  ///< Of the kernels' coordinates: near the cloth, where floats are fine.
  double clock = 0;                  ///< As in Control.
  double epoch = 0;                  ///< The world's time when that clock was 0 [s].
  /// The vertices of one cloth after another, then the points of one shape after another.
  std::vector<NodeMemory> nodes;
  std::vector<Vector3> shifts;      ///< For each shape: added to its points.
  std::vector<float> stitch_times;  ///< See Materials.

  /// Those whose features are gone are passed over.
  std::vector<PairMemory> pairs;
  bool list_valid = false;  ///< These four are as in Progress.
  float horizon = 0, age = 0, leeway_share = 1;

  float calm = 0;  ///< As in Progress.
  /// What a world that sleeps goes on reporting: State::loads and then each gripper's, and Control::pin_lag.
  std::vector<std::array<long long, 6>> loads;
  float pin_lag = 0;
};

/// For a scene that has changed: cloths start from Cloth::motion, and only the pairs' friction lasts. It also
/// places the bodies with mass.
SolverMemory start_afresh(Scene& scene, const Schedule& schedule, std::vector<PairMemory> pairs);

}  // namespace muslin
