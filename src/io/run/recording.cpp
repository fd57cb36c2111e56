#include "src/io/run/recording.h"

#include <muslin/io.h>

namespace muslin::io {
namespace {

std::vector<double> read_times(const std::filesystem::path& path) {
  const NpyReader<double> file(path, {});
  std::vector<double> times = file.read(0, file.rows());
  if (times.empty()) throw InputError(path.string(), ": the run has no frames");
  for (size_t i = 0; i < times.size(); ++i) {
    if (!std::isfinite(times[i]) || (i > 0 && times[i] <= times[i - 1]))
      throw InputError(path.string(), ": frame ", i, ": times must be finite and increase");
  }
  return times;
}

/// Gives a frame a later topology, in which each new vertex is where its triangles' corners are in that
/// frame.
void tear_like(const std::shared_ptr<const Topology>& later, Frame& frame) {
  const Topology& now = *frame.topology;
  std::vector<uint32_t> sources = later->parents;
  for (size_t i = 0; i < now.triangles.size(); ++i) sources[later->triangles[i]] = now.triangles[i];
  for (size_t vertex = now.parents.size(); vertex < sources.size(); ++vertex) {
    const size_t source = sources[vertex];
    for (size_t axis = 0; axis < 3; ++axis) frame.positions.push_back(frame.positions[3 * source + axis]);
    if (!frame.held.empty()) frame.held.push_back(frame.held[source]);
  }
  frame.topology = later;
}

}  // namespace

Recording::Recording(const std::filesystem::path& folder)
    : folder_(folder),
      contents_(read_contents(folder)),
      times_(read_times(folder / "times.npy")),
      positions_(folder / "positions.npy", {contents_.vertex_count(), 3}),
      poses_(folder / "poses.npy", {contents_.bodies.size(), kPoseSize}),
      contact_forces_(folder / kContactForcesName, {contents_.vertex_count()}),
      tears_(folder, contents_, times_.size()) {
  positions_.require_rows(times_.size());
  poses_.require_rows(times_.size());
  contact_forces_.require_rows(times_.size());
  if (const auto path = folder / "wrenches.npy"; std::filesystem::exists(path))
    wrenches_.emplace(path, std::vector{contents_.bodies.size(), kWrenchSize});
  if (const auto path = folder / "shape_wrenches.npy"; std::filesystem::exists(path))
    shape_wrenches_.emplace(path, std::vector{contents_.shape_count(), kWrenchSize});
  if (contents_.grippers.empty()) return;
  held_.emplace(folder / kHeldName, std::vector{contents_.vertex_count()});
  held_->require_rows(times_.size());
}

Frame Recording::frame(size_t index) const {
  Frame frame;
  frame.time = times_.at(index);
  frame.positions = positions_.read(index);
  const std::vector<double> poses = poses_.read(index);
  for (size_t i = 0; i < poses.size(); i += kPoseSize)
    frame.poses.emplace_back(load_vector(&poses[i]),
                             Quaternion(poses[i + 3], poses[i + 4], poses[i + 5], poses[i + 6]));
  frame.contact_forces = contact_forces_.read(index);
  if (held_) frame.held = held_->read(index);
  if (wrenches_) frame.wrenches = wrenches_->read(index);
  if (shape_wrenches_) frame.shape_wrenches = shape_wrenches_->read(index);
  tears_.complete(index, frame);
  check_frame(frame, contents_, folder_, index);
  return frame;
}

Frame Recording::at(double time) const {
  if (!(time + MUSLIN_SAME_TIME >= times_.front() && time - MUSLIN_SAME_TIME <= times_.back())) {
    throw InputError(folder_.string(), ": the run goes from ", times_.front(), " s to ", times_.back(),
                     " s, and has nothing at ", time, " s");
  }
  const auto next =
      static_cast<size_t>(std::ranges::upper_bound(times_, time + MUSLIN_SAME_TIME) - times_.begin());
  Frame blend = frame(next - 1);
  if (next == times_.size() || time - blend.time <= MUSLIN_SAME_TIME) return blend;

  const Frame later = frame(next);
  const double fraction = (time - blend.time) / (later.time - blend.time);
  blend.time = time;
  if (later.topology != blend.topology) tear_like(later.topology, blend);
  for (size_t i = 0; i < blend.positions.size(); ++i)
    blend.positions[i] = static_cast<float>(std::lerp(blend.positions[i], later.positions[i], fraction));
  for (size_t b = 0; b < blend.poses.size(); ++b) {
    Pose& pose = blend.poses[b];
    pose = {pose.position + (later.poses[b].position - pose.position) * fraction,
            slerp(pose.orientation, later.poses[b].orientation, fraction)};
  }
  return blend;
}

void check_frame(Frame& frame, const Scene& contents, const std::filesystem::path& folder, size_t index) {
  const auto fail = [&](const char* name, const auto&... cause) {
    throw InputError((folder / name).string(), ": frame ", index, ": ", cause...);
  };
  const size_t own = contents.vertex_count();
  for (size_t i = 0; i < frame.positions.size(); ++i) {
    if (!std::isfinite(frame.positions[i]))
      fail(i < 3 * own ? "positions.npy" : kTornPositionsName, "a position is not finite");
  }
  for (size_t body = 0; body < frame.poses.size(); ++body) {
    Pose& pose = frame.poses[body];
    const std::optional<Quaternion> orientation = unit_quaternion(to_library(pose).orientation);
    if (!orientation || !std::isfinite(pose.position.norm()))
      fail("poses.npy", "body ", body, " has no valid pose");
    pose.orientation = orientation.value_or(pose.orientation);
  }
  for (size_t vertex = 0; vertex < frame.held.size(); ++vertex) {
    const int32_t gripper = frame.held[vertex];
    if (gripper < -1 || gripper >= std::ssize(contents.grippers))
      fail(vertex < own ? kHeldName : kTornHeldName, "there is no gripper ", gripper);
  }
}

}  // namespace muslin::io
