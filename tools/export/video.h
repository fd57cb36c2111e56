#pragma once

#include "src/support/process.h"
#include "tools/common/image.h"
#include "tools/export/destination.h"

namespace muslin::tools {

/// A GIF or MP4 file, which ffmpeg encodes. The file is replaced only by `finish`.
class Video {
 public:
  /// Throws InputError if there is no ffmpeg.
  Video(const std::filesystem::path& path, int width, int height, double fps);

  void append(const Image& frame);
  void finish();

 private:
  [[noreturn]] void fail();

  std::filesystem::path path_;
  StagingFolder staging_;
  Process ffmpeg_;
};

}  // namespace muslin::tools
