#pragma once

#include "src/io/run/recording.h"

namespace muslin::io {

/// The arrays of a run folder that grow with each frame. Failures throw std::system_error and leave earlier
/// frames readable.
class FrameArrays {
 public:
  /// Creates empty arrays.
  FrameArrays(const std::filesystem::path& folder, const Scene& scene);

  /// Opens a run's arrays, to append after its first `frames` (at least one). Throws InputError if they are
  /// damaged. Nothing changes before drop_later_frames.
  FrameArrays(const Recording& recording, const Scene& scene, size_t frames);

  void drop_later_frames();
  void append(const Frame& frame);

  /// Returns when the frames so far would outlast a power cut.
  void sync();

  /// Removes the files of an earlier run's tears.
  static void remove_tears(const std::filesystem::path& folder);

 private:
  FrameArrays(const std::filesystem::path& folder, const Scene& scene, std::optional<size_t> kept);

  /// Creates the arrays that a run gains when it first tears, or opens them to append after `kept` rows.
  void open_tears(const std::optional<TearRows>& kept);
  void append_tears(const Frame& frame);

  /// Visits times.npy last, so that every time that it lists has its data in the other arrays.
  template <class Visit>
  void for_each_array(const Visit& visit);

  std::filesystem::path folder_;
  std::shared_ptr<const Topology> topology_;  ///< Of the last frame.
  size_t vertex_count_;
  size_t frames_;
  NpyWriter<double> times_;
  NpyWriter<float> positions_;
  NpyWriter<float> contact_forces_;
  NpyWriter<double> poses_;
  NpyWriter<double> wrenches_;
  NpyWriter<double> shape_wrenches_;
  std::optional<NpyWriter<int32_t>> held_;
  std::optional<NpyWriter<float>> torn_positions_;
  std::optional<NpyWriter<int32_t>> torn_held_, torn_corners_, torn_vertices_;
};

}  // namespace muslin::io
