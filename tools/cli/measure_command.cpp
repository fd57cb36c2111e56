#include <iostream>
#include <system_error>

#include "src/support/output_file.h"
#include "tools/cli/commands.h"
#include "tools/cli/options.h"
#include "tools/measure/plots.h"
#include "tools/measure/survey_files.h"
#include "tools/measure/tables.h"

namespace muslin::tools {
namespace {

using Path = std::filesystem::path;

std::optional<CommandLine> parse(Syntax syntax, std::span<const char* const> arguments) {
  syntax.file_noun = "folder";
  syntax.options.insert(
      syntax.options.end(),
      {{"at", "T,...", "Times to show, blended between frames (default: the last frame's)"},
       {"motion", "FROM,UNTIL", "When the bodies move, for travel and range (default: from their poses)"},
       {"pause", "S", "From the motion's end until the hem's range is taken (default: 0.5)"},
       {"all", "", "Also list each piece of a hanger, and each landmark's coordinates"}});
  return parse_command_line(syntax, arguments);
}

/// None if the option is absent.
std::vector<double> read_times(const CommandLine& line, const std::string& option) {
  std::vector<double> times;
  for (const std::string& part : read_list(line, option)) {
    if (times.emplace_back(parse_number(part).value_or(-1)) < 0)
      throw InputError("--", option, ": expected seconds, none negative, with commas between; found ",
                       quote(line.values.at(option)));
  }
  return times;
}

SurveyOptions read_survey_options(const CommandLine& line) {
  SurveyOptions options;
  options.moments = read_times(line, "at");
  if (const std::vector<double> ends = read_times(line, "motion"); !ends.empty()) {
    if (ends.size() != 2 || ends[0] >= ends[1])
      throw InputError("--motion: expected a time and a later one, such as 3,5");
    options.motion = Interval{ends[0], ends[1]};
  }
  if (const std::vector<double> pause = read_times(line, "pause"); !pause.empty()) {
    if (pause.size() > 1) throw InputError("--pause: expected one number of seconds");
    options.pause = pause[0];
  }
  return options;
}

void save(const Path& path, const std::string& content) {
  try {
    if (path.has_parent_path()) std::filesystem::create_directories(path.parent_path());
    replace_file(path, content);
  } catch (const std::system_error& error) {
    throw InputError(error.what(), "; --out chooses another place");
  }
  std::cout << "Wrote " << printable(path.string()) << '\n';
}

}  // namespace

int measure_command(std::span<const char* const> arguments) {
  const std::optional<CommandLine> line = parse(
      {"muslin measure",
       "RUN [options]",
       "Measures every frame in a folder that muslin run wrote. Prints a table, and saves plots and data.",
       "run",
       {{"o,out", "DIR", "Where to save them (default: the run's folder)"}}},
      arguments);
  if (!line) return kExitDone;
  const Path folder = read_folder_option(*line, line->file);
  const Survey survey = survey_run(line->file, read_survey_options(*line));
  print_warnings(survey.warnings);
  std::cout << format_survey(survey, line->has("all")) << '\n';
  save(folder / MUSLIN_RUN_PLOTS, plot_survey(survey));
  save(folder / MUSLIN_RUN_SUMMARY, summary_json(survey));
  save(folder / MUSLIN_RUN_SERIES, series_csv(survey));
  return kExitDone;
}

int compare_command(std::span<const char* const> arguments) {
  Syntax syntax{"muslin compare",
                "RUN RUN [options]",
                "Sets the measurements of two runs side by side, and plots them with their hems overlaid.",
                "run",
                {{"o,out", "FILE", "Where to save the plots, as SVG (default: comparison.svg)"}}};
  syntax.takes_second_file = true;
  const std::optional<CommandLine> line = parse(syntax, arguments);
  if (!line) return kExitDone;
  const Path picture = line->find("out").value_or("comparison.svg");
  if (lowercase(picture.extension().string()) != ".svg")
    throw InputError("--out: the plots are SVG, so give a name that ends in .svg, not ",
                     quote(picture.string()));
  const SurveyOptions options = read_survey_options(*line);
  const Survey a = survey_run(line->file, options), b = survey_run(line->second_file, options);
  print_warnings(a.warnings);
  print_warnings(b.warnings);
  if (a.cloths.size() != b.cloths.size()) {
    print_warnings({concat("the runs have ", a.cloths.size(), " and ", b.cloths.size(),
                           " cloths; they are paired in order, and the rest are left out")});
  }
  std::cout << format_comparison(a, b, line->has("all")) << '\n';
  save(picture, plot_comparison(a, b));
  return kExitDone;
}

}  // namespace muslin::tools
