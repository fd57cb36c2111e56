#include "tests/tangles/scenes.h"

#include <cmath>

namespace muslin::test {
namespace {

int add_point(TangleScene& scene, const Vector3& p, bool is_cloth) {
  const int index = static_cast<int>(scene.points.size());
  scene.points.push_back(p);
  scene.seam_key.push_back(index);
  scene.thickness.push_back(is_cloth ? kThickness : 0);
  scene.movable.push_back(is_cloth);
  return index;
}

}  // namespace

void add_sheet(TangleScene& scene, int owner, int cells,
               const std::function<Vector3(double, double)>& place) {
  for (int i = 0; i <= cells; ++i) {
    for (int j = 0; j <= cells; ++j) {
      const int last = add_point(scene, place((i - cells / 2.0) * kEdge, (j - cells / 2.0) * kEdge), true);
      if (i == 0 || j == 0) continue;
      const int above = last - cells - 1;
      scene.cloth.push_back({{above - 1, last - 1, last}, owner});
      scene.cloth.push_back({{above - 1, last, above}, owner});
    }
  }
}

void add_level_sheet(TangleScene& scene, int owner, int cells, double z) {
  add_sheet(scene, owner, cells, [z](double u, double v) { return Vector3(u, v, z); });
}

void add_turned_sheet(TangleScene& scene, int owner, int cells,
                      const std::function<double(double, double)>& z) {
  const double c = std::cos(0.37), s = std::sin(0.37);
  add_sheet(scene, owner, cells, [&](double u, double v) {
    return Vector3(c * u - s * v + 0.0013, s * u + c * v + 0.0029, z(u, v));
  });
}

void add_rigid_triangle(TangleScene& scene, int owner, const std::array<Vector3, 3>& corners) {
  const int first = static_cast<int>(scene.points.size());
  for (const Vector3& corner : corners) add_point(scene, corner, false);
  scene.rigid.push_back({{first, first + 1, first + 2}, owner});
}

void add_box(TangleScene& scene, int owner, const Vector3& low, const Vector3& high, bool welded) {
  const auto corner = [&](int k) {
    return Vector3((k & 1 ? high : low).x(), (k & 2 ? high : low).y(), (k & 4 ? high : low).z());
  };
  const int first = static_cast<int>(scene.points.size());
  for (int k = 0; k < 8 && welded; ++k) add_point(scene, corner(k), false);
  for (int axis = 0; axis < 3; ++axis) {
    const int u = 1 << (axis + 1) % 3, v = 1 << (axis + 2) % 3;
    for (const int base : {0, 1 << axis}) {
      for (const int middle : {base + u, base + v}) {
        if (welded) {
          scene.rigid.push_back({{first + base, first + middle, first + base + u + v}, owner});
        } else {
          add_rigid_triangle(scene, owner, {corner(base), corner(middle), corner(base + u + v)});
        }
      }
    }
  }
}

double hill(double u, double v, double width) { return std::exp(-(u * u + v * v) / (width * width)); }

}  // namespace muslin::test
