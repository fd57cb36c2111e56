// Rays and distances against a mesh, by visiting every triangle.
#pragma once

#include <optional>

#include "src/geometry/mesh.h"

namespace muslin::tools {

using Corners = std::array<Vector3, 3>;

/// How far along the ray, in lengths of `direction`, it meets the triangle.
std::optional<double> ray_hit(const Vector3& origin, const Vector3& direction, const Corners& triangle);
std::optional<double> first_hit(const Vector3& origin, const Vector3& direction, const Mesh& mesh);

/// The triangle may have no area.
double distance(const Vector3& point, const Corners& triangle);

}  // namespace muslin::tools
