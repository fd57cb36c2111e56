#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace muslin::tools {

struct Option {
  std::string names;  ///< "out", or "o,out" with a short form.
  std::string value;  ///< What the help calls its value; empty for a switch.
  std::string help;
  std::string group{};  ///< Its heading in the help, if any.
};

/// A subcommand that takes one file or two, and options.
struct Syntax {
  std::string command;  ///< Such as "muslin run".
  std::string usage;
  std::string purpose;
  std::string file_kind;  ///< Such as "scene".
  std::vector<Option> options;
  std::string file_noun = "file";
  bool takes_second_file = false;
  bool second_is_optional = false;
  bool file_is_optional = false;
  bool refuses_repeats = false;  ///< Otherwise an option's last value counts.
};

/// Values stay text, so that a complaint about one can name its option.
struct CommandLine {
  std::string file, second_file;
  std::map<std::string, std::string> values;  ///< By long name.

  [[nodiscard]] std::optional<std::string> find(const std::string& option) const {
    const auto found = values.find(option);
    return found == values.end() ? std::nullopt : std::optional(found->second);
  }

  /// Whether a switch is on.
  [[nodiscard]] bool has(const std::string& option) const { return find(option) == "true"; }
};

/// Parses the arguments from the subcommand's name on. Prints the help and returns nothing if they ask for
/// it. Throws InputError.
std::optional<CommandLine> parse_command_line(const Syntax& syntax, std::span<const char* const> arguments);

/// The parts of an option's value between commas. None if the option is absent.
std::vector<std::string> read_list(const CommandLine& line, const std::string& option, char separator = ',');
std::vector<double> read_numbers(const CommandLine& line, const std::string& option, double min, double max);
std::optional<double> read_number(const CommandLine& line, const std::string& option, double min, double max);
std::optional<int> read_count(const CommandLine& line, const std::string& option, int min, int max);

}  // namespace muslin::tools
