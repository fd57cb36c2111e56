#include "tools/measure/recording.h"

#include "tools/run/run_folder.h"

namespace muslin::tools {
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
      positions_(folder / "positions.npy", {contents_.vertex_count, 3}),
      poses_(folder / "poses.npy", {contents_.bodies.size(), kPoseSize}),
      contact_forces_(folder / kContactForcesName, {contents_.vertex_count}),
      tears_(folder, contents_, times_.size()) {
  positions_.require_rows(times_.size());
  poses_.require_rows(times_.size());
  contact_forces_.require_rows(times_.size());
  if (contents_.grippers.empty()) return;
  held_.emplace(folder / RunFolder::kHeldName, std::vector{contents_.vertex_count});
  held_->require_rows(times_.size());
}

std::vector<Pose> Recording::poses(size_t index) const {
  const std::vector<double> values = poses_.read(index);
  std::vector<Pose> list;
  for (size_t i = 0; i < values.size(); i += kPoseSize) {
    const Vector3 position = load_vector(&values[i]);
    const std::optional<Quaternion> orientation = unit_quaternion(&values[i + 3]);
    if (!orientation || !std::isfinite(position.norm())) {
      throw InputError((folder_ / "poses.npy").string(), ": frame ", index, ": body ", list.size(),
                       " has no valid pose");
    }
    list.push_back({position, *orientation});
  }
  return list;
}

Frame Recording::frame(size_t index) const {
  Frame frame;
  frame.time = times_.at(index);
  frame.positions = positions_.read(index);
  if (!std::ranges::all_of(frame.positions, [](float value) { return std::isfinite(value); }))
    throw InputError((folder_ / "positions.npy").string(), ": frame ", index, ": a position is not finite");
  frame.poses = poses(index);
  if (held_) frame.held = held_->read(index);
  frame.contact_forces = contact_forces_.read(index);
  tears_.complete(index, frame);
  for (size_t vertex = 0; vertex < frame.held.size(); ++vertex) {
    const int32_t gripper = frame.held[vertex];
    if (gripper < -1 || gripper >= std::ssize(contents_.grippers)) {
      const char* name = vertex < contents_.vertex_count ? RunFolder::kHeldName : kTornHeldName;
      throw InputError((folder_ / name).string(), ": frame ", index, ": there is no gripper ", gripper);
    }
  }
  return frame;
}

void Recording::require_time(double time) const {
  if (!(time + kSameTime >= times_.front() && time - kSameTime <= times_.back())) {
    throw InputError(folder_.string(), ": the run goes from ", times_.front(), " s to ", times_.back(),
                     " s, and has nothing at ", time, " s");
  }
}

Frame Recording::at(double time) const {
  require_time(time);
  const auto next = static_cast<size_t>(std::ranges::upper_bound(times_, time + kSameTime) - times_.begin());
  Frame blend = frame(next - 1);
  if (next == times_.size() || time - blend.time <= kSameTime) return blend;

  const Frame later = frame(next);
  const double share = (time - blend.time) / (later.time - blend.time);
  blend.time = time;
  if (later.topology != blend.topology) tear_like(later.topology, blend);
  for (size_t i = 0; i < blend.positions.size(); ++i)
    blend.positions[i] = static_cast<float>(std::lerp(blend.positions[i], later.positions[i], share));
  for (size_t b = 0; b < blend.poses.size(); ++b) {
    Pose& pose = blend.poses[b];
    pose = {pose.position + (later.poses[b].position - pose.position) * share,
            slerp(pose.orientation, later.poses[b].orientation, share)};
  }
  return blend;
}

std::vector<uint32_t> vertices_of(const RecordedCloth& cloth, const Topology& topology) {
  std::vector<uint32_t> vertices;
  for (uint32_t vertex = 0; vertex < topology.parents.size(); ++vertex) {
    const size_t parent = topology.parents[vertex];
    if (parent >= cloth.first_vertex && parent < cloth.first_vertex + cloth.mesh.vertex_count())
      vertices.push_back(vertex);
  }
  return vertices;
}

std::vector<uint32_t> held_by(const Frame& frame, size_t gripper, const RecordedCloth& cloth) {
  const std::vector<uint32_t> in_frame = vertices_of(cloth, *frame.topology);
  std::vector<uint32_t> vertices;
  for (uint32_t vertex = 0; vertex < in_frame.size(); ++vertex) {
    if (frame.held.at(in_frame[vertex]) == static_cast<int32_t>(gripper)) vertices.push_back(vertex);
  }
  return vertices;
}

}  // namespace muslin::tools
