#include "tools/scene/pattern.h"

#include <algorithm>

#include "tools/common/units.h"

namespace muslin::tools {
namespace {

// A draped garment is stretched here and there, by 15% in simulated ones, but hardly at all on the whole.
constexpr double kMedianTolerance = 0.05;
constexpr double kSpreadTolerance = 0.25;
constexpr double kOutlierShare = 0.05;  // at each end

}  // namespace

std::optional<double> recognise_pattern(const Mesh& mesh, double file_unit) {
  const auto has_no_area = [](const std::array<Vec3, 3>& corners) { return is_collapsed(corners); };
  if (mesh.uv.empty() || std::ranges::any_of(mesh.uv, has_no_area)) return std::nullopt;

  std::vector<double> scales;  // metres per texture unit, along each side of each triangle
  for (size_t t = 0; t < mesh.triangles.size(); ++t) {
    const std::array<Vec3, 3> corners = mesh.corners(mesh.triangles[t]);
    for (size_t from = 0; from < 3; ++from) {
      const size_t to = (from + 1) % 3;
      scales.push_back(norm(corners[to] - corners[from]) / norm(mesh.uv[t][to] - mesh.uv[t][from]));
    }
  }
  std::ranges::sort(scales);
  const double median = scales[scales.size() / 2];
  const auto outliers = static_cast<size_t>(kOutlierShare * static_cast<double>(scales.size()));
  if (scales[outliers] < median * (1 - kSpreadTolerance) ||
      scales[scales.size() - 1 - outliers] > median * (1 + kSpreadTolerance)) {
    return std::nullopt;
  }

  const auto fits = [&](double unit) { return std::abs(median / unit - 1) <= kMedianTolerance; };
  if (fits(file_unit)) return file_unit;
  for (const LengthUnit& unit : kLengthUnits) {
    // A 0-to-1 atlas on a swatch 10 cm wide is far likelier than a pattern drawn in decimetres.
    if (unit.symbol != "dm" && fits(unit.metres)) return unit.metres;
  }
  return std::nullopt;
}

}  // namespace muslin::tools
