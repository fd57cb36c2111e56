#include "tools/cli/run_options.h"

#include <cmath>
#include <cxxopts.hpp>
#include <iostream>

#include "tools/scene/names.h"

namespace muslin::tools {
namespace {

constexpr double kMaxThreads = 1024;
constexpr const char* kUsage = "SCENE.json --out DIR [options]";

cxxopts::Options describe_options() {
  cxxopts::Options options("muslin run",
                           "Simulates a scene, and writes its frames, a report and a picture.\n");
  options.custom_help(kUsage).positional_help("").set_width(100);
  // Numbers are taken as text, so that a complaint can name the option.
  const auto text = [] { return cxxopts::value<std::string>(); };
  cxxopts::OptionAdder add = options.add_options();
  add("scene", "The scene file", text());
  add("o,out", "The run folder; a run that is already there is replaced", text(), "DIR");
  add("solver", "auto, vbd or pd (default: the scene's)", text(), "NAME");
  add("backend", "auto, cpu or cuda (default: auto, which takes a GPU if there is one)", text(), "NAME");
  add("threads", "Threads of the CPU backend (default: 0, which picks them)", text(), "N");
  add("duration", "Seconds to simulate (default: the scene's)", text(), "S");
  add("h,help", "Show this help");
  options.parse_positional("scene");
  return options;
}

std::optional<std::string> value_of(const cxxopts::ParseResult& result, const std::string& option) {
  return result.count(option) > 0 ? std::optional(result[option].as<std::string>()) : std::nullopt;
}

SceneOverrides read_overrides(const cxxopts::ParseResult& result) {
  SceneOverrides overrides;
  if (const auto name = value_of(result, "solver")) overrides.solver = solver_named(*name, "--solver");
  if (const auto name = value_of(result, "backend")) overrides.backend = backend_named(*name, "--backend");
  if (const auto text = value_of(result, "threads")) {
    const double count = parse_number(*text).value_or(-1);
    if (count < 0 || count > kMaxThreads || count != std::floor(count)) {
      throw InputError("--threads: expected a whole number from 0 to ", kMaxThreads, ", found ",
                       quote(*text));
    }
    overrides.thread_count = static_cast<uint32_t>(count);
  }
  if (const auto text = value_of(result, "duration")) {
    overrides.duration = parse_number(*text);
    if (overrides.duration.value_or(-1) < 0) {
      throw InputError("--duration: expected 0 seconds or more, found ", quote(*text));
    }
  }
  return overrides;
}

cxxopts::ParseResult parse(cxxopts::Options& options, std::span<const char* const> arguments) {
  try {
    return options.parse(static_cast<int>(arguments.size()), arguments.data());
  } catch (const std::exception& error) {  // cxxopts 3.0 and 3.1 name their base class differently
    throw InputError(error.what(), "; see muslin run --help");
  }
}

}  // namespace

std::optional<RunOptions> parse_run_options(std::span<const char* const> arguments) {
  cxxopts::Options options = describe_options();
  const cxxopts::ParseResult result = parse(options, arguments);
  if (result.count("help") > 0) {
    std::cout << options.help();
    return std::nullopt;
  }
  if (!result.unmatched().empty()) {
    throw InputError("unexpected argument ", quote(result.unmatched().front()), "; usage: muslin run ",
                     kUsage);
  }
  const std::string scene = value_of(result, "scene").value_or("");
  const std::string folder = value_of(result, "out").value_or("");
  if (scene.empty()) throw InputError("no scene file was given; usage: muslin run ", kUsage);
  if (folder.empty() || folder.starts_with("--")) {
    throw InputError("--out needs a folder; usage: muslin run ", kUsage);
  }
  return RunOptions{scene, folder, read_overrides(result)};
}

}  // namespace muslin::tools
