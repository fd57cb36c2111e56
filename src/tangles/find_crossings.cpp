#include "src/tangles/faults.h"
#include "src/tangles/tangles.h"

namespace muslin {

Crossings find_crossings(const TangleScene& scene) {
  Crossings crossings;
  for (const tangles::Fault& fault : tangles::find_faults(tangles::SceneIndex(scene))) {
    const bool of_cloth = fault.kind == tangles::Fault::Kind::kClothThroughCloth;
    (of_cloth ? crossings.of_cloth : crossings.with_bodies).push_back(fault.crossing);
  }
  return crossings;
}

}  // namespace muslin
