#include "src/io/run/frame_arrays.h"

namespace muslin::io {

FrameArrays::FrameArrays(const std::filesystem::path& folder, const Scene& scene, std::optional<size_t> kept)
    : folder_(folder),
      whole_(whole_topology(scene.cloths)),
      vertex_count_(whole_->parents.size()),
      frames_(kept.value_or(0)),
      times_(folder / "times.npy", {}, kept),
      positions_(folder / "positions.npy", {vertex_count_, 3}, kept),
      contact_forces_(folder / kContactForcesName, {vertex_count_}, kept),
      poses_(folder / "poses.npy", {scene.bodies.size(), kPoseSize}, kept),
      wrenches_(folder / "wrenches.npy", {scene.bodies.size(), kWrenchSize}, kept),
      shape_wrenches_(folder / "shape_wrenches.npy", {scene.shape_count(), kWrenchSize}, kept) {
  if (!scene.grippers.empty()) held_.emplace(folder / kHeldName, std::vector{vertex_count_}, kept);
}

FrameArrays::FrameArrays(const std::filesystem::path& folder, const Scene& scene)
    : FrameArrays(folder, scene, std::nullopt) {}

FrameArrays::FrameArrays(const Recording& recording, const Scene& scene, size_t frames)
    : FrameArrays(recording.folder(), scene, frames) {
  const TearRows rows = recording.tears().rows_of(frames);
  if (rows.vertices > 0)
    tears_.emplace(folder_, held_.has_value(), vertex_count_, recording.frame(frames - 1).topology, rows);
}

template <class Visit>
void FrameArrays::for_each_array(const Visit& visit) {
  visit(positions_);
  visit(contact_forces_);
  visit(poses_);
  visit(wrenches_);
  visit(shape_wrenches_);
  if (held_) visit(*held_);
  if (tears_) tears_->for_each_array(visit);
  visit(times_);
}

void FrameArrays::drop_later_frames() {
  times_.commit();
  for_each_array([](auto& array) { array.drop_the_rest(); });
  if (!tears_) remove_tears(folder_);
}

void FrameArrays::remove_tears(const std::filesystem::path& folder) {
  // The positions are emptied first, so that a reader never sees a torn run that lacks one of its files.
  std::error_code ignored;
  if (std::filesystem::exists(folder / kTornPositionsName, ignored))
    write_npy<float>(folder / kTornPositionsName, {3}, {});
  for (const char* name : {kTornVerticesName, kTornCornersName, kTornHeldName, kTornPositionsName})
    std::filesystem::remove(folder / name);
}

void FrameArrays::append(const Frame& frame) {
  std::vector<double> poses;
  for (const auto& [p, q] : frame.poses)
    poses.insert(poses.end(), {p.x(), p.y(), p.z(), q.w(), q.x(), q.y(), q.z()});

  positions_.append(std::span(frame.positions).first(3 * vertex_count_));
  contact_forces_.append(frame.contact_forces);
  poses_.append(poses);
  wrenches_.append(frame.wrenches);
  shape_wrenches_.append(frame.shape_wrenches);
  if (held_) held_->append(std::span(frame.held).first(vertex_count_));
  if (frame.positions.size() > 3 * vertex_count_) {
    if (!tears_) tears_.emplace(folder_, held_.has_value(), vertex_count_, whole_);
    tears_->append(frames_, frame);
  }
  times_.append({&frame.time, 1});
  // The headers are updated only after every file has the frame's data.
  for_each_array([](auto& array) { array.commit(); });
  ++frames_;
}

void FrameArrays::sync() {
  for_each_array([](auto& array) { array.sync(); });
}

}  // namespace muslin::io
