#include "src/body.h"

namespace muslin {

BodyMotion Body::motion(const Vector3& origin) const {
  const bool turns = target.orientation.coeffs() != pose.orientation.coeffs();
  const Eigen::AngleAxisd turn(turns ? target.orientation * pose.orientation.conjugate()
                                     : Quaternion::Identity());
  return {record(pose.position - origin), record(target.position - pose.position),
          record(pose.orientation.vec(), pose.orientation.w()), record(turn.axis(), turn.angle() / 2)};
}

void Body::advance(double share) {
  if (share == 0) return;
  pose = share == 1 ? target
                    : Pose{pose.position + share * (target.position - pose.position),
                           pose.orientation.slerp(share, target.orientation).normalized()};
  for (Shape& shape : shapes) {
    for (size_t k = 0; k < shape.target_points.size(); ++k) {
      shape.points[k] = (1 - share) * shape.points[k] + share * shape.target_points[k];
    }
    if (share == 1) shape.target_points.clear();
  }
}

}  // namespace muslin
