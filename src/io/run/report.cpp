#include "src/io/run/report.h"

#include <array>
#include <nlohmann/json.hpp>

#include "src/io/run/contents.h"
#include "src/support/names.h"

namespace muslin::io {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kRunFolderFormat = 1;
constexpr std::array<const char*, 4> kStatusNames{"running", "finished", "interrupted", "failed"};

/// In the scene file's own terms.
Json describe(const Shape& shape) {
  Json json = describe_geometry(shape.def, "point");
  if (shape.mesh)
    json.update({{"file", shape.mesh_file.string()}, {"triangle_count", shape.def.triangle_count}});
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

Json describe_run(const Report& report, const Scene& scene) {
  const auto& [world, totals, stage_seconds] = report.statistics;
  Json stages = Json::object();
  for (const auto& [name, seconds] : stage_seconds) stages[name] = seconds;
  return {{"scene", scene.file.string()},
          {"duration", scene.duration},
          {"fps", scene.fps},
          {"checkpoint_time", report.checkpoint_time ? Json(*report.checkpoint_time) : Json()},
          {"backend", backend_name(world.backend)},
          {"device", world.device != nullptr ? world.device : ""},
          {"threads", world.thread_count},
          {"solver", solver_name(world.solver)},
          {"substeps", world.substep_count},
          {"substep", world.substep},
          {"iterations", world.iterations},
          {"mean_iterations", per_substep(world, world.iteration_count)},
          {"mean_linear_iterations", per_substep(world, world.linear_iteration_count)},
          {"mean_residual", totals.mean_residual()},
          {"worst_residual", totals.worst_residual},
          {"greatest_pin_lag", totals.greatest_pin_lag},
          {"contact_searches", world.search_count},
          {"step_seconds", totals.step_seconds},
          {"stage_seconds", stages},
          {"cloths", describe(scene.cloths)},
          {"bodies", describe(scene.bodies)},
          {"grippers", describe_grippers(scene)}};
}

}  // namespace

std::string format_report(const Report& report, const Scene& scene) {
  Json json{{"format", kRunFolderFormat},
            {"version", muslin_version()},
            {"status", kStatusNames.at(report.state)},
            {"reason", report.reason},
            {"warnings", report.warnings},
            {"frames", report.frames},
            {"last_frame_time", report.last_frame_time}};
  if (!scene.file.empty()) json.update(describe_run(report, scene));
  // File names need not be valid UTF-8.
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace muslin::io
