#include "tools/garment/garment.h"

#include <numbers>
#include <utility>

#include "tools/scene/pattern.h"

namespace muslin::tools {
namespace {

/// Half the width of an adult's trunk in a garment [m].
constexpr double kAdultChest = 0.16;
/// A stray unit is a factor of 2.5 or more away, so sizes within this factor of the usual decide it.
constexpr double kChestTolerance = 1.45;
/// Of the longest side of a piece of cloth that has no trunk [m].
constexpr double kUsualSize = 0.8;

struct Stance {
  UpAxis up;
  double tilt;  ///< About Y [rad]
};

/// The likeliest first.
std::vector<Stance> stances_to_try(const MeshFile& file, bool up_is_given) {
  using std::numbers::pi;
  const UpAxis first = file.up.value_or(file.format_up);
  const UpAxis second = first == UpAxis::kZ ? UpAxis::kY : UpAxis::kZ;
  if (up_is_given) return {{first, 0}};
  return {{first, 0}, {second, 0}, {first, pi}, {second, pi}, {first, pi / 2}, {first, -pi / 2}};
}

Mesh posed(MeshFile file, double unit, UpAxis up, const Quaternion& orientation) {
  file.unit = unit;
  file.up = up;
  return turned(to_scene_axes(file), orientation);
}

/// Leaves the garment in the file's unit.
void stand_up(Garment& garment, bool up_is_given) {
  const std::vector<Stance> stances = stances_to_try(garment.file, up_is_given);
  garment.up = stances.front().up;
  for (const auto& [up, tilt] : stances) {
    const Quaternion upright = turn_about({0, 1, 0}, tilt);
    garment.shoulders = find_shoulders(posed(garment.file, 1, up, upright), garment.openings);
    if (!garment.shoulders) continue;
    garment.up = up;
    garment.orientation = std::exchange(garment.shoulders->turn, {}) * upright;
    return;
  }
}

/// A usual unit that makes the garment life size, or else the scale that does, to two digits.
double likely_unit(const Garment& garment) {
  const Vec3 size = garment.file.mesh.bounds().size();
  const double ideal = garment.shoulders ? kAdultChest / garment.shoulders->chest
                                         : kUsualSize / std::max({size.x, size.y, size.z});
  // Cloth with no trunk may be a swatch or a sail: keep the format's unit unless that is absurd.
  const double tolerance = garment.shoulders ? kChestTolerance : std::sqrt(10);
  const auto misfit = [&](double unit) { return std::max(unit / ideal, ideal / unit); };
  if (misfit(garment.file.format_unit) <= tolerance * (garment.shoulders ? 1.3 : 4))
    return garment.file.format_unit;
  const double nearest = std::ranges::min({1.0, 0.1, 0.01, 0.001}, {}, misfit);
  return misfit(nearest) <= tolerance ? nearest : parse_number(rounded(ideal, 2)).value_or(ideal);
}

}  // namespace

Garment load_garment(const std::filesystem::path& path, const MeshOptions& options, Warnings& warnings) {
  Garment garment;
  garment.path = path;
  garment.file = read_mesh_file(path, options, warnings);
  garment.openings = find_openings(garment.file.mesh);
  stand_up(garment, options.up.has_value());
  const double unit = garment.unit = garment.file.unit ? *garment.file.unit : likely_unit(garment);
  garment.mesh = posed(garment.file, unit, garment.up, garment.orientation);
  garment.pattern_unit = recognise_pattern(garment.mesh, unit);
  if (std::optional<Shoulders>& shoulders = garment.shoulders) {
    shoulders->neck = {shoulders->neck.low * unit, shoulders->neck.high * unit};
    shoulders->span *= unit;
    shoulders->chest *= unit;
  }
  return garment;
}

std::optional<double> times_life_size(const Garment& garment) {
  return garment.shoulders ? std::optional(garment.shoulders->chest / kAdultChest) : std::nullopt;
}

}  // namespace muslin::tools
