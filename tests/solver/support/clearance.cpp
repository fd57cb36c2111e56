#include "tests/solver/support/clearance.h"

#include "tests/generators/proximity.h"

namespace muslin::test {
namespace {

testing::Surface surface_of(const std::vector<Cloth>& cloths, Vector origin = {}) {
  testing::Surface surface;
  for (const Cloth& cloth : cloths) {
    const auto first = static_cast<uint32_t>(surface.positions.size());
    for (const Vector& p : cloth.positions()) {
      surface.positions.emplace_back(p.x - origin.x, p.y - origin.y, p.z - origin.z);
    }
    const Indices& t = cloth.mesh.triangles;
    for (size_t i = 0; i < t.size(); i += 3) {
      surface.triangles.push_back({first + t[i], first + t[i + 1], first + t[i + 2]});
    }
  }
  return surface;
}

}  // namespace

double least_gap(const std::vector<Cloth>& cloths) {
  return testing::least_self_distance(surface_of(cloths), 0.01);
}

double clearance(const Cloth& cloth, const muslin_shape_def& shape, Vector offset) {
  return testing::clearance(surface_of({cloth}, offset), shape);
}

double winding_number(const Cloth& cloth, Vector point) {
  return testing::winding_number(surface_of({cloth}), {point.x, point.y, point.z});
}

}  // namespace muslin::test
