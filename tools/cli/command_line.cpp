#include "tools/cli/command_line.h"

#include <cmath>
#include <cxxopts.hpp>
#include <iostream>

#include "src/support/diagnostics.h"

namespace muslin::tools {
namespace {

cxxopts::Options describe(const Syntax& syntax) {
  cxxopts::Options options(syntax.command, syntax.purpose + '\n');
  options.custom_help(syntax.usage).positional_help("").set_width(100);
  cxxopts::OptionAdder add = options.add_options();
  add(syntax.file_kind, "", cxxopts::value<std::string>());
  for (const Option& option : syntax.options) {
    if (option.value.empty()) {
      options.add_options(option.group)(option.names, option.help);
    } else {
      options.add_options(option.group)(option.names, option.help, cxxopts::value<std::string>(),
                                        option.value);
    }
  }
  add("h,help", "Show this help");
  options.parse_positional(syntax.file_kind);
  return options;
}

cxxopts::ParseResult parse(cxxopts::Options& options, std::span<const char* const> arguments,
                           const Syntax& syntax) {
  try {
    return options.parse(static_cast<int>(arguments.size()), arguments.data());
  } catch (const std::exception& error) {  // cxxopts 3.0 and 3.1 name their base class differently
    throw InputError(error.what(), "; see ", syntax.command, " --help");
  }
}

double number_in(const std::string& text, const std::string& option, double min, double max) {
  const std::optional<double> number = parse_number(text);
  if (!number || *number < min || *number > max)
    throw InputError("--", option, ": expected a number from ", min, " to ", max, ", found ", quote(text));
  return *number;
}

}  // namespace

std::optional<CommandLine> parse_command_line(const Syntax& syntax, std::span<const char* const> arguments) {
  cxxopts::Options options = describe(syntax);
  const cxxopts::ParseResult result = parse(options, arguments, syntax);
  if (result.count("help") > 0) {
    std::cout << options.help();
    return std::nullopt;
  }
  const std::string usage = concat("; usage: ", syntax.command, ' ', syntax.usage);
  const std::vector<std::string>& rest = result.unmatched();
  const size_t expected = syntax.takes_second_file ? 1 : 0;
  if (rest.size() > expected) throw InputError("unexpected argument ", quote(rest[expected]), usage);

  CommandLine line;
  for (const cxxopts::KeyValue& argument : result.arguments()) {
    if (!line.values.insert_or_assign(argument.key(), argument.value()).second && syntax.refuses_repeats)
      throw InputError("--", argument.key(), " is given more than once");
  }
  line.file = line.find(syntax.file_kind).value_or("");
  if (line.file.empty() && !syntax.file_is_optional)
    throw InputError("no ", syntax.file_kind, ' ', syntax.file_noun, " was given", usage);
  if (rest.size() < expected && !syntax.second_is_optional)
    throw InputError("no second ", syntax.file_kind, ' ', syntax.file_noun, " was given", usage);
  if (!rest.empty()) line.second_file = rest[0];
  return line;
}

std::vector<std::string> read_list(const CommandLine& line, const std::string& option, char separator) {
  const std::optional<std::string> text = line.find(option);
  std::vector<std::string> parts;
  for (size_t start = 0; text && start <= text->size();) {
    const size_t end = std::min(text->find(separator, start), text->size());
    parts.emplace_back(trim(std::string_view(*text).substr(start, end - start)));
    start = end + 1;
  }
  return parts;
}

std::vector<double> read_numbers(const CommandLine& line, const std::string& option, double min, double max) {
  std::vector<double> numbers;
  for (const std::string& part : read_list(line, option))
    numbers.push_back(number_in(part, option, min, max));
  return numbers;
}

std::optional<double> read_number(const CommandLine& line, const std::string& option, double min,
                                  double max) {
  const std::optional<std::string> text = line.find(option);
  return text ? std::optional(number_in(*text, option, min, max)) : std::nullopt;
}

std::optional<int> read_count(const CommandLine& line, const std::string& option, int min, int max) {
  const std::optional<double> number = read_number(line, option, min, max);
  if (!number) return std::nullopt;
  if (*number != std::floor(*number))
    throw InputError("--", option, ": expected a whole number, found ", *number);
  return static_cast<int>(*number);
}

}  // namespace muslin::tools
