#include "tools/export/video.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <fstream>
#include <system_error>
#include <utility>

#include "tools/common/diagnostics.h"

namespace muslin::tools {
namespace {

constexpr const char* kLogName = "ffmpeg.log";

// Dithering would crawl from frame to frame, and these pictures have few enough hues to do without.
constexpr const char* kGifOptions = "-vf split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none -f gif";
// What every player takes: even sides, and 4:2:0 colour.
constexpr const char* kMp4Options =
    "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2:color=0xf1f0ed,scale=out_color_matrix=bt709,format=yuv420p "
    "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -crf 18 -movflags +faststart -f mp4";

}  // namespace

Video::Video(const std::filesystem::path& path, int width, int height, double fps)
    : path_(path), workshop_(path) {
  const std::string options = concat("ffmpeg -loglevel error -f rawvideo -pixel_format rgb24 -video_size ",
                                     width, 'x', height, " -framerate ", std::to_string(fps), " -i pipe:0 ",
                                     extension_of(path) == ".gif" ? kGifOptions : kMp4Options);
  std::vector<std::string> arguments;
  for (const std::string_view word : split_words(options)) arguments.emplace_back(word);
  arguments.push_back("file:" + workshop_.draft().string());
  std::vector<char*> argv;
  for (std::string& argument : arguments) argv.push_back(argument.data());
  argv.push_back(nullptr);

  // Unlike a pipe, a socket can be written to without the risk of SIGPIPE.
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw std::system_error(errno, std::generic_category(), "socketpair");
  const std::filesystem::path log = workshop_.folder() / kLogName;
  posix_spawn_file_actions_t actions{};
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, log.c_str(), O_WRONLY | O_CREAT, 0600);
  const int error = posix_spawnp(&child_, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[0]);
  socket_ = ends[1];
  if (error == 0) return;
  close(socket_);
  throw InputError(path.string(), ": GIF and MP4 need ffmpeg, which cannot be started (",
                   std::generic_category().message(error),
                   "). Install it, as with sudo apt-get install ffmpeg, or write numbered pictures with "
                   "--out 'frames/####.png'.");
}

Video::~Video() {
  if (child_ == 0) return;
  kill(child_, SIGKILL);
  close_and_wait();
}

void Video::append(const Image& frame) {
  for (size_t done = 0; done < frame.rgb.size();) {
    const ssize_t sent = send(socket_, &frame.rgb[done], frame.rgb.size() - done, MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) fail();
    done += static_cast<size_t>(std::max<ssize_t>(sent, 0));
  }
}

void Video::finish() {
  if (!close_and_wait()) fail();
  workshop_.deliver();
}

bool Video::close_and_wait() {
  close(socket_);
  int status = -1;
  for (const pid_t child = std::exchange(child_, 0); waitpid(child, &status, 0) < 0 && errno == EINTR;)
    continue;
  return status == 0;
}

void Video::fail() {
  if (child_ != 0) close_and_wait();
  const std::string log = concat(std::ifstream(workshop_.folder() / kLogName).rdbuf());
  throw std::runtime_error(concat(path_.string(), ": ffmpeg failed", log.empty() ? "" : ":\n", trim(log)));
}

}  // namespace muslin::tools
