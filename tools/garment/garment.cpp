#include "tools/garment/garment.h"

#include <numbers>
#include <utility>

#include "tools/scene/pattern.h"

namespace muslin::tools {
namespace {

/// Half the width of an adult's trunk in a garment [m].
constexpr double kAdultChest = 0.16;
/// The width of an adult's neckline [m].
constexpr double kAdultNeck = 0.15;
/// The longest side of a usual piece of cloth that has no trunk [m].
constexpr double kUsualSize = 0.8;

struct Stance {
  UpAxis up;
  double tilt;  ///< About Y [rad]
};

/// The likeliest first.
std::vector<Stance> stances_to_try(const MeshFile& file, bool up_is_given) {
  using std::numbers::pi;
  const UpAxis first = file.frame.up;
  const UpAxis second = first == UpAxis::kZ ? UpAxis::kY : UpAxis::kZ;
  if (up_is_given) return {{first, 0}};
  return {{first, 0}, {second, 0}, {first, pi}, {second, pi}, {first, pi / 2}, {first, -pi / 2}};
}

Mesh posed(MeshFile file, double unit, UpAxis up, const Quaternion& orientation) {
  file.frame = {unit, up};
  return turned(to_scene_axes(file), orientation);
}

/// Leaves the garment in the file's unit.
void stand_up(Garment& garment, bool up_is_given) {
  const std::vector<Stance> stances = stances_to_try(garment.file, up_is_given);
  garment.up = stances.front().up;
  for (const auto& [up, tilt] : stances) {
    const Quaternion upright = rotation_about({0, 1, 0}, tilt);
    garment.shoulders = find_shoulders(posed(garment.file, 1, up, upright), garment.openings);
    if (!garment.shoulders) continue;
    garment.up = up;
    garment.orientation = compose(std::exchange(garment.shoulders->turn, Quaternion::Identity()), upright);
    return;
  }
}

/// How many times the greater is the lesser.
double misfit(double a, double b) { return std::max(a / b, b / a); }

double nearest_usual_unit(double ideal) {
  constexpr std::array kUnits{1.0, 0.1, 0.01, 0.001};
  return *std::ranges::min_element(kUnits, {}, [&](double unit) { return misfit(unit, ideal); });
}

/// A usual unit that makes the garment life size, or else the scale that does, to two digits.
double likely_unit(const Garment& garment) {
  const double assumed = garment.file.frame.unit;
  if (!garment.shoulders) {
    // It may be a swatch or a sail, so keep the format's unit unless that is absurd.
    const Vector3 size = garment.file.mesh.bounds().sizes();
    const double ideal = kUsualSize / std::max({size.x(), size.y(), size.z()});
    return misfit(assumed, ideal) <= 12 ? assumed : nearest_usual_unit(ideal);
  }
  // A roomy cut has a wide trunk and a boat neck is wide, but seldom both at once.
  const double ideal = kAdultChest / garment.shoulders->chest;
  const double by_neck = kAdultNeck / garment.shoulders->neck.sizes().x();
  const double nearest = nearest_usual_unit(ideal);
  const double tolerance = nearest == assumed ? 2.2 : 1.6;
  if (misfit(nearest, ideal) <= tolerance || misfit(nearest, by_neck) <= 1.35) return nearest;
  return parse_number(rounded(ideal, 2)).value_or(ideal);
}

}  // namespace

Garment load_garment(const std::filesystem::path& path, const MeshOptions& options, Warnings& warnings) {
  Garment garment;
  garment.path = path;
  garment.file = read_mesh_file(path, options, warnings);
  garment.openings = find_openings(garment.file.mesh);
  stand_up(garment, options.up.has_value());
  const double unit = garment.unit =
      garment.file.frame.is_unit_stated ? garment.file.frame.unit : likely_unit(garment);
  garment.mesh = posed(garment.file, unit, garment.up, garment.orientation);
  garment.pattern_unit = recognise_pattern(garment.mesh, unit);
  if (std::optional<Shoulders>& shoulders = garment.shoulders) {
    shoulders->neck = {shoulders->neck.min() * unit, shoulders->neck.max() * unit};
    shoulders->span *= unit;
    shoulders->chest *= unit;
  }
  return garment;
}

std::optional<double> times_life_size(const Garment& garment) {
  return garment.shoulders ? std::optional(garment.shoulders->chest / kAdultChest) : std::nullopt;
}

}  // namespace muslin::tools
