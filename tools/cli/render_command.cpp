#include <thread>

#include "tools/cli/commands.h"
#include "tools/cli/look_options.h"
#include "tools/common/png.h"
#include "tools/export/video.h"

namespace muslin::tools {
namespace {

/// By default, cloth is subdivided up to this many triangles.
constexpr size_t kCoarseTriangles = 120'000;
constexpr double kMaxPixels = 1e8;
/// Players slow down a GIF with a higher frame rate.
constexpr double kMaxGifFps = 50;
constexpr double kUsualVideoFps = 60;

Syntax render_syntax() {
  Syntax syntax{
      "muslin render",
      "RUN [RUN] [options]",
      "Draws a run as a picture or a video, with no need of a display. Two runs, or several styles or\n"
      "times with commas between them, go side by side under one camera.",
      "run",
      {{"o,out", "FILE", "A .png, .gif or .mp4, or numbered pictures such as ####.png (default: RUN.png)"},
       {"size", "WxH", "Of each panel, in pixels (default: 800x800)"}},
      "folder",
      true,
      true};
  add_time_options(syntax, "The time of a single picture (default: the run's end)");
  syntax.options.push_back({"speed", "N", "Play N times as fast as the run (default: 1)"});
  add_look_options(syntax);
  syntax.options.insert(syntax.options.end(),
                        {{"no-labels", "", "Leave out captions and the colour scale"},
                         {"draft", "", "Hard shadows and edges, in far less time"},
                         {"threads", "N", "Threads to draw with (default: all cores)"}});
  return syntax;
}

MontageDef read_montage_def(const CommandLine& line, std::span<const OpenRun> runs) {
  int subdivisions = kMaxSubdivisions;
  for (const OpenRun& run : runs)
    subdivisions = std::min(subdivisions, affordable_subdivisions(run.stage, kCoarseTriangles));
  MontageDef def = read_look_options(line, subdivisions);
  std::tie(def.width, def.height) = read_size(line, def.width, def.height);
  def.has_labels = !line.has("no-labels");
  def.effort.is_draft = line.has("draft");
  def.effort.is_fine = true;
  def.effort.threads = read_count(line, "threads", 0, 1024).value_or(0);
  if (def.effort.threads == 0) def.effort.threads = std::clamp(std::thread::hardware_concurrency(), 1U, 16U);
  for (const OpenRun& run : runs) warn_of_omissions(line, def, run.stage.contents());
  return def;
}

}  // namespace

int render_command(std::span<const char* const> arguments) {
  const std::optional<CommandLine> line = parse_command_line(render_syntax(), arguments);
  if (!line) return kExitDone;
  std::vector<OpenRun> runs;
  runs.emplace_back(line->file);
  if (!line->second_file.empty()) runs.emplace_back(line->second_file);
  const RunReader& longest = std::ranges::max_element(runs, {}, [](const OpenRun& run) {
                               return run.recording.times().back();
                             })->recording;

  const std::filesystem::path path = read_destination(*line, {".png", ".gif", ".mp4"});
  const bool is_video = extension_of(path) != ".png", is_still = !is_video && !is_numbered(path);
  const double max_fps = extension_of(path) == ".gif"     ? kMaxGifFps
                         : is_video && !line->find("fps") ? kUsualVideoFps
                                                          : 1e6;
  const Timeline timeline =
      is_still
          ? Timeline{read_moments(*line, longest, "give --out a name such as run.mp4 or 'frames/####.png'")}
          : read_timeline(*line, longest, max_fps, read_number(*line, "speed", 1e-3, 1e3).value_or(1));
  const MontageDef def = read_montage_def(*line, runs);
  const Montage montage(runs, def, timeline.times);
  const auto [columns, rows] = montage.grid(is_still ? timeline.times.size() : 1);
  if (1.0 * columns * rows * def.width * def.height > kMaxPixels)
    throw InputError(columns * rows, " panels of that --size are over ", kMaxPixels / 1e6, " million pixels");

  return write_frames(path, timeline,
                      [&, width = columns * def.width, height = rows * def.height](const auto& progress) {
                        if (is_still) return write_png(path, montage.draw(timeline.times));
                        std::optional<Video> video;
                        if (is_video) video.emplace(path, width, height, timeline.fps);
                        for (size_t index = 0; index < timeline.times.size(); ++index) {
                          const Image image = montage.draw({&timeline.times[index], 1});
                          video ? video->append(image) : write_png(numbered(path, index), image);
                          progress(index + 1);
                        }
                        if (video) video->finish();
                      });
}

}  // namespace muslin::tools
