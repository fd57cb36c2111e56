#include "tools/surfaces/quilt.h"

#include <numbers>
#include <unordered_map>

#include "src/geometry/bvh.h"
#include "src/support/diagnostics.h"
#include "tools/surfaces/marching_cubes.h"

namespace muslin::tools {
namespace {

/// The fraction of the full thickness that is left along a line of stitches.
constexpr double kStitchFraction = 0.3;

/// 0 at whole numbers, and a rounded 1 half way between them.
double puff(double position) {
  constexpr double kGroove = 0.3;
  const double sine = std::sin(std::numbers::pi * position);
  return (1 + kGroove) * sine * sine / (sine * sine + kGroove);
}

/// Cells as wide as the thinnest part would leave holes in it. These also keep a thin boundary smooth.
double cell_for(const Quilt& quilt) {
  if (quilt.stitching == Quilt::Stitching::kNone) return quilt.thickness / 3;
  return std::min(0.55 * kStitchFraction * quilt.thickness, quilt.spacing / 12);
}

/// The distance from a sheet, sampled on a grid near it. The grid is fixed in the world, so that cloth at
/// rest keeps its surface from frame to frame.
class DistanceField {
 public:
  struct Sample {
    MeshPoint closest{{Vector3::Zero(), Vector3::Zero()}, 0};
    Vector3 uv = Vector3::Zero();
    double distance = 0;
    double radius = 0;
  };

  DistanceField(const Mesh& sheet, const Quilt& quilt, double cell)
      : sheet_(sheet), bvh_(sheet), quilt_(quilt), cell_(cell) {
    const Bounds box = sheet.bounds();
    const double margin = quilt.thickness + 4 * cell;
    if (!(box.sizes().norm() + 2 * margin < cell * static_cast<double>(kGridSize)))
      throw InputError("the cloth is spread too far for a quilt of ", quilt.thickness, " m");
    origin_ = round_to_cells(grown(box, margin).min()) * cell;
    for (uint32_t t = 0; t < sheet.triangles.size(); ++t) {
      const Vector3 seed = round_to_cells(sheet.positions[sheet.triangles[t][0]] - origin_);
      flood(seed.cast<GridPoint>().dot(Eigen::Vector3<GridPoint>(kGridSteps.data())), t);
    }
  }

  /// Their neighbours have samples too.
  [[nodiscard]] const std::vector<GridPoint>& inside() const { return inside_; }
  [[nodiscard]] const Sample& at(GridPoint point) const { return samples_.at(point); }

  [[nodiscard]] Vector3 position(GridPoint point) const {
    const auto along = [&](int axis) { return static_cast<double>((point >> axis * kGridBits) % kGridSize); };
    return origin_ + Vector3{along(0), along(1), along(2)} * cell_;
  }

 private:
  [[nodiscard]] Vector3 round_to_cells(const Vector3& p) const { return (p / cell_).array().round(); }

  void flood(GridPoint seed, uint32_t triangle) {
    std::vector<std::pair<GridPoint, uint32_t>> frontier{{seed, triangle}};
    while (!frontier.empty()) {
      const auto [point, guess] = frontier.back();
      frontier.pop_back();
      const auto [entry, is_new] = samples_.try_emplace(point);
      if (!is_new) continue;
      Sample& sample = entry->second;
      sample.closest = closest_point(position(point), sheet_, bvh_, guess);
      if (!sheet_.uv.empty()) sample.uv = blend(sheet_.uv[sample.closest.triangle], sample.closest.weights);
      sample.distance = sample.closest.offset.norm();
      sample.radius = quilt_.thickness_at(sample.uv) / 2;
      if (sample.distance < sample.radius) inside_.push_back(point);
      if (sample.distance >= std::max(sample.radius, cell_)) continue;
      for (const GridPoint step : kGridSteps) {
        frontier.emplace_back(point + step, sample.closest.triangle);
        frontier.emplace_back(point - step, sample.closest.triangle);
      }
    }
  }

  const Mesh& sheet_;
  Bvh bvh_;
  Quilt quilt_;
  double cell_;
  Vector3 origin_ = Vector3::Zero();
  std::unordered_map<GridPoint, Sample> samples_;
  std::vector<GridPoint> inside_;
};

/// How far along from `inner` to `outer` the surface lies. It keeps off the ends, or triangles would vanish.
double find_crossing(const DistanceField::Sample& inner, const DistanceField::Sample& outer,
                     const Vector3& step) {
  // Distance has a kink at the sheet, so a point behind it counts as negative.
  const bool is_behind = inner.closest.offset.dot(outer.closest.offset) < 0 &&
                         outer.closest.offset.dot(step) < 0 &&
                         inner.distance + outer.distance < 1.01 * step.norm();
  const double depth = inner.radius + (is_behind ? inner.distance : -inner.distance);
  return std::clamp(depth / (depth + outer.distance - outer.radius), 0.01, 0.99);
}

/// The triangles of marching cubes are too uneven for their own normals to shade smoothly.
std::vector<Vector3> even_normals(const Mesh& mesh) {
  const std::vector<Vector3> rough = vertex_normals(mesh);
  std::vector<Vector3> normals(rough.size(), Vector3::Zero());
  for (const auto& [a, b, c] : mesh.triangles) {
    for (const uint32_t vertex : {a, b, c}) normals[vertex] += rough[a] + rough[b] + rough[c];
  }
  for (Vector3& normal : normals) normal = direction_of(normal);
  return normals;
}

void require_possible(const Mesh& sheet, const Quilt& quilt) {
  if (quilt.stitching != Quilt::Stitching::kNone && sheet.uv.empty())
    throw InputError("stitches follow the cutting pattern, and this cloth has none; leave them out");
  double total = 0;
  for (const Triangle& triangle : sheet.triangles) total += area(sheet.corners(triangle));
  // Two sides, of about three triangles in each cell. The boundary counts when the quilt is thick.
  const double side = std::sqrt(total) + 2 * quilt.thickness;
  if (const double count = 6 * std::pow(side / cell_for(quilt), 2); !(count < kMaxTriangles)) {
    throw InputError("this quilt would take about ", rounded(count / 1e6, 2), " million triangles, and ",
                     kMaxTriangles / 1e6, " million is the limit; make it thicker",
                     quilt.stitching == Quilt::Stitching::kNone ? "" : ", or its stitches further apart");
  }
}

}  // namespace

double Quilt::thickness_at(Vector3 uv) const {
  if (stitching == Stitching::kNone) return thickness;
  if (stitching == Stitching::kDiamonds)
    uv = Vector3{uv.x() + uv.y(), uv.x() - uv.y(), 0} * (1 / std::numbers::sqrt2);
  const double along = stitching == Stitching::kChannels ? 1 : puff(uv.y() / spacing);
  return thickness * std::lerp(kStitchFraction, 1, puff(uv.x() / spacing) * along);
}

Skin pad(const Skin& sheet, const Quilt& quilt) {
  require_possible(sheet.mesh, quilt);
  const double cell = cell_for(quilt);
  const DistanceField field(sheet.mesh, quilt, cell);
  Isosurface surface = march_cubes(field.inside());

  // Pattern coordinates this far apart lie on different panels or layers, with nothing between them.
  const auto are_apart = [&](const Vector3& a, const Vector3& b) {
    return (a - b).norm() > 2 * quilt.thickness;
  };
  Skin skin;
  std::vector<Vector3> uv;
  for (auto [from, to] : surface.edges) {
    if (field.at(from).distance >= field.at(from).radius) std::swap(from, to);
    const DistanceField::Sample &inner = field.at(from), &outer = field.at(to);
    const Vector3 step = field.position(to) - field.position(from);
    const double fraction = find_crossing(inner, outer, step);
    skin.mesh.positions.emplace_back(field.position(from) + step * fraction);
    uv.push_back(are_apart(inner.uv, outer.uv) ? inner.uv : inner.uv + (outer.uv - inner.uv) * fraction);
    if (sheet.values.empty()) continue;
    const auto [a, b, c] = sheet.mesh.triangles[inner.closest.triangle];
    skin.values.push_back(
        blend<double>({sheet.values[a], sheet.values[b], sheet.values[c]}, inner.closest.weights));
  }
  skin.mesh.triangles = std::move(surface.triangles);
  skin.normals = even_normals(skin.mesh);
  if (sheet.mesh.uv.empty()) return skin;
  for (const auto& [a, b, c] : skin.mesh.triangles) {
    skin.mesh.uv.push_back(
        {uv[a], are_apart(uv[a], uv[b]) ? uv[a] : uv[b], are_apart(uv[a], uv[c]) ? uv[a] : uv[c]});
  }
  return skin;
}

}  // namespace muslin::tools
