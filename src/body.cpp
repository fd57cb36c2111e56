#include "src/body.h"

namespace muslin {
namespace {

Eigen::AngleAxisd turn_between(const Pose& from, const Pose& to) {
  const bool turns = to.orientation.coeffs() != from.orientation.coeffs();
  return Eigen::AngleAxisd(turns ? to.orientation * from.orientation.conjugate() : Quaternion::Identity());
}

}  // namespace

Body::Body(muslin_body_id body_id, const muslin_body_def& def)
    : id(body_id), pose(checked_pose(def.pose)), command(pose), target(pose), friction(def.friction) {
  require_range("friction", friction, 0, kMostFriction);
  if (def.mass == 0) return;
  dynamics.emplace(def);
  velocity = checked_vector("velocity", def.velocity);
  spin = checked_vector("angular_velocity", def.angular_velocity);
}

void Body::advance(double seconds, double share) {
  if (share == 0) return;
  if (!dynamics) {
    const Eigen::AngleAxisd turn = turn_between(command, target);
    velocity = (target.position - command.position) / seconds;
    spin = turn.axis() * (turn.angle() / seconds);
  }
  command = share == 1 ? target
                       : Pose{command.position + share * (target.position - command.position),
                              command.orientation.slerp(share, target.orientation).normalized()};
  if (!dynamics) pose = command;
  for (Shape& shape : shapes) {
    for (size_t k = 0; k < shape.target_points.size(); ++k) {
      shape.points[k] = (1 - share) * shape.points[k] + share * shape.target_points[k];
    }
    if (share == 1) shape.target_points.clear();
  }
}

void Body::teleport(const Pose& place) {
  pose = command = target = place;
  velocity = spin = Vector3::Zero();
  if (dynamics) dynamics->come_to_rest();
  teleported = true;
}

}  // namespace muslin
