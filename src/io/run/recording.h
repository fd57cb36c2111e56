#pragma once

#include "src/io/formats/npy.h"
#include "src/io/play/frame.h"
#include "src/io/run/contents.h"
#include "src/io/run/recorded_tears.h"

namespace muslin::io {

/// A run folder, open for reading. It has at least one frame, and frames stay on disk until they are asked
/// for. Anything that is missing or damaged throws InputError.
class Recording {
 public:
  explicit Recording(const std::filesystem::path& folder);

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  [[nodiscard]] const Scene& contents() const { return contents_; }
  [[nodiscard]] const std::vector<double>& times() const { return times_; }
  [[nodiscard]] const RecordedTears& tears() const { return tears_; }

  [[nodiscard]] Frame frame(size_t index) const;

  /// Positions and poses are blended between the frames around `time`, and held vertices and contact forces
  /// are those of the earlier one. What tears between the two is torn already. A time outside the run is an
  /// error.
  [[nodiscard]] Frame at(double time) const;

 private:
  std::filesystem::path folder_;
  Scene contents_;
  std::vector<double> times_;
  NpyReader<float> positions_;
  NpyReader<double> poses_;
  NpyReader<float> contact_forces_;
  RecordedTears tears_;
  std::optional<NpyReader<int32_t>> held_;
  std::optional<NpyReader<double>> wrenches_,
      shape_wrenches_;  ///< Pictures and measurements do without these.
};

/// Throws InputError, naming the array in `folder` and the frame's index, for a position that is not finite,
/// a pose that is not valid or a gripper that does not exist. It normalises the orientations.
void check_frame(Frame& frame, const Scene& contents, const std::filesystem::path& folder, size_t index);

}  // namespace muslin::io
