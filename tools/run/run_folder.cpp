#include "tools/run/run_folder.h"

#include <system_error>

#include "tools/formats/png.h"
#include "tools/measure/contents.h"

namespace muslin::tools {
namespace {

const std::filesystem::path& prepare(const std::filesystem::path& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error) throw std::system_error(error, path.string() + ": the folder cannot be made");
  // An earlier run's would pass for this one's. If they cannot be removed, writing will say why.
  for (const char* name :
       {RunFolder::kReportName, RunFolder::kPictureName, RunFolder::kHeldName, RunFolder::kSummaryName,
        RunFolder::kSeriesName, RunFolder::kPlotsName, kContentsName}) {
    std::filesystem::remove(path / name, error);
  }
  return path;
}

size_t count_vertices(const Scene& scene) {
  size_t count = 0;
  for (const Cloth& cloth : scene.cloths) count += cloth.mesh.vertex_count();
  return count;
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
  if (!scene.grippers.empty()) held_.emplace(path / kHeldName, std::vector{count_vertices(scene)});
  write_contents(path, scene);
}

void RunFolder::append(const Frame& frame) {
  std::vector<double> poses;
  for (const auto& [p, q] : frame.poses)
    poses.insert(poses.end(), {p.x, p.y, p.z, q.w, q.xyz.x, q.xyz.y, q.xyz.z});

  positions_.append(frame.positions);
  poses_.append(poses);
  wrenches_.append(flatten(frame.wrenches));
  shape_wrenches_.append(flatten(frame.shape_wrenches));
  if (held_) held_->append(frame.held);
  times_.append({&frame.time, 1});
  // Only a frame that is whole in every file counts. Times come last, so each one listed has its data.
  positions_.commit();
  poses_.commit();
  wrenches_.commit();
  shape_wrenches_.commit();
  if (held_) held_->commit();
  times_.commit();
}

void RunFolder::write_report(const Report& report) const {
  replace_file(path_ / kReportName, format_report(report, scene_));
}

void RunFolder::write_picture(const Image& image) const { write_png(path_ / kPictureName, image); }

}  // namespace muslin::tools
