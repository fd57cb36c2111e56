#include "src/scene/dynamics.h"

#include <Eigen/Cholesky>

namespace muslin {
namespace {

constexpr double kMinMass = 1e-6;
constexpr double kStiffest = 1e9;
}  // namespace

Dynamics::Dynamics(const muslin_body_def& def)
    : mass(def.mass),
      gravity_scale(def.gravity_scale),
      centre(checked_vector("center_of_mass", def.center_of_mass)) {
  require_range("mass, unless it is 0,", mass, kMinMass, kLargestValue);
  require_range("gravity_scale", gravity_scale, -kLargestValue, kLargestValue);
  for (const double entry : def.inertia) require_range("inertia", entry, -kLargestValue, kLargestValue);
  const auto& [xx, yy, zz, xy, xz, yz] = def.inertia;
  const Eigen::Matrix3d tensor{{xx, xy, xz}, {xy, yy, yz}, {xz, yz, zz}};
  if (tensor.isZero(0)) return;
  // The margin keeps its inverse meaningful in float.
  const double least = std::max(1e-6 * tensor.trace(), 1e-15);
  if ((tensor - least * Eigen::Matrix3d::Identity()).llt().info() != Eigen::Success)
    reject("inertia must be positive definite, with no moment under a millionth of their sum");
  inertia = tensor;
}

void Dynamics::set_drive(const muslin_drive& given) {
  for (int axis = 0; axis < 6; ++axis) {
    require_range("stiffness", given.stiffness[axis], 0, kStiffest);
    require_range("damping", given.damping[axis], 0, kStiffest);
    require_range("max_force", given.max_force[axis], 0, kStiffest);
  }
  for (const ptrdiff_t k : {0, 1}) {
    const Vector3 limit(given.max_force + 3 * k);
    drive[k] = {Vector3(given.stiffness + 3 * k).cast<float>(), Vector3(given.damping + 3 * k).cast<float>(),
                (limit.array() > 0).select(limit.cast<float>(), Drive::kNoLimit)};
  }
}

}  // namespace muslin
