#pragma once

#include <filesystem>
#include <optional>

#include "src/io/run/frame_arrays.h"
#include "src/io/run/report.h"

namespace muslin::io {

/// Keeps other runs out of a folder, until it is destroyed or the process ends. Readers need none.
class FolderLock {
 public:
  /// Throws InputError if another run has the folder. Where the file system has no locks, it does nothing.
  explicit FolderLock(const std::filesystem::path& folder);
  ~FolderLock();
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;

 private:
  int descriptor_;
};

/// The files of a run, written as it goes. Failures throw std::system_error and leave earlier frames
/// readable. A folder that another run is writing to throws InputError.
class RunFolder {
 public:
  /// Makes the folder if need be, and replaces any run in it, but only after the new run's meshes have
  /// been written. The scene must outlive this object.
  RunFolder(const std::filesystem::path& path, const Scene& scene);

  /// Goes on after the frames that `report` counts, and drops any later ones. If the arrays are damaged it
  /// throws InputError, and changes nothing.
  RunFolder(const Recording& recording, const Scene& scene, const Report& report);

  void append(const Frame& frame) { arrays_->append(frame); }
  void write_report(const Report& report) const;

  /// Flushes the frames so far to the disk, and then replaces the checkpoint atomically.
  void write_checkpoint(std::string_view bytes);

 private:
  void remove_derived_files() const;
  void start_anew();

  const Scene& scene_;
  std::filesystem::path path_;
  FolderLock lock_;
  std::optional<FrameArrays> arrays_;
};

}  // namespace muslin::io
