#include "src/body.h"

namespace muslin {
namespace {

constexpr double kLeastSize = 1e-6;

Feature corner(int a) { return {{a, a, a}, 0}; }
Feature edge(int a, int b) { return {{a, b, b}, 0}; }

double checked_size(const char* name, double size) {
  require_range(name, size, kLeastSize, kLargestValue);
  return size;
}

}  // namespace

Shape::Shape(const muslin_shape_def& def) {
  switch (def.type) {
    case MUSLIN_SHAPE_SPHERE:
      radius = checked_size("radius", def.radius);
      points = {checked_vector("center", def.center)};
      corners = {corner(0)};
      break;
    case MUSLIN_SHAPE_CAPSULE:
      radius = checked_size("radius", def.radius);
      points = {checked_vector("a", def.a), checked_vector("b", def.b)};
      corners = {corner(0), corner(1)};
      edges = {edge(0, 1)};
      break;
    case MUSLIN_SHAPE_BOX:
      make_box({checked_vector("center", def.center), checked_orientation("orientation", def.orientation)},
               {checked_size("size", def.size[0]), checked_size("size", def.size[1]),
                checked_size("size", def.size[2])});
      break;
    case MUSLIN_SHAPE_PLANE: {
      const Vector3 point = checked_vector("center", def.center);
      const Vector3 normal = checked_vector("normal", def.normal);
      if (!std::isnormal(normal.squaredNorm())) reject("normal must not be zero");
      const Vector3 along = normal.unitOrthogonal();
      points = {point, point + along, point + normal.normalized().cross(along)};
      is_plane = true;
      break;
    }
    default:
      reject("type ", def.type, " is no shape type");
  }
}

/// Bit k of a corner's number says on which side of axis k it lies.
void Shape::make_box(const Pose& pose, const Vector3& size) {
  for (int i = 0; i < 8; ++i) {
    const Vector3 side((i & 1) - 0.5, (i >> 1 & 1) - 0.5, (i >> 2 & 1) - 0.5);
    points.push_back(pose.to_world(side.cwiseProduct(size)));
    corners.push_back(corner(i));
  }
  for (int axis = 0; axis < 3; ++axis) {
    const int w = 1 << axis;
    const int u = 1 << (axis + 1) % 3;
    const int v = 1 << (axis + 2) % 3;
    for (const int start : {0, u, v, u + v}) edges.push_back(edge(start, start + w));
    // A vertex that starts inside leaves by the faces that are near it.
    const auto depth = static_cast<float>(size.minCoeff() / 2);
    faces.insert(faces.end(), {{{w, w + u, w + u + v}, depth},
                               {{w, w + u + v, w + v}, depth},
                               {{0, u + v, u}, depth},
                               {{0, v, u + v}, depth}});
  }
}

Pose Body::pose_at(double share) const {
  return {pose.position + share * (target.position - pose.position),
          pose.orientation.slerp(share, target.orientation).normalized()};
}

BodyMotion Body::motion(const Vector3& origin) const {
  const bool turns = target.orientation.coeffs() != pose.orientation.coeffs();
  const Eigen::AngleAxisd turn(turns ? target.orientation * pose.orientation.conjugate()
                                     : Quaternion::Identity());
  return {record(pose.position - origin), record(target.position - pose.position),
          record(pose.orientation.vec(), pose.orientation.w()), record(turn.axis(), turn.angle() / 2)};
}

}  // namespace muslin
