#include "tools/garment/garment.h"

#include <numbers>

#include "src/geometry/closest.h"
#include "src/support/pattern.h"

namespace muslin::tools {
namespace {

/// The width of an adult's trunk in a garment [m].
constexpr double kAdultTrunk = 0.32;
/// The width of an adult's neckline [m].
constexpr double kAdultNeck = 0.15;
/// The longest side of a usual piece of cloth that has no trunk [m].
constexpr double kUsualSize = 0.8;

struct Stance {
  muslin_up_axis up;
  double tilt;  ///< About Y [rad]
};

/// The ways in which a garment may stand in its file, from the likeliest.
std::vector<Stance> stances_to_try(const muslin_mesh_file& file, bool up_is_given) {
  using std::numbers::pi;
  const muslin_up_axis first = file.up;
  const muslin_up_axis second = first == MUSLIN_UP_Z ? MUSLIN_UP_Y : MUSLIN_UP_Z;
  if (up_is_given) return {{first, 0}};
  return {{first, 0}, {second, 0}, {first, pi}, {second, pi}, {first, pi / 2}, {first, -pi / 2}};
}

Mesh posed(const Garment& garment, double unit, muslin_up_axis up, const Quaternion& orientation) {
  return rotated(to_scene_axes(garment.file_mesh, {unit, up}), orientation);
}

Mesh mesh_in_file(const muslin_mesh_file& file) {
  Mesh mesh = mesh_of(*file.cloth);
  for (size_t v = 0; v < mesh.positions.size(); ++v)
    mesh.positions[v] = load_vector(&file.file_positions[3 * v]);
  mesh.uv.resize(file.file_uv != nullptr ? mesh.triangles.size() : 0);
  for (size_t c = 0; c < 3 * mesh.uv.size(); ++c)
    mesh.uv[c / 3][c % 3] = {file.file_uv[2 * c], file.file_uv[2 * c + 1], 0};
  return mesh;
}

/// Leaves the garment in the file's unit.
void stand_up(Garment& garment, bool up_is_given) {
  const std::vector<Stance> stances = stances_to_try(*garment.file, up_is_given);
  garment.up = stances.front().up;
  for (const auto& [up, tilt] : stances) {
    const Quaternion upright = rotation_about({0, 1, 0}, tilt);
    const Mesh mesh = posed(garment, 1, up, upright);
    const muslin_garment_def def = garment_def(mesh);
    muslin_shoulders shoulders = defaults(muslin_shoulders_init);
    check_input(muslin_garment_find_shoulders(&def, &shoulders), garment.path.string());
    if (shoulders.found == 0) continue;
    garment.shoulders = shoulders;
    garment.up = up;
    const auto [w, x, y, z] = shoulders.rotation;
    garment.orientation = compose({w, x, y, z}, upright);
    return;
  }
}

/// The ratio of the greater to the lesser.
double misfit(double a, double b) { return std::max(a / b, b / a); }

double nearest_usual_unit(double ideal) {
  constexpr std::array kUnits{1.0, 0.1, 0.01, 0.001};
  return *std::ranges::min_element(kUnits, {}, [&](double unit) { return misfit(unit, ideal); });
}

/// A usual unit that makes the garment life size, or else the scale that does, to two digits.
double likely_unit(const Garment& garment) {
  const double assumed = garment.file->unit;
  if (!garment.shoulders) {
    // Cloth without shoulders can have almost any size, so the format's unit stays unless it is far off.
    const double ideal = kUsualSize / garment.file_mesh.bounds().sizes().maxCoeff();
    return misfit(assumed, ideal) <= 12 ? assumed : nearest_usual_unit(ideal);
  }
  // Either the trunk or the neckline may be unusually wide, so a unit is accepted if it fits one of them.
  const double ideal = kAdultTrunk / garment.shoulders->trunk_width;
  const double by_neck = kAdultNeck / garment.shoulders->neck_width;
  const double nearest = nearest_usual_unit(ideal);
  const double tolerance = nearest == assumed ? 2.2 : 1.6;
  if (misfit(nearest, ideal) <= tolerance || misfit(nearest, by_neck) <= 1.35) return nearest;
  return parse_number(rounded(ideal, 2)).value_or(ideal);
}

}  // namespace

Garment load_garment(const std::filesystem::path& path, const muslin_mesh_file_def& options,
                     Warnings& warnings) {
  Garment garment;
  garment.path = path;
  const muslin_mesh_file* file = nullptr;
  check_io(muslin_mesh_file_load(path.c_str(), &options, &file));
  garment.file.reset(file, muslin_mesh_file_destroy);
  warnings = to_strings(file->repairs);
  garment.file_mesh = mesh_in_file(*file);
  garment.openings = find_openings(garment.file_mesh);
  stand_up(garment, options.up != MUSLIN_UP_OF_FILE);
  const double unit = garment.unit = garment.file->is_unit_stated ? garment.file->unit : likely_unit(garment);
  garment.mesh = posed(garment, unit, garment.up, garment.orientation);
  garment.pattern_unit = recognise_pattern(garment.mesh, unit);
  if (garment.shoulders) {
    garment.shoulders->neck_width *= unit;
    garment.shoulders->trunk_width *= unit;
  }
  return garment;
}

std::optional<double> times_life_size(const Garment& garment) {
  return garment.shoulders ? std::optional(garment.shoulders->trunk_width / kAdultTrunk) : std::nullopt;
}

HangerFit fit_hanger(const Garment& garment, double clearance) {
  const std::string file = garment.path.string();
  if (!garment.shoulders) {
    throw InputError(file, ": cannot go on a hanger: it has ", count_of(garment.openings.size(), "opening"),
                     ", but no neckline with shoulders that spread out on both sides. A skirt, trousers or a "
                     "sheet would slide off; hold it with \"pins\" in a scene instead.");
  }
  const muslin_garment_def def = garment_def(garment.mesh);
  muslin_hanger_def hanger = defaults(muslin_hanger_def_init);
  muslin_pose pose{};  // with no rotation, since the shoulders already lie along X
  check_input(muslin_garment_fit_hanger(&def, clearance, &hanger, &pose), file);
  return {hanger, load_vector(pose.position)};
}

bool is_on_hanger(const Mesh& mesh, const muslin_hanger_def& hanger, const Vector3& position) {
  const auto is_covered = [&](double x) {
    return first_hit(position + Vector3{x, 0, -hanger.slope * hanger.reach}, {0, 0, 1}, mesh).has_value();
  };
  return is_covered(-hanger.reach) && is_covered(hanger.reach);
}

}  // namespace muslin::tools
