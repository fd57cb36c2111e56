#include "tools/run/report.h"

#include <array>
#include <nlohmann/json.hpp>

namespace muslin::tools {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kRunFolderFormat = 1;
constexpr std::array<const char*, 4> kStatusNames{"running", "finished", "interrupted", "failed"};

/// In the scene file's own terms.
Json describe_geometry(const Shape& source) {
  const muslin_shape_def& shape = source.def;
  switch (shape.type) {
    case MUSLIN_SHAPE_SPHERE:
      return {{"type", "sphere"}, {"center", shape.center}, {"radius", shape.radius}};
    case MUSLIN_SHAPE_CAPSULE:
      return {{"type", "capsule"}, {"a", shape.a}, {"b", shape.b}, {"radius", shape.radius}};
    case MUSLIN_SHAPE_CYLINDER:
      return {{"type", "cylinder"}, {"a", shape.a}, {"b", shape.b}, {"radius", shape.radius}};
    case MUSLIN_SHAPE_MESH:
      return {
          {"type", "mesh"}, {"file", source.mesh_file.string()}, {"triangle_count", shape.triangle_count}};
    case MUSLIN_SHAPE_BOX:
      return {{"type", "box"},
              {"center", shape.center},
              {"size", shape.size},
              {"orientation", shape.orientation}};
    default:
      return {{"type", "plane"}, {"point", shape.center}, {"normal", shape.normal}};
  }
}

Json describe(const Shape& shape) {
  Json json = describe_geometry(shape);
  if (!shape.name.empty()) json["name"] = shape.name;
  if (shape.def.friction != MUSLIN_DERIVED) json["friction"] = shape.def.friction;
  if (shape.def.margin > 0) json["margin"] = shape.def.margin;
  return json;
}

Json describe(const std::vector<Body>& bodies) {
  Json list = Json::array();
  for (const Body& body : bodies) {
    Json shapes = Json::array();
    for (const Shape& shape : body.shapes) shapes.push_back(describe(shape));
    list.push_back(
        {{"name", body.name}, {"friction", body.def.friction}, {"mass", body.def.mass}, {"shapes", shapes}});
  }
  return list;
}

Json describe(const std::vector<Cloth>& cloths) {
  Json list = Json::array();
  size_t first_vertex = 0;
  size_t first_triangle = 0;
  for (const Cloth& cloth : cloths) {
    list.push_back({{"name", cloth.name},
                    {"first_vertex", first_vertex},
                    {"vertex_count", cloth.mesh.vertex_count()},
                    {"first_triangle", first_triangle},
                    {"triangle_count", cloth.mesh.triangle_count()},
                    {"rest_shape", cloth.mesh.pattern.empty() ? "mesh" : "pattern"}});
    first_vertex += cloth.mesh.vertex_count();
    first_triangle += cloth.mesh.triangle_count();
  }
  return list;
}

Json describe_grippers(const Scene& scene) {
  Json list = Json::array();
  for (const Gripper& gripper : scene.grippers) {
    list.push_back({{"name", gripper.name},
                    {"body", gripper.body ? Json(scene.bodies[*gripper.body].name) : Json()},
                    {"point", gripper.def.point}});
  }
  return list;
}

}  // namespace

std::string format_report(const Report& report, const Scene& scene) {
  const SolverStatistics& statistics = report.statistics;
  Json stages = Json::object();
  for (const StageTime& stage : statistics.stages) stages[stage.name] = stage.seconds;
  const Json json{{"format", kRunFolderFormat},
                  {"version", muslin_version()},
                  {"scene", scene.file.string()},
                  {"status", kStatusNames.at(static_cast<size_t>(report.status))},
                  {"reason", report.reason},
                  {"warnings", report.warnings},
                  {"duration", scene.duration},
                  {"fps", scene.fps},
                  {"frames", report.frames},
                  {"last_frame_time", report.last_frame_time},
                  {"checkpoint_time", report.checkpoint_time ? Json(*report.checkpoint_time) : Json()},
                  {"backend", statistics.backend},
                  {"device", statistics.device},
                  {"threads", statistics.threads},
                  {"solver", statistics.solver},
                  {"substeps", statistics.substeps},
                  {"substep", statistics.substep},
                  {"iterations", statistics.iterations},
                  {"mean_iterations", statistics.mean_iterations},
                  {"mean_linear_iterations", statistics.mean_linear_iterations},
                  {"mean_residual", statistics.mean_residual},
                  {"worst_residual", statistics.worst_residual},
                  {"greatest_pin_lag", statistics.greatest_pin_lag},
                  {"contact_searches", statistics.contact_searches},
                  {"step_seconds", statistics.step_seconds},
                  {"stage_seconds", stages},
                  {"cloths", describe(scene.cloths)},
                  {"bodies", describe(scene.bodies)},
                  {"grippers", describe_grippers(scene)}};
  // File names need not be valid UTF-8.
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace muslin::tools
