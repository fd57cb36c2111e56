// How the command uses libmuslin_io: owners for its handles, and ranges over its arrays.
#pragma once

#include <muslin/io.h>

#include <filesystem>
#include <memory>
#include <span>

#include "src/support/library.h"
#include "src/support/mesh_arrays.h"

namespace muslin::tools {

/// Throws InputError if a file or an argument was refused, and Error for any other failure.
void check_io(muslin_status status);

inline Warnings to_strings(const muslin_texts& texts) { return {texts.items, texts.items + texts.count}; }
void print_warnings(const Warnings& warnings);

inline auto cloths_of(const muslin_contents& all) { return std::span(all.cloths, all.cloth_count); }
inline auto bodies_of(const muslin_contents& all) { return std::span(all.bodies, all.body_count); }
inline auto grippers_of(const muslin_contents& all) { return std::span(all.grippers, all.gripper_count); }
inline auto shapes_of(const muslin_body_entry& body) { return std::span(body.shapes, body.shape_count); }
inline auto landmarks_of(const muslin_cloth_entry& cloth) {
  return std::span(cloth.landmarks, cloth.landmark_count);
}
inline auto positions_of(const muslin_frame& frame) {
  return std::span(frame.positions, size_t{3} * frame.vertex_count);
}
inline auto corners_of(const muslin_frame& frame) {
  return std::span(frame.triangles, size_t{3} * frame.triangle_count);
}

using muslin::mesh_of;
inline Mesh mesh_of(const muslin_frame& frame) { return from_arrays(positions_of(frame), corners_of(frame)); }

/// Where a frame has each vertex of a cloth, those that tearing added to it included. The list ascends, and
/// an index into it is the cloth's own number for the vertex.
std::vector<uint32_t> vertices_of(const muslin_cloth_entry& cloth, const muslin_frame& frame);

using FrameHandle = std::shared_ptr<const muslin_frame>;

class OpenScene {
 public:
  OpenScene(const std::filesystem::path& path, const muslin_scene_def& def);

  [[nodiscard]] muslin_scene* get() const { return handle_.get(); }
  [[nodiscard]] const muslin_scene_info& info() const { return *info_; }
  FrameHandle take_frame();
  Warnings take_warnings();

 private:
  std::unique_ptr<muslin_scene, decltype(&muslin_scene_destroy)> handle_{nullptr, muslin_scene_destroy};
  const muslin_scene_info* info_ = nullptr;
};

class RunReader {
 public:
  explicit RunReader(std::filesystem::path folder);

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  [[nodiscard]] const muslin_recording_info& info() const { return *info_; }
  [[nodiscard]] const muslin_contents& contents() const { return *info_->contents; }
  [[nodiscard]] std::span<const double> times() const { return {info_->times, info_->frame_count}; }
  [[nodiscard]] FrameHandle frame(size_t index) const;
  [[nodiscard]] FrameHandle at(double time) const;
  /// Throws InputError unless the time is within the run.
  void require_time(double time) const { std::ignore = at(time); }
  /// The run's status, which is empty without a report, and its warnings.
  [[nodiscard]] std::pair<std::string, Warnings> report() const;

 private:
  std::filesystem::path folder_;
  std::unique_ptr<muslin_recording, decltype(&muslin_recording_destroy)> handle_{nullptr,
                                                                                 muslin_recording_destroy};
  const muslin_recording_info* info_ = nullptr;
};

}  // namespace muslin::tools
