#include "src/io/meshes/unit_hint.h"

#include <algorithm>
#include <array>

#include "src/support/text.h"
#include "src/support/units.h"

namespace muslin::io {
namespace {

/// Longest sides [m].
struct UsualSizes {
  double min, usual, max;
  /// For each of kLengthUnits, how many times rarer it is in such files than the commonest.
  std::array<double, kLengthUnits.size()> rarity;
};

// Garment tools write centimetres and millimetres, and CAD programs millimetres.
constexpr UsualSizes kClothSizes{0.02, 0.8, 4, {1, 2.5, 1, 1, 3}};
constexpr UsualSizes kBodySizes{0.002, 0.2, 10, {1, 8, 3, 1, 4}};
/// If the user chose the unit, the range of usual sizes is this many times wider.
constexpr double kChosenUnitMargin = 20;
/// A second unit is named if it is no more than this many times less likely.
constexpr double kNearlyAsLikely = 2.5;

}  // namespace

std::optional<std::string> unit_warning(double extent, double unit, bool is_chosen, MeshUse use) {
  const UsualSizes& sizes = use == MeshUse::kCloth ? kClothSizes : kBodySizes;
  const double margin = is_chosen ? kChosenUnitMargin : 1;
  const double across = extent * unit;
  if (across >= sizes.min / margin && across <= sizes.max * margin) return std::nullopt;

  std::vector<std::pair<double, size_t>> candidates;
  for (size_t k = 0; k < kLengthUnits.size(); ++k) {
    const double size = extent * kLengthUnits[k].metres;
    if (size < sizes.min || size > sizes.max) continue;
    candidates.emplace_back(sizes.rarity[k] * std::max(size / sizes.usual, sizes.usual / size), k);
  }
  std::ranges::sort(candidates);
  const std::string start = concat("the mesh is ", rounded(across), " m across");
  if (candidates.empty())
    return start + R"(, and no usual unit mends that; "unit" also takes a number of metres)";
  const auto option = [&](size_t rank) {
    const LengthUnit& likely = kLengthUnits[candidates[rank].second];
    return concat('"', likely.symbol, "\", which makes it ", rounded(extent * likely.metres), " m");
  };
  const bool has_rival =
      candidates.size() > 1 && candidates[1].first <= kNearlyAsLikely * candidates[0].first;
  return concat(start, "; its \"unit\" is likely ", option(0), has_rival ? ", or else " + option(1) : "");
}

}  // namespace muslin::io
