#pragma once

#include <sys/types.h>

#include "tools/common/image.h"
#include "tools/export/destination.h"

namespace muslin::tools {

/// A GIF or MP4 file, which ffmpeg encodes. The file is replaced only by `finish`.
class Video {
 public:
  /// Throws InputError if there is no ffmpeg.
  Video(const std::filesystem::path& path, int width, int height, double fps);
  ~Video();
  Video(const Video&) = delete;
  Video& operator=(const Video&) = delete;

  void append(const Image& frame);
  void finish();

 private:
  /// Returns whether ffmpeg succeeded.
  bool close_and_wait();
  [[noreturn]] void fail();

  std::filesystem::path path_;
  Workshop workshop_;
  int socket_ = -1;
  pid_t child_ = 0;
};

}  // namespace muslin::tools
