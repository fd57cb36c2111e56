#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

namespace muslin {

struct ProcessResult {
  int status = 0;  ///< The exit status, or minus the signal that ended the process.
  std::string output;
};

/// A child process whose standard input and output lead to this object. It is killed unless `finish` is
/// called.
class Process {
 public:
  /// Looks the program up in PATH, and uses no shell. With `error_log`, standard error goes to that file.
  explicit Process(std::vector<std::string> arguments, const std::string& error_log = "");
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  /// The errno value with which the start failed, or 0.
  [[nodiscard]] int start_error() const { return start_error_; }

  /// Returns false if the child no longer reads its input.
  [[nodiscard]] bool write(std::string_view bytes) const;

  /// Ends the child's input, collects its output and waits for it.
  ProcessResult finish();

 private:
  int socket_ = -1;
  pid_t child_ = 0;
  int start_error_ = 0;
};

/// Runs a program to its end. Gives nothing if it cannot be started.
std::optional<ProcessResult> run_process(std::vector<std::string> arguments, std::string_view input = "");

/// The Python that is expected to have OpenUSD: MUSLIN_USD_PYTHON if that is set, else the environment that
/// the set-up scripts install, else python3.
std::string usd_python();

}  // namespace muslin
