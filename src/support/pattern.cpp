#include "src/support/pattern.h"

#include <algorithm>

#include "src/support/units.h"

namespace muslin {
namespace {

// A draped garment is stretched here and there, by 15% in simulated ones, but hardly at all on the whole.
constexpr double kMedianTolerance = 0.05;
constexpr double kSpreadTolerance = 0.25;
constexpr double kOutlierFraction = 0.05;  // at each end

}  // namespace

std::optional<TextureScale> measure_texture_scale(const Mesh& mesh) {
  std::vector<double> scales;
  for (size_t t = 0; t < mesh.uv.size(); ++t) {
    const std::array<Vector3, 3> corners = mesh.corners(mesh.triangles[t]);
    for (size_t from = 0; from < 3; ++from) {
      const size_t to = (from + 1) % 3;
      const double flat = (mesh.uv[t][to] - mesh.uv[t][from]).norm();
      scales.push_back(flat > 0 ? (corners[to] - corners[from]).norm() / flat : kInfinity);
    }
  }
  if (scales.empty()) return std::nullopt;
  std::ranges::sort(scales);
  const double median = scales[scales.size() / 2];
  if (std::isinf(median)) return std::nullopt;
  const auto outliers = static_cast<size_t>(kOutlierFraction * static_cast<double>(scales.size()));
  const auto has_no_area = [](const std::array<Vector3, 3>& corners) { return is_collapsed(corners); };
  return TextureScale{median, scales[outliers] / median, scales[scales.size() - 1 - outliers] / median,
                      static_cast<size_t>(std::ranges::count_if(mesh.uv, has_no_area))};
}

bool TextureScale::is_even() const {
  return collapsed == 0 && low >= 1 - kSpreadTolerance && high <= 1 + kSpreadTolerance;
}

std::optional<double> recognise_pattern(const Mesh& mesh, double file_unit) {
  const std::optional<TextureScale> scale = measure_texture_scale(mesh);
  if (!scale || !scale->is_even()) return std::nullopt;
  const auto fits = [&](double unit) { return std::abs(scale->median / unit - 1) <= kMedianTolerance; };
  if (fits(file_unit)) return file_unit;
  for (const LengthUnit& unit : kLengthUnits) {
    // A 0-to-1 atlas on a swatch 10 cm wide is far likelier than a pattern drawn in decimetres.
    if (unit.symbol != "dm" && fits(unit.metres)) return unit.metres;
  }
  return std::nullopt;
}

}  // namespace muslin
