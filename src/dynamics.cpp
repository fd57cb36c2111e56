#include "src/dynamics.h"

#include <Eigen/Cholesky>

#include "kernels/exchange.h"
#include "kernels/physics/rigid_body.h"
#include "src/body.h"

namespace muslin {
namespace {

constexpr double kLeastMass = 1e-6;
constexpr double kStiffest = 1e9;

/// Of the box that stands in for a body without shapes, and the least for any other [m].
constexpr double kSideWithoutShapes = 0.05;
constexpr double kLeastSide = 0.001;

Eigen::Matrix3d box_inertia(const Body& body) {
  Eigen::AlignedBox3d box;
  for (const Shape& shape : body.shapes) {
    if (shape.type != MUSLIN_SHAPE_PLANE) box.extend(shape.bounds());
  }
  const Vector3 sides =
      box.isEmpty() ? Vector3::Constant(kSideWithoutShapes) : Vector3(box.sizes().cwiseMax(kLeastSide));
  const Vector3 squares = sides.cwiseAbs2();
  return ((squares.sum() - squares.array()) * body.dynamics->mass / 12).matrix().asDiagonal();
}

SymmetricRecord symmetric_record(const Eigen::Matrix3d& tensor) {
  return {record(tensor.diagonal()), record({tensor(0, 1), tensor(0, 2), tensor(1, 2)})};
}

}  // namespace

Dynamics::Dynamics(const muslin_body_def& def)
    : mass(def.mass),
      gravity_scale(def.gravity_scale),
      centre(checked_vector("center_of_mass", def.center_of_mass)) {
  require_range("mass, unless it is 0,", mass, kLeastMass, kLargestValue);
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

void Dynamics::set_drive(const muslin_drive& drive) {
  for (int axis = 0; axis < 6; ++axis) {
    require_range("stiffness", drive.stiffness[axis], 0, kStiffest);
    require_range("damping", drive.damping[axis], 0, kStiffest);
    require_range("max_force", drive.max_force[axis], 0, kStiffest);
  }
  for (const ptrdiff_t k : {0, 1}) {
    const Vector3 limit(drive.max_force + 3 * k);
    kept.drive[k] = {record(Vector3(drive.stiffness + 3 * k)), record(Vector3(drive.damping + 3 * k)),
                     record((limit.array() > 0).select(limit, kNoDriveLimit))};
  }
}

void Dynamics::come_to_rest() {
  for (const int k : {0, 1}) kept.impulse[k] = kept.advanced[k] = {};
}

RigidBody rigid_body_of(const Body& body) {
  const Dynamics& dynamics = *body.dynamics;
  Eigen::Matrix3d inertia = dynamics.inertia ? *dynamics.inertia : box_inertia(body);
  const double shortfall = (inertia.inverse() * dynamics.least_inertia).trace();
  if (shortfall > 1) inertia += (1 - 1 / shortfall) * dynamics.least_inertia;
  const double mass = std::max(dynamics.mass, dynamics.least_mass);
  RigidBody rigid = dynamics.kept;
  rigid.mass = static_cast<float>(mass);
  rigid.gravity_scale = static_cast<float>(dynamics.gravity_scale * dynamics.mass / mass);
  rigid.centre = record(dynamics.centre);
  rigid.inertia = symmetric_record(inertia);
  rigid.inverse_inertia = symmetric_record(inertia.inverse());
  return rigid;
}

void place_rigid_body(Body& body, const Vector3& origin) {
  RigidBody& rigid = body.dynamics->kept;
  const Vector3 centre = body.pose.to_world(body.dynamics->centre) - origin;
  rigid.position = record(centre);
  rigid.remainder = record(centre - xyz(rigid.position));
  rigid.orientation = record(body.pose.orientation.vec(), body.pose.orientation.w());
  rigid.velocity = record(body.velocity);
  rigid.spin = record(body.spin);
}

void adopt(Body& body, const RigidBody& moved, const Vector3& origin) {
  const Float4& turn = moved.orientation;
  body.pose.orientation = Quaternion(turn.w, turn.x, turn.y, turn.z).normalized();
  body.pose.position =
      origin + xyz(moved.position) + xyz(moved.remainder) - body.pose.orientation * body.dynamics->centre;
  body.velocity = xyz(moved.velocity);
  body.spin = xyz(moved.spin);
  body.dynamics->kept = moved;
}

void coast(Body& body, const muslin_environment& environment, double seconds, int substeps) {
  const Vector3 origin = body.pose.position;
  Command command{};
  command.substeps = substeps;
  command.substep = static_cast<float>(seconds / substeps);
  command.gravity = record(Vector3(environment.gravity));
  command.air_damping = static_cast<float>(environment.air_damping);
  body.dynamics->come_to_rest();
  body.dynamics->least_mass = 0;
  body.dynamics->least_inertia.setZero();
  place_rigid_body(body, origin);
  RigidBody rigid = rigid_body_of(body);
  rigid.command = scalar::motion_between(record(body.command), record(body.target), origin.data());
  for (int done = 1; done <= substeps; ++done) {
    scalar::plan_rigid_motion(rigid, command, static_cast<float>(done) / static_cast<float>(substeps));
    scalar::commit_rigid_motion(rigid, command.substep);
  }
  adopt(body, rigid, origin);
}

}  // namespace muslin
