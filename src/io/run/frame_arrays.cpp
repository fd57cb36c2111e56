#include "src/io/run/frame_arrays.h"

namespace muslin::io {

FrameArrays::FrameArrays(const std::filesystem::path& folder, const Scene& scene, std::optional<size_t> kept)
    : folder_(folder),
      topology_(whole_topology(scene.cloths)),
      vertex_count_(topology_->parents.size()),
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
  topology_ = recording.frame(frames - 1).topology;
  if (rows.vertices > 0) open_tears(rows);
}

void FrameArrays::open_tears(const std::optional<TearRows>& kept) {
  using RowShape = std::vector<size_t>;
  const auto rows = [&](size_t TearRows::*array) {
    return kept ? std::optional(*kept.*array) : std::nullopt;
  };
  torn_positions_.emplace(folder_ / kTornPositionsName, RowShape{3}, rows(&TearRows::positions));
  torn_corners_.emplace(folder_ / kTornCornersName, RowShape{4}, rows(&TearRows::corners));
  if (held_) torn_held_.emplace(folder_ / kTornHeldName, RowShape{}, rows(&TearRows::positions));
  // Readers look for this one, so it is made and committed after the others.
  torn_vertices_.emplace(folder_ / kTornVerticesName, RowShape{2}, rows(&TearRows::vertices));
}

void FrameArrays::append_tears(const Frame& frame) {
  if (!torn_vertices_) open_tears(std::nullopt);
  const Topology& now = *frame.topology;
  const size_t count = now.parents.size() - vertex_count_;
  torn_positions_->append(std::span(frame.positions).last(3 * count), count);
  if (torn_held_) torn_held_->append(std::span(frame.held).last(count), count);

  const auto add_row = [](NpyWriter<int32_t>& array, auto... values) {
    array.append(std::array{static_cast<int32_t>(values)...});
  };
  for (size_t vertex = topology_->parents.size(); vertex < now.parents.size(); ++vertex)
    add_row(*torn_vertices_, frames_, now.parents[vertex]);
  for (size_t i = 0; i < now.triangles.size(); ++i) {
    if (now.triangles[i] != topology_->triangles[i])
      add_row(*torn_corners_, frames_, i / 3, i % 3, now.triangles[i]);
  }
  topology_ = frame.topology;
}

template <class Visit>
void FrameArrays::for_each_array(const Visit& visit) {
  visit(positions_);
  visit(contact_forces_);
  visit(poses_);
  visit(wrenches_);
  visit(shape_wrenches_);
  if (torn_positions_) visit(*torn_positions_);
  for (auto* array : {&held_, &torn_held_, &torn_corners_, &torn_vertices_}) {
    if (*array) visit(**array);
  }
  visit(times_);
}

void FrameArrays::drop_later_frames() {
  times_.commit();
  for_each_array([](auto& array) { array.drop_the_rest(); });
  if (!torn_vertices_) remove_tears(folder_);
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
  if (frame.positions.size() > 3 * vertex_count_) append_tears(frame);
  times_.append({&frame.time, 1});
  // The headers are updated only after every file has the frame's data.
  for_each_array([](auto& array) { array.commit(); });
  ++frames_;
}

void FrameArrays::sync() {
  for_each_array([](auto& array) { array.sync(); });
}

}  // namespace muslin::io
