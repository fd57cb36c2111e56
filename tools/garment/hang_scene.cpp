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

std::string json_text(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string unit_value(double metres) {
  const std::optional<std::string_view> symbol = symbol_of(metres);
  return symbol ? concat('"', *symbol, '"') : concat(std::setprecision(9), metres);
}

/// Relative where the two are close enough to be moved together.
std::string path_from(const std::filesystem::path& folder, const std::filesystem::path& file) {
  const std::filesystem::path absolute =
      std::filesystem::canonical(std::filesystem::absolute(file).parent_path()) / file.filename();
  const std::filesystem::path relative = absolute.lexically_relative(std::filesystem::canonical(folder));
  return (std::ranges::count(relative, std::filesystem::path("..")) <= 2 ? relative : absolute).string();
}

using Members = std::vector<std::pair<std::string, std::string>>;

/// A JSON object that stands `depth` levels deep, with a line for each member.
std::string object_text(const Members& members, size_t depth) {
  const std::string indent(2 * depth, ' ');
  std::string text;
  for (const auto& [key, value] : members)
    text += concat(text.empty() ? "{\n" : ",\n", indent, "  ", json_text(key), ": ", value);
  return concat(text, '\n', indent, '}');
}

/// The same as the one element of an array.
std::string array_text(const Members& members, size_t depth) {
  const std::string indent(2 * depth, ' ');
  return concat("[\n", indent, "  ", object_text(members, depth + 1), '\n', indent, ']');
}

Members cloth_members(const std::filesystem::path& folder, const Garment& garment,
                      const std::string& fabric) {
  Members keys{{"name", json_text("garment")}, {"mesh", json_text(path_from(folder, garment.path))}};
  if (*garment.file->prim != '\0') keys.emplace_back("prim", json_text(garment.file->prim));
  keys.emplace_back("unit", unit_value(garment.unit));
  keys.emplace_back("up", json_text(garment.up == MUSLIN_UP_Y ? "y" : "z"));
  keys.emplace_back("pattern_unit",
                    garment.pattern_unit ? unit_value(*garment.pattern_unit) : json_text("none"));
  if (const Quaternion& q = garment.orientation; q.vec().norm() > 0) {
    keys.emplace_back("orientation", concat(std::fixed, std::setprecision(7), '[', q.w(), ", ", q.x(), ", ",
                                            q.y(), ", ", q.z(), ']'));
  }
  keys.emplace_back("fabric", json_text(fabric));
  return keys;
}

std::string scene_text(const Members& cloth, const muslin_hanger_def& hanger) {
  const Members shape{{"type", json_text("hanger")},
                      {"reach", concat(hanger.reach)},
                      {"slope", concat(hanger.slope)},
                      {"pads_per_arm", concat(hanger.pads_per_arm)},
                      {"pad_radius", concat(hanger.pad_radius)},
                      {"wire_radius", concat(hanger.wire_radius)},
                      {"stem_length", concat(hanger.stem_length)},
                      {"hook_radius", concat(hanger.hook_radius)}};
  const Members body{{"name", json_text("hanger")},
                     {"motion", json_text(kMotionName)},
                     {"friction", "0.3"},
                     {"shapes", array_text(shape, 3)}};
  const Members scene{{"format", "1"},
                      {"duration", concat(kSettleSeconds + kShakeSeconds + kRestSeconds)},
                      {"cloths", array_text(cloth, 1)},
                      {"bodies", array_text(body, 1)}};
  return object_text(scene, 0) + '\n';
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
    write_keeping_old(scene, scene_text(cloth_members(folder, garment, fabric), hanger.def), warnings);
  } catch (const std::system_error& error) {
    throw InputError(folder.string(), ": the scene cannot be written there: ", error.code().message());
  }
  return scene;
}

}  // namespace muslin::tools
