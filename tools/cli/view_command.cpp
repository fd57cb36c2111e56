#include <thread>

#include "tools/cli/commands.h"
#include "tools/cli/look_options.h"
#include "tools/cli/options.h"
#include "tools/cli/signals.h"
#include "tools/view/viewer.h"

namespace muslin::tools {
namespace {

/// By default, cloth is subdivided up to this many triangles.
constexpr size_t kLiveTriangles = 30'000;

std::vector<Option> live_options() {
  Syntax syntax;
  add_run_options(syntax);
  std::erase_if(syntax.options, [](const Option& option) { return option.names == "duration"; });
  return syntax.options;
}

bool is_run(const CommandLine& line) {
  std::error_code ignored;
  return std::filesystem::is_directory(line.file, ignored);
}

std::unique_ptr<Player> open_player(const CommandLine& line) {
  if (!is_run(line)) return play_live(OpenScene(line.file, read_run_options(line)));
  for (const Option& option : live_options()) {
    if (line.find(option.names))
      throw InputError("--", option.names, " is for a scene, and ", line.file,
                       " is a run, which is only played");
  }
  return play_recording(line.file);
}

}  // namespace

int view_command(std::span<const char* const> arguments) {
  Syntax syntax{"muslin view",
                "SCENE.json|RUN [options]",
                "Opens a window that simulates a scene live, or plays a run's folder.",
                "scene",
                live_options(),
                "file or run folder"};
  syntax.options.insert(
      syntax.options.end(),
      {{"paused", "", "Wait at the start"}, {"size", "WxH", "Of the picture, in pixels (default: 960x720)"}});
  add_look_options(syntax);
  const std::optional<CommandLine> line = parse_command_line(syntax, arguments);
  if (!line) return kExitDone;

  const std::unique_ptr<Player> player = open_player(*line);
  ViewerDef def{read_look_options(*line, affordable_subdivisions(player->stage(), kLiveTriangles)),
                line->has("paused"), [] { return stop_signal() != 0; },
                [](const std::string& text) { print_warnings({text}); }};
  if (def.picture.styles.size() > 1)
    throw InputError("--style: a window shows one style at a time; muslin render sets several side by side");
  // A live world gets the other half of the cores.
  const unsigned cores = std::thread::hardware_concurrency() / (is_run(*line) ? 1 : 2);
  def.picture.effort.threads = std::clamp(cores, 1U, 16U);
  warn_of_omissions(*line, def.picture, player->stage().contents());
  const auto [width, height] = read_size(*line, 960, 720);
  catch_signals();
  const std::unique_ptr<Window> window = open_window("Muslin: " + printable(line->file), width, height);
  run_viewer(*window, *player, def);
  return stop_signal() != 0 ? kExitSignal + stop_signal() : kExitDone;
}

}  // namespace muslin::tools
