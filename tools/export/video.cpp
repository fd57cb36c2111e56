#include "tools/export/video.h"

#include <fstream>
#include <system_error>

#include "src/support/diagnostics.h"

namespace muslin::tools {
namespace {

constexpr const char* kLogName = "ffmpeg.log";

// Dithering would crawl from frame to frame, and these pictures have few enough hues to do without.
constexpr const char* kGifOptions = "-vf split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none -f gif";
// What every player takes: even sides, and 4:2:0 colour.
constexpr const char* kMp4Options =
    "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2:color=0xf1f0ed,scale=out_color_matrix=bt709,format=yuv420p "
    "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -crf 18 -movflags +faststart -f mp4";

std::vector<std::string> ffmpeg_arguments(const std::filesystem::path& file, int width, int height,
                                          double fps) {
  const std::string options = concat("ffmpeg -loglevel error -f rawvideo -pixel_format rgb24 -video_size ",
                                     width, 'x', height, " -framerate ", std::to_string(fps), " -i pipe:0 ",
                                     extension_of(file) == ".gif" ? kGifOptions : kMp4Options);
  std::vector<std::string> arguments;
  for (const std::string_view word : split_words(options)) arguments.emplace_back(word);
  arguments.push_back("file:" + file.string());
  return arguments;
}

}  // namespace

Video::Video(const std::filesystem::path& path, int width, int height, double fps)
    : path_(path),
      staging_(path),
      ffmpeg_(ffmpeg_arguments(staging_.draft(), width, height, fps), staging_.folder() / kLogName) {
  if (ffmpeg_.start_error() == 0) return;
  throw InputError(path.string(), ": GIF and MP4 need ffmpeg, which cannot be started (",
                   std::generic_category().message(ffmpeg_.start_error()),
                   "). Install it, as with sudo apt-get install ffmpeg, or write numbered pictures with "
                   "--out 'frames/####.png'.");
}

void Video::append(const Image& frame) {
  if (!ffmpeg_.write({reinterpret_cast<const char*>(frame.rgb.data()), frame.rgb.size()})) fail();
}

void Video::finish() {
  if (ffmpeg_.finish().status != 0) fail();
  staging_.deliver();
}

void Video::fail() {
  ffmpeg_.finish();
  const std::string log = concat(std::ifstream(staging_.folder() / kLogName).rdbuf());
  throw std::runtime_error(concat(path_.string(), ": ffmpeg failed", log.empty() ? "" : ":\n", trim(log)));
}

}  // namespace muslin::tools
