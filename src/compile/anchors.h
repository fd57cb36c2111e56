// The arrays of State that are written from the scene: what holds each node, and the wind that the caller
// gave.
#pragma once

#include <map>

#include "kernels/data/state.h"
#include "src/compile/owners.h"

namespace muslin {

/// For each shape: what is added to its points. A plane's slide to near the cloth, where rounding tilts it
/// least.
using ShapeShifts = std::map<muslin_shape_id, Vector3>;

struct AnchorArrays {
  /// `origin` is that of the kernels' coordinates.
  AnchorArrays(const Scene& scene, const Numbering& numbering, const OwnerArrays& owners,
               const Vector3& origin, const ShapeShifts& shifts);

  std::vector<Anchor> anchors;
  std::vector<Float3> kinematic_target;
  std::vector<Float3> anchor_travel;  ///< Empty unless a shape deforms.
  std::vector<float> mobility;
  std::vector<BodyBounds> bounds;
  std::vector<int> grip_of;  ///< Empty without grippers, like the next three.
  std::vector<uint32_t> spared;
  std::vector<float> pad_room;
  std::vector<PadBox> pad_boxes;

 private:
  void add_grasps(const Scene& scene, const Numbering& numbering, const Vector3& origin);
};

/// The other way: gives the scene's grippers the pins and the spared vertices that these arrays have.
void adopt_grasps(Scene& scene, const Numbering& numbering, const Vector3& origin,
                  const std::vector<Anchor>& anchors, const std::vector<int>& grip_of,
                  const std::vector<uint32_t>& spared);

/// Empty if the caller has given none.
std::vector<GivenWind<float>> given_wind(const Scene& scene, const Numbering& numbering);

}  // namespace muslin
