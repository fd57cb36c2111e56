#include "tools/run/run_folder.h"

#include <system_error>

#include "tools/formats/png.h"

namespace muslin::tools {
namespace {

constexpr size_t kPoseSize = 7;

const std::filesystem::path& prepare(const std::filesystem::path& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error) throw std::system_error(error, path.string() + ": the folder cannot be made");
  // An earlier run's would pass for this one's. If they cannot be removed, writing will say why.
  for (const char* name : {RunFolder::kReportName, RunFolder::kPictureName}) {
    std::filesystem::remove(path / name, error);
  }
  return path;
}

size_t count_vertices(const Scene& scene) {
  size_t count = 0;
  for (const Cloth& cloth : scene.cloths) count += cloth.mesh.vertex_count();
  return count;
}

void write_triangles(const std::filesystem::path& path, const Scene& scene) {
  std::vector<int32_t> indices;
  uint32_t first_vertex = 0;
  for (const Cloth& cloth : scene.cloths) {
    for (const uint32_t vertex : cloth.mesh.triangles) {
      indices.push_back(static_cast<int32_t>(first_vertex + vertex));
    }
    first_vertex += cloth.mesh.vertex_count();
  }
  NpyWriter<int32_t> file(path, {3});
  file.append(indices, indices.size() / 3);
  file.commit();
}

std::vector<double> flatten(const std::vector<Wrench>& wrenches) {
  std::vector<double> values;
  for (const Wrench& wrench : wrenches) values.insert(values.end(), wrench.begin(), wrench.end());
  return values;
}

}  // namespace

RunFolder::RunFolder(const std::filesystem::path& path, const Scene& scene)
    : scene_(scene),
      path_(prepare(path)),
      times_(path / "times.npy", {}),
      positions_(path / "positions.npy", {count_vertices(scene), 3}),
      poses_(path / "poses.npy", {scene.bodies.size(), kPoseSize}),
      wrenches_(path / "wrenches.npy", {scene.bodies.size(), Wrench().size()}),
      shape_wrenches_(path / "shape_wrenches.npy", {scene.shape_count(), Wrench().size()}) {
  write_triangles(path / "triangles.npy", scene);
}

void RunFolder::append(const Frame& frame) {
  std::vector<double> poses;
  for (const auto& [p, q] : frame.poses)
    poses.insert(poses.end(), {p.x, p.y, p.z, q.w, q.xyz.x, q.xyz.y, q.xyz.z});

  positions_.append(frame.positions);
  poses_.append(poses);
  wrenches_.append(flatten(frame.wrenches));
  shape_wrenches_.append(flatten(frame.shape_wrenches));
  times_.append({&frame.time, 1});
  // Only a frame that is whole in every file counts. Times come last, so each one listed has its data.
  positions_.commit();
  poses_.commit();
  wrenches_.commit();
  shape_wrenches_.commit();
  times_.commit();
}

void RunFolder::write_report(const Report& report) const {
  replace_file(path_ / kReportName, format_report(report, scene_));
}

void RunFolder::write_picture(const Image& image) const { write_png(path_ / kPictureName, image); }

}  // namespace muslin::tools
