// Options that `muslin view`, `muslin render` and `muslin export` share.
#pragma once

#include <functional>

#include "tools/cli/command_line.h"
#include "tools/render/montage.h"

namespace muslin::tools {

/// --subdivide, --quilt, --stitch and --stitch-spacing.
void add_finish_options(Syntax& syntax, std::string_view default_subdivisions);
Finish read_finish(const CommandLine& line, int default_subdivisions);

/// The options of add_finish_options, and all others that decide how a picture looks.
void add_look_options(Syntax& syntax);
/// Fills all of a MontageDef but its size, labels and effort.
MontageDef read_look_options(const CommandLine& line, int default_subdivisions);
/// Warns of what the options ask for and these cloths cannot show.
void warn_of_omissions(const CommandLine& line, const MontageDef& def, const muslin_contents& contents);

/// --size.
std::pair<int, int> read_size(const CommandLine& line, int width, int height);

/// The times that a file gets.
struct Timeline {
  std::vector<double> times;
  double fps = 30;
};

/// --at, --from, --until and --fps.
void add_time_options(Syntax& syntax, std::string_view about_at);
/// For a file with many frames. By default it has the run's own, up to `max_fps`.
Timeline read_timeline(const CommandLine& line, const RunReader& run, double max_fps, double speed = 1);
/// For a file of one moment or a few. By default that is the run's last.
std::vector<double> read_moments(const CommandLine& line, const RunReader& run, std::string_view remedy);

/// --out, by default named after the run. Its extension must be one of those listed, the first by default.
std::filesystem::path read_destination(const CommandLine& line,
                                       const std::vector<std::string_view>& extensions);

/// Calls `write` with a function for reporting how many of the frames are done, which shows a progress bar
/// and throws after Ctrl-C. Returns the exit status.
int write_frames(const std::filesystem::path& path, const Timeline& timeline,
                 const std::function<void(const std::function<void(size_t)>&)>& write);

}  // namespace muslin::tools
