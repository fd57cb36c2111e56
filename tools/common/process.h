#pragma once

#include <optional>
#include <string>
#include <vector>

namespace muslin::tools {

struct ProcessResult {
  int status = 0;  ///< The exit status, or minus the signal that ended the process.
  std::string output;
};

/// Runs a program, looked up in PATH and without a shell, and collects its standard output. Gives nothing if
/// it cannot be started.
std::optional<ProcessResult> run_process(std::vector<std::string> arguments);

}  // namespace muslin::tools
