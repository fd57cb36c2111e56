#pragma once

#include "tools/formats/npy.h"
#include "tools/measure/contents.h"
#include "tools/measure/recorded_tears.h"
#include "tools/run/frame.h"

namespace muslin::tools {

/// A run folder, open for reading. It has at least one frame, and frames stay on disk until they are asked
/// for. Anything that is missing or damaged throws InputError.
class Recording {
 public:
  /// A time this near to a frame's is that frame's [s]. It covers times that are typed to six digits.
  static constexpr double kSameTime = 1e-5;

  explicit Recording(const std::filesystem::path& folder);

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  [[nodiscard]] const RunContents& contents() const { return contents_; }
  [[nodiscard]] const std::vector<double>& times() const { return times_; }
  [[nodiscard]] const RecordedTears& tears() const { return tears_; }

  /// Without its wrenches.
  [[nodiscard]] Frame frame(size_t index) const;
  [[nodiscard]] std::vector<Pose> poses(size_t index) const;

  /// Positions and poses are blended between the frames around `time`, and held vertices and contact forces
  /// are those of the earlier one. What tears between the two is torn already. A time outside the run is an
  /// error.
  [[nodiscard]] Frame at(double time) const;

  /// Throws unless the time is within the run.
  void require_time(double time) const;

 private:
  std::filesystem::path folder_;
  RunContents contents_;
  std::vector<double> times_;
  NpyReader<float> positions_;
  NpyReader<double> poses_;
  NpyReader<float> contact_forces_;
  RecordedTears tears_;
  std::optional<NpyReader<int32_t>> held_;
};

/// Where a frame has each vertex of a cloth, those that tearing added to it included. The list ascends, and
/// an index into it is the cloth's own number for the vertex.
std::vector<uint32_t> vertices_of(const RecordedCloth& cloth, const Topology& topology);

/// The vertices of a cloth that a gripper holds, in the cloth's own numbering.
std::vector<uint32_t> held_by(const Frame& frame, size_t gripper, const RecordedCloth& cloth);

}  // namespace muslin::tools
