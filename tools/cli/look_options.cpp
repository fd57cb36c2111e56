#include "tools/cli/look_options.h"

#include <charconv>
#include <iostream>
#include <numbers>

#include "tools/cli/commands.h"
#include "tools/cli/progress_bar.h"
#include "tools/cli/signals.h"
#include "tools/export/destination.h"
#include "tools/render/colours.h"

namespace muslin::tools {
namespace {

constexpr double kMaxTime = 1e9;
constexpr double kMaxFrames = 1e6;
constexpr double kMaxTargetCoordinate = 1e7;

size_t choice_in(const std::string& text, const std::string& option,
                 std::span<const std::string_view> names) {
  const auto found = std::ranges::find(names, lowercase(text));
  if (found == names.end())
    throw InputError("--", option, ": ", quote(text), " is not one of ", join({names.begin(), names.end()}));
  return found - names.begin();
}

Vector3 colour_in(const std::string& text) {
  const std::string_view digits = std::string_view(text).substr(text.starts_with('#') ? 1 : 0);
  uint32_t rgb = 0;
  if (digits.size() != 6 || std::from_chars(digits.begin(), digits.end(), rgb, 16).ptr != digits.end())
    throw InputError("--colour: expected six hexadecimal digits, as in c8402a, found ", quote(text));
  return from_srgb(std::array{uint8_t(rgb >> 16), uint8_t(rgb >> 8), uint8_t(rgb)}.data());
}

std::shared_ptr<const Texture> read_texture(const CommandLine& line) {
  const std::string name = line.find("texture").value_or("check");
  const std::optional<double> size = read_number(line, "texture-size", 1e-4, 1e3);
  if (name == "plain") return nullptr;
  if (name == "check" || name == "stripes")
    return std::make_shared<Texture>(name == "check" ? Texture::Weave::kCheck : Texture::Weave::kStripes,
                                     size.value_or(kWeaveSize));
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(name, ignored))
    throw InputError("--texture: ", quote(name), " is not check, stripes, plain or an image file");
  return std::make_shared<Texture>(name, size.value_or(0.25));
}

Framing read_framing(const CommandLine& line) {
  constexpr double kRadians = std::numbers::pi / 180;
  Framing framing;
  if (const auto degrees = read_number(line, "azimuth", -360, 360)) framing.azimuth = *degrees * kRadians;
  if (const auto degrees = read_number(line, "elevation", -90, 90)) framing.elevation = *degrees * kRadians;
  framing.zoom = read_number(line, "zoom", 0.01, 1000).value_or(1);
  if (const auto xyz = read_numbers(line, "target", -kMaxTargetCoordinate, kMaxTargetCoordinate);
      !xyz.empty()) {
    if (xyz.size() != 3) throw InputError("--target: expected three numbers, as in 0,0,0.5");
    framing.target = load_vector(xyz.data());
  }
  return framing;
}

struct Stopped {};

}  // namespace

void add_finish_options(Syntax& syntax, std::string_view default_subdivisions) {
  syntax.options.insert(
      syntax.options.end(),
      {{"subdivide", "N",
        concat("Levels of Loop subdivision, 0 to ", kMaxSubdivisions, " (default: ", default_subdivisions,
               ")")},
       {"quilt", "METRES", "Pad the cloth to this thickness"},
       {"stitch", "NAME", "How the quilt is stitched: none, squares, diamonds or channels (default: none)"},
       {"stitch-spacing", "METRES", "Between lines of stitches (default: 0.1)"}});
}

Finish read_finish(const CommandLine& line, int default_subdivisions) {
  Finish finish{read_count(line, "subdivide", 0, kMaxSubdivisions).value_or(default_subdivisions), {}};
  Quilt quilt;
  if (const auto name = line.find("stitch"))
    quilt.stitching = static_cast<Quilt::Stitching>(choice_in(*name, "stitch", kStitchingNames));
  quilt.spacing = read_number(line, "stitch-spacing", 1e-3, 100).value_or(quilt.spacing);
  if (line.find("stitch-spacing") && quilt.stitching == Quilt::Stitching::kNone)
    throw InputError("--stitch-spacing needs stitches, as in --stitch squares");
  if (const auto thickness = read_number(line, "quilt", 1e-4, 10)) {
    quilt.thickness = *thickness;
    finish.quilt = quilt;
  } else if (line.find("stitch")) {
    throw InputError("--stitch needs a quilt, as in --quilt 0.02");
  }
  return finish;
}

void add_look_options(Syntax& syntax) {
  syntax.options.insert(
      syntax.options.end(),
      {{"style", "NAME", "shaded, translucent, threads, stretch or force (default: shaded)"},
       {"scale", "VALUE", "The colour scale's end: a stretch as a fraction, or Pa (default: to fit)"},
       {"texture", "NAME", "check, stripes, plain, or a PNG or JPEG file (default: check)"},
       {"texture-size", "METRES", "The width of one repeat (default: 0.05, or 0.25 for a file)"},
       {"colour", "RRGGBB,...", "Of each cloth"},
       {"azimuth", "DEGREES", "Look from this far round from -Y towards +X (default: 28)"},
       {"elevation", "DEGREES", "And from this far above the horizon (default: by the cloth's shape)"},
       {"target", "X,Y,Z", "The point in the middle of the picture (default: the cloth's middle)"},
       {"zoom", "N", "Magnify N times (default: 1)"}});
  add_finish_options(syntax, "up to 2, on coarse meshes");
}

MontageDef read_look_options(const CommandLine& line, int default_subdivisions) {
  MontageDef def;
  if (line.find("style")) def.styles.clear();
  for (const std::string& name : read_list(line, "style"))
    def.styles.push_back(static_cast<Style>(choice_in(name, "style", kStyleNames)));
  def.scale_top = read_number(line, "scale", 1e-6, 1e9);
  if (def.scale_top && std::ranges::count_if(def.styles, has_scale) != 1)
    throw InputError("--scale needs either --style stretch or --style force");
  def.look.finish = read_finish(line, default_subdivisions);
  def.look.texture = read_texture(line);
  for (const std::string& text : read_list(line, "colour")) def.look.colours.push_back(colour_in(text));
  def.framing = read_framing(line);
  return def;
}

void warn_of_omissions(const CommandLine& line, const MontageDef& def, const muslin_contents& contents) {
  for (const muslin_cloth_entry& cloth : cloths_of(contents)) {
    if (line.find("texture") && def.look.texture && cloth.def->pattern == nullptr)
      print_warnings({concat("cloth ", quote(cloth.name), " has no cutting pattern, so it is drawn plain")});
  }
}

std::pair<int, int> read_size(const CommandLine& line, int width, int height) {
  constexpr double kMin = 64, kMax = 4096;
  std::vector<int> sides;
  for (const std::string& part : read_list(line, "size", 'x')) {
    const double side = parse_number(part).value_or(0);
    sides.push_back(side >= kMin && side <= kMax && side == std::floor(side) ? static_cast<int>(side) : 0);
  }
  if (sides.empty()) return {width, height};
  if (sides.size() != 2 || sides[0] == 0 || sides[1] == 0) {
    throw InputError("--size: expected a width and a height from ", kMin, " to ", kMax,
                     ", as in 1280x720, found ", quote(*line.find("size")));
  }
  return {sides[0], sides[1]};
}

void add_time_options(Syntax& syntax, std::string_view about_at) {
  syntax.options.insert(syntax.options.end(),
                        {{"at", "S", std::string(about_at)},
                         {"from", "S", "Start at this time (default: the run's start)"},
                         {"until", "S", "End at this time (default: the run's end)"},
                         {"fps", "N", "Frames a second, blended between the run's (default: the run's)"}});
}

Timeline read_timeline(const CommandLine& line, const RunReader& run, double max_fps, double speed) {
  if (line.find("at")) throw InputError("--at is for single moments; for this file use --from and --until");
  const std::span<const double> own = run.times();
  const double from = read_number(line, "from", 0, kMaxTime).value_or(own.front());
  const double until = read_number(line, "until", 0, kMaxTime).value_or(own.back());
  run.require_time(from);
  run.require_time(until);
  if (until < from) throw InputError("--until: ", until, " s is before the start at ", from, " s");

  Timeline timeline;
  // In floats, which rounds off what the division adds to a rate such as 30.
  if (own.size() > 1)
    timeline.fps = static_cast<float>(static_cast<double>(own.size() - 1) / (own.back() - own.front()));
  timeline.fps = read_number(line, "fps", 1e-3, max_fps).value_or(std::min(timeline.fps, max_fps));
  const double step = speed / timeline.fps;
  const double count = std::floor((until - from + MUSLIN_SAME_TIME / 2) / step) + 1;
  if (count > kMaxFrames) throw InputError("that makes ", count, " frames; ask for a million at most");
  for (int k = 0; k < count; ++k) timeline.times.push_back(std::min(from + k * step, own.back()));
  return timeline;
}

std::vector<double> read_moments(const CommandLine& line, const RunReader& run, std::string_view remedy) {
  for (const char* option : {"from", "until", "fps", "speed"}) {
    if (line.find(option)) throw InputError("--", option, " is for a series of frames; ", remedy);
  }
  std::vector<double> moments = read_numbers(line, "at", 0, kMaxTime);
  for (const double time : moments) run.require_time(time);
  if (moments.empty()) moments.push_back(run.times().back());
  return moments;
}

std::filesystem::path read_destination(const CommandLine& line,
                                       const std::vector<std::string_view>& extensions) {
  std::string name =
      std::filesystem::weakly_canonical(std::filesystem::absolute(line.file) / "x").parent_path().filename();
  replace_all(name, "#", "_");
  std::filesystem::path path = line.find("out").value_or(concat(name, extensions[0]));
  if (std::ranges::count(extensions, extension_of(path)) == 0)
    throw InputError("--out: expected a name that ends in one of ", join(extensions), "; found ",
                     quote(path.string()));
  return path;
}

int write_frames(const std::filesystem::path& path, const Timeline& timeline,
                 const std::function<void(const std::function<void(size_t)>&)>& write) {
  prepare_destination(path);
  catch_signals();
  const size_t count = timeline.times.size();
  ProgressBar bar(static_cast<double>(count) / timeline.fps);
  try {
    write([&](size_t done) {
      if (stop_signal() != 0) throw Stopped();
      if (count > 1) bar.update(static_cast<double>(done) / timeline.fps);
    });
  } catch (...) {
    bar.clear();
    if (stop_signal() == 0) throw;
    std::cerr << "muslin: interrupted by " << stop_reason() << '\n';
    return kExitSignal + stop_signal();
  }
  bar.clear();
  std::cout << "Wrote " << printable(path.string()) << ", with " << count_of(count, "frame") << '\n';
  return kExitDone;
}

}  // namespace muslin::tools
