#pragma once

#include <filesystem>
#include <optional>

#include "tools/common/image.h"
#include "tools/run/folder_lock.h"
#include "tools/run/frame_arrays.h"
#include "tools/run/report.h"

namespace muslin::tools {

/// The files of a run, written as it goes. Failures throw std::system_error and leave earlier frames
/// readable. A folder that another run is writing to throws InputError.
class RunFolder {
 public:
  static constexpr const char* kReportName = "report.json";
  static constexpr const char* kPictureName = "picture.png";
  static constexpr const char* kHeldName = "held.npy";
  static constexpr const char* kCheckpointName = "checkpoint.bin";
  /// What `muslin measure` adds.
  static constexpr const char* kSummaryName = "measurements.json";
  static constexpr const char* kSeriesName = "measurements.csv";
  static constexpr const char* kPlotsName = "measurements.svg";

  /// Makes the folder if need be, and replaces any run in it, once it has proved to take the new one's
  /// meshes. The scene must outlive this object.
  RunFolder(const std::filesystem::path& path, const Scene& scene);

  /// Goes on after the frames that `report` counts, and drops any later ones. If the arrays are damaged it
  /// throws InputError, and changes nothing.
  RunFolder(const Recording& recording, const Scene& scene, const Report& report);

  void append(const Frame& frame) { arrays_->append(frame); }
  void write_report(const Report& report) const;
  void write_picture(const Image& image) const;

  /// It reaches the disk after the frames so far, and whole or not at all.
  void write_checkpoint(std::string_view bytes);

 private:
  void remove_what_shows_the_end() const;
  void start_anew();

  const Scene& scene_;
  std::filesystem::path path_;
  FolderLock lock_;
  std::optional<FrameArrays> arrays_;
};

}  // namespace muslin::tools
