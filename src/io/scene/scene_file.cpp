#include "src/io/scene/scene_file.h"

#include <algorithm>
#include <set>

#include "src/io/formats/text_file.h"
#include "src/io/scene/readers.h"
#include "src/support/names.h"

namespace muslin::io {
namespace {

constexpr uint32_t kFormat = 1;
constexpr double kMaxFps = 1e5;
constexpr double kMaxFrames = 1e8;
constexpr double kMaxSubsteps = 1e11;
/// What a substep counts as when the scene leaves it to the library [s].
constexpr double kUsualSubstep = 1e-3;

void check_format(const JsonField& root) {
  if (const auto schema = root.find("$schema"); schema && !schema->is_text())
    schema->fail("expected the schema's path, in quotes");
  const auto format = root.find("format");
  if (format && format->number() != kFormat) {
    format->fail("format ", format->number(), " is not supported by this version, which reads format ",
                 kFormat);
  }
}

void read_timing(const JsonField& root, std::optional<double> duration_override, Scene& scene) {
  if (!duration_override || root.find("duration")) {
    const JsonField duration = root.at("duration");
    scene.duration = duration.number();
    if (scene.duration < 0) duration.fail("expected 0 seconds or more, found ", scene.duration);
  }
  scene.duration = duration_override.value_or(scene.duration / scene.pace);
  if (const auto fps = root.find("fps")) {
    scene.fps = fps->positive_number();
    if (scene.fps > kMaxFps) fps->fail("expected at most ", kMaxFps, ", found ", scene.fps);
  }
  if (scene.duration * scene.fps > kMaxFrames) {
    root.fail("a duration of ", scene.duration, " s at ", scene.fps,
              " fps is over the limit of 100 million frames");
  }
}

void read_air(const JsonField& air, muslin_environment& environment) {
  air.allow_keys({"density", "drag_coefficient", "lift_coefficient", "skin_drag_coefficient", "wind", "gusts",
                  "damping"});
  air.read("density", environment.air_density);
  air.read("drag_coefficient", environment.drag_coefficient);
  air.read("wind", environment.wind);
  air.read("damping", environment.air_damping);
  air.read("lift_coefficient", environment.lift_coefficient);
  air.read("skin_drag_coefficient", environment.skin_drag_coefficient);
  const auto gusts = air.find("gusts");
  if (!gusts) return;
  gusts->allow_keys({"strength", "size", "seed"});
  environment.gust_strength = gusts->at("strength").number();
  if (const auto size = gusts->find("size")) environment.gust_size = size->positive_number();
  if (const auto seed = gusts->find("seed")) environment.gust_seed = seed->whole_number(0, UINT32_MAX);
  if (!air.find("wind")) gusts->fail(R"(gusts are a share of the wind, so they need a "wind")");
}

void check_substep_count(const JsonField& root, const Scene& scene) {
  double substep = scene.world.fixed_substep > 0 ? scene.world.fixed_substep : kUsualSubstep;
  if (scene.world.max_substep > 0) substep = std::min(substep, scene.world.max_substep);
  if (scene.duration / substep > kMaxSubsteps) {
    root.fail("a duration of ", scene.duration, " s in substeps of ", substep,
              " s is over the limit of 100 billion substeps");
  }
}

/// Reads a list of cloths, bodies or grippers, each with a name of its own: by default `kind` and its index.
template <class Named, class Read>
std::vector<Named> read_named(const std::vector<JsonField>& fields, std::string_view kind, const Read& read) {
  std::vector<Named> parts;
  std::set<std::string> names;
  for (const JsonField& field : fields) {
    Named part = read(field);
    const auto name = field.find("name");
    part.name = name ? name->text() : concat(kind, parts.size());
    part.place = field.place();
    if (!names.insert(part.name).second) field.fail("another ", kind, " is already named ", quote(part.name));
    parts.push_back(std::move(part));
  }
  return parts;
}

/// Warns of motions whose times look like a clock's, since loggers often use the time of day or Unix time.
void warn_of_clock_times(Scene& scene) {
  constexpr double kLatestLikelyStart = 3600;
  for (const Body& body : scene.bodies) {
    const double start = body.motion.keys.front().time;
    if (start <= std::max(scene.duration, kLatestLikelyStart)) continue;
    scene.warnings.push_back(concat(body.place, ".motion: starts at t = ", start,
                                    " s, after the run ends, so the body stands still; count t from 0"));
  }
}

}  // namespace

Scene load_scene(const std::filesystem::path& path, const SceneOverrides& overrides) {
  return parse_scene(read_whole_file(path), path, overrides);
}

Scene parse_scene(std::string_view bytes, const std::filesystem::path& path,
                  const SceneOverrides& overrides) {
  const JsonField root = JsonField::parse(bytes, path);
  check_format(root);
  root.allow_keys({"$schema", "format", "duration", "fps", "gravity", "air", "solver", "cloths", "bodies",
                   "ignore", "grippers"});

  Scene scene;
  scene.file = path;
  scene.settings = root.canonical_without({"$schema", "duration"});
  scene.pace = overrides.pace;
  read_timing(root, overrides.duration, scene);
  root.read("gravity", scene.environment.gravity);
  if (const auto air = root.find("air")) read_air(*air, scene.environment);
  if (const auto solver = root.find("solver"))
    read_solver(*solver, overrides.solver.has_value(), scene.world);
  check_substep_count(root, scene);
  scene.world.solver = overrides.solver.value_or(scene.world.solver);
  scene.world.backend = overrides.backend;
  scene.world.thread_count = overrides.thread_count;

  const std::vector<JsonField> bodies = root.elements_of("bodies");
  scene.bodies = read_named<Body>(bodies, "body",
                                  [&](const JsonField& field) { return read_body(field, scene.warnings); });
  scene.cloths = read_named<Cloth>(root.at("cloths").elements(), "cloth", [&](const JsonField& field) {
    return read_cloth(field, scene.bodies, scene.warnings);
  });
  if (scene.cloths.empty()) root.at("cloths").fail("a scene needs at least one cloth");
  for (uint32_t first = 0; const Cloth& cloth : scene.cloths) {
    for (const Pin& pin : cloth.pins) {
      for (const uint32_t vertex : pin.vertices) scene.pinned.push_back(first + vertex);
    }
    first += cloth.mesh.vertex_count();
  }
  for (size_t b = 0; b < bodies.size(); ++b) {
    scene.bodies[b].motion = read_motion(bodies[b], scene, scene.warnings);
    scene.bodies[b].moves = read_moves(bodies[b], scene);
  }
  scene.grippers = read_named<Gripper>(root.elements_of("grippers"), "gripper",
                                       [&](const JsonField& field) { return read_gripper(field, scene); });
  scene.ignored = read_ignored(root, scene);
  warn_of_clock_times(scene);
  return scene;
}

}  // namespace muslin::io
