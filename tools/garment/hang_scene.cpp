#include "tools/garment/hang_scene.h"

#include <fstream>
#include <iomanip>
#include <nlohmann/json.hpp>
#include <numbers>

#include "src/support/output_file.h"
#include "src/support/units.h"

namespace muslin::tools {
namespace {

constexpr const char* kMotionName = "shake.csv";
constexpr double kSettleSeconds = 3;
constexpr int kShakeSeconds = 2;
constexpr double kRestSeconds = 1;
constexpr double kShakeAmplitude = 0.03;  // [m]
constexpr int kRowsPerSecond = 120;

using Json = nlohmann::ordered_json;

/// The number that `concat` prints from these parts, so that the file does not show 17 digits.
template <class... Parts>
double as_printed(const Parts&... parts) {
  return parse_number(concat(parts...)).value_or(0);
}

Json unit_value(double metres) {
  const std::optional<std::string_view> symbol = symbol_of(metres);
  return symbol ? Json(*symbol) : Json(as_printed(std::setprecision(9), metres));
}

/// Relative where the two are close enough to be moved together.
std::string path_from(const std::filesystem::path& folder, const std::filesystem::path& file) {
  const std::filesystem::path absolute =
      std::filesystem::canonical(std::filesystem::absolute(file).parent_path()) / file.filename();
  const std::filesystem::path relative = absolute.lexically_relative(std::filesystem::canonical(folder));
  return (std::ranges::count(relative, std::filesystem::path("..")) <= 2 ? relative : absolute).string();
}

Json cloth_json(const std::filesystem::path& folder, const Garment& garment, const std::string& fabric) {
  Json cloth{{"name", "garment"}, {"mesh", path_from(folder, garment.path)}};
  if (*garment.file->prim != '\0') cloth["prim"] = garment.file->prim;
  cloth["unit"] = unit_value(garment.unit);
  cloth["up"] = garment.up == MUSLIN_UP_Y ? "y" : "z";
  cloth["pattern_unit"] = garment.pattern_unit ? unit_value(*garment.pattern_unit) : "none";
  if (const Quaternion& q = garment.orientation; q.vec().norm() > 0) {
    for (const double value : {q.w(), q.x(), q.y(), q.z()})
      cloth["orientation"].push_back(as_printed(std::fixed, std::setprecision(7), value));
  }
  cloth["fabric"] = fabric;
  return cloth;
}

std::string scene_text(const Json& cloth, const muslin_hanger_def& hanger) {
  const Json shape{{"type", "hanger"},
                   {"reach", hanger.reach},
                   {"slope", hanger.slope},
                   {"pads_per_arm", hanger.pads_per_arm},
                   {"pad_radius", hanger.pad_radius},
                   {"wire_radius", hanger.wire_radius},
                   {"stem_length", hanger.stem_length},
                   {"hook_radius", hanger.hook_radius}};
  const Json body{
      {"name", "hanger"}, {"motion", kMotionName}, {"friction", 0.3}, {"shapes", Json::array({shape})}};
  const Json scene{{"format", 1},
                   {"duration", kSettleSeconds + kShakeSeconds + kRestSeconds},
                   {"cloths", Json::array({cloth})},
                   {"bodies", Json::array({body})}};
  return scene.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

/// Along the shoulders at 1 Hz, under an envelope that starts and ends at rest.
std::string motion_text(const Vector3& place) {
  using std::numbers::pi;
  std::vector<double> sway;
  for (int row = 0; row <= kShakeSeconds * kRowsPerSecond; ++row) {
    const double t = static_cast<double>(row) / kRowsPerSecond;
    sway.push_back(std::sin(2 * pi * t) * std::pow(std::sin(pi * t / kShakeSeconds), 2));
  }
  const double scale = kShakeAmplitude / std::ranges::max(sway);
  std::string text = "t,x,y,z\n";
  const auto add_row = [&](double time, double offset) {
    text += concat(std::fixed, std::setprecision(6), time, ',', std::setprecision(7), place.x() + offset, ',',
                   std::setprecision(4), place.y(), ',', place.z(), '\n');
  };
  add_row(0, 0);
  for (size_t row = 0; row < sway.size(); ++row)
    add_row(kSettleSeconds + static_cast<double>(row) / kRowsPerSecond, scale * sway[row]);
  return text;
}

void write_keeping_old(const std::filesystem::path& path, const std::string& text, Warnings& warnings) {
  if (std::filesystem::is_regular_file(path) &&
      concat(std::ifstream(path, std::ios::binary).rdbuf()) != text) {
    const std::string old = path.string() + ".old";
    std::filesystem::rename(path, old);
    warnings.push_back(concat(path.string(), ": the file that was there is now ", old));
  }
  replace_file(path, text);
}

}  // namespace

std::filesystem::path write_hang_scene(const std::filesystem::path& folder, const Garment& garment,
                                       const HangerFit& hanger, const std::string& fabric,
                                       Warnings& warnings) {
  std::filesystem::path scene = folder / "scene.json";
  try {
    std::filesystem::create_directories(folder);
    write_keeping_old(folder / kMotionName, motion_text(hanger.position), warnings);
    write_keeping_old(scene, scene_text(cloth_json(folder, garment, fabric), hanger.def), warnings);
  } catch (const std::system_error& error) {
    throw InputError(folder.string(), ": the scene cannot be written there: ", error.code().message());
  }
  return scene;
}

}  // namespace muslin::tools
