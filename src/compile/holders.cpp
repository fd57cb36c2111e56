#include "src/compile/holders.h"

#include "src/compile/records.h"

namespace muslin {
namespace {

static_assert(Drive::kNoLimit == kNoDriveLimit);

/// Of the cube that stands in for a body without shapes [m].
constexpr double kSideWithoutShapes = 0.05;
/// No moment is less than this fraction of their sum, which keeps the inverse meaningful in float.
constexpr double kMinMoment = 1e-6;

Eigen::Matrix3d inertia_of_shapes(const Body& body) {
  Moments moments;
  for (const Shape& shape : body.shapes) moments += shape.moments();
  const Eigen::Matrix3d identity = Eigen::Matrix3d::Identity();
  if (!(moments.volume > 0))
    return body.dynamics->mass * kSideWithoutShapes * kSideWithoutShapes / 6 * identity;
  const Eigen::Matrix3d inertia = body.dynamics->mass * moments.inertia_per_mass();
  return inertia + kMinMoment * inertia.trace() * identity;
}

Sym3<float> symmetric(const Eigen::Matrix3d& tensor) {
  return {narrow(tensor.diagonal()), narrow({tensor(0, 1), tensor(0, 2), tensor(1, 2)})};
}

Vec3<float> vec3(const Eigen::Vector3f& v) { return {v.x(), v.y(), v.z()}; }

}  // namespace

void place_rigid_body(RigidState& state, const Body& body, const Vector3& origin) {
  const Vector3 centre = body.pose.to_world(body.dynamics->centre) - origin;
  state.position = narrow(centre);
  state.remainder = narrow(centre - widen(state.position));
  state.orientation = {narrow(body.pose.orientation.vec()), static_cast<float>(body.pose.orientation.w())};
  state.velocity = narrow(body.velocity);
  state.trend = {};
  state.knows_trend = 0;
  state.angular_velocity = narrow(body.angular_velocity);
}

RigidBody rigid_body_of(const Body& body, const RigidState& state) {
  const Dynamics& dynamics = *body.dynamics;
  Eigen::Matrix3d inertia = dynamics.inertia ? *dynamics.inertia : inertia_of_shapes(body);
  const double shortfall = (inertia.inverse() * dynamics.least_inertia).trace();
  if (shortfall > 1) inertia += (1 - 1 / shortfall) * dynamics.least_inertia;
  const double mass = std::max(dynamics.mass, dynamics.least_mass);
  RigidBody rigid{};
  static_cast<RigidState&>(rigid) = state;
  rigid.mass = static_cast<float>(mass);
  rigid.gravity_scale = static_cast<float>(dynamics.gravity_scale * dynamics.mass / mass);
  rigid.centre = narrow(dynamics.centre);
  rigid.inertia = symmetric(inertia);
  rigid.inverse_inertia = symmetric(inertia.inverse());
  for (const int k : {0, 1}) {
    const Drive& drive = dynamics.drive[k];
    rigid.drive[k] = {vec3(drive.stiffness), vec3(drive.damping), vec3(drive.limit)};
  }
  return rigid;
}

void adopt(Body& body, const RigidState& state, const Vector3& origin) {
  const auto& [axis, w] = state.orientation;
  body.pose.orientation = Quaternion(w, axis.x, axis.y, axis.z).normalized();
  body.pose.position =
      origin + widen(state.position) + widen(state.remainder) - body.pose.orientation * body.dynamics->centre;
  body.velocity = widen(state.velocity);
  body.angular_velocity = widen(state.angular_velocity);
}

void write_grips(const Scene& scene, const Vector3& origin, Grip* grips) {
  Grip* next = grips;
  for (const Gripper& gripper : scene.grippers) {
    const auto body = static_cast<int>(scene.holder_index(gripper.def.body));
    const Hold first = gripper.first_hold();
    const Vector3 point(gripper.def.point);
    const GripDesign design = {body,
                               narrow(body == 0 ? point - origin : point),
                               static_cast<float>(gripper.def.radius),
                               first.stiffness,
                               first.max_force,
                               0,
                               0};
    const Hold hold = gripper.holds() ? gripper.hold : Hold{};
    const GripEnd open = gripper.state == MUSLIN_GRIPPER_SLIPPED ? GripEnd::kSlipped : GripEnd::kOpened;
    *next++ = {design,    hold.stiffness,      hold.max_force,  hold.interval,
               hold.wait, hold.intervals_left, vec3(hold.pull), gripper.holds() ? GripEnd::kHolds : open};
  }
  scene.for_each_pad([&](const Gripper& gripper, uint32_t bit) {
    GripDesign& design = grips[scene.gripper_index(gripper.id)].design;
    design.pad_bit = bit;
    for (int body = 0; body < std::ssize(scene.bodies); ++body) {
      const Body& one = scene.bodies[body];
      if (one.id == gripper.def.pad || std::ranges::count(one.shapes, gripper.def.pad, &Shape::id) > 0)
        design.pad_body = body;
    }
  });
}

bool adopt(Gripper& gripper, const Grip& grip) {
  const bool held = gripper.holds();
  if (grip.end != GripEnd::kHolds) {
    gripper.state = grip.end == GripEnd::kSlipped ? MUSLIN_GRIPPER_SLIPPED : MUSLIN_GRIPPER_OPEN;
    gripper.hold = {};
    return held;
  }
  gripper.state = grip.intervals_left > 0 ? MUSLIN_GRIPPER_SOFTENING : MUSLIN_GRIPPER_CLOSED;
  gripper.hold = {grip.stiffness, grip.max_force,      grip.interval,
                  grip.wait,      grip.intervals_left, {grip.pull.x, grip.pull.y, grip.pull.z}};
  return false;
}

}  // namespace muslin
