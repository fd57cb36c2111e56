#include "src/support/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <system_error>
#include <tuple>

namespace muslin {

Process::Process(std::vector<std::string> arguments, const std::string& error_log) {
  std::vector<char*> argv;
  for (std::string& argument : arguments) argv.push_back(argument.data());
  argv.push_back(nullptr);

  // Unlike a pipe, a socket can be written to without the risk of SIGPIPE.
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw std::system_error(errno, std::generic_category(), "socketpair");
  posix_spawn_file_actions_t actions{};
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, ends[0], STDOUT_FILENO);
  if (!error_log.empty())
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, error_log.c_str(), O_WRONLY | O_CREAT, 0600);
  start_error_ = posix_spawnp(&child_, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[0]);
  socket_ = ends[1];
}

Process::~Process() {
  if (start_error_ == 0 && child_ > 0 && kill(child_, SIGKILL) == 0)
    TEMP_FAILURE_RETRY(waitpid(child_, nullptr, 0));
  close(socket_);
}

bool Process::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t sent = TEMP_FAILURE_RETRY(send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL));
    if (sent < 0) return false;
    bytes.remove_prefix(sent);
  }
  return true;
}

ProcessResult Process::finish() {
  shutdown(socket_, SHUT_WR);
  std::string output;
  std::array<char, 1 << 16> buffer{};
  for (ssize_t count = 0; (count = TEMP_FAILURE_RETRY(read(socket_, buffer.data(), buffer.size()))) > 0;)
    output.append(buffer.data(), count);
  int status = 0;
  if (child_ > 0) TEMP_FAILURE_RETRY(waitpid(child_, &status, 0));
  child_ = 0;
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), std::move(output)};
}

std::optional<ProcessResult> run_process(std::vector<std::string> arguments, std::string_view input) {
  Process process(std::move(arguments));
  if (process.start_error() != 0) return std::nullopt;
  std::ignore = process.write(input);  // a child that stops early says why by its status
  return process.finish();
}

std::string usd_python() {
  if (const char* chosen = std::getenv("MUSLIN_USD_PYTHON"); chosen != nullptr && *chosen != 0) return chosen;
  std::error_code ignored;
  const std::filesystem::path beside =
      std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path() / "usd-venv/bin/python";
  if (beside.is_absolute() && std::filesystem::exists(beside, ignored)) return beside.string();
  return std::filesystem::exists(MUSLIN_INSTALLED_USD_PYTHON, ignored) ? MUSLIN_INSTALLED_USD_PYTHON
                                                                       : "python3";
}

}  // namespace muslin
