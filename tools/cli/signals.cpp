#include "tools/cli/signals.h"

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <ctime>

#include "tools/cli/commands.h"

namespace muslin::tools {
namespace {

// A second signal within this time is ignored, since supervisors such as timeout(1) deliver one twice.
constexpr double kRepeatSeconds = 1;

// These are global, since a signal handler takes no context.
std::atomic<int> first_signal{0};
std::atomic<double> first_signal_time{0};
static_assert(std::atomic<double>::is_always_lock_free);

void on_signal(int number) {
  timespec clock{};
  clock_gettime(CLOCK_MONOTONIC, &clock);
  const double now = static_cast<double>(clock.tv_sec) + 1e-9 * static_cast<double>(clock.tv_nsec);
  if (first_signal == 0) {
    first_signal_time = now;
    first_signal = number;
  } else if (now - first_signal_time > kRepeatSeconds) {
    std::_Exit(kExitSignal + number);
  }
}

}  // namespace

void catch_signals() {
  struct sigaction action {};
  action.sa_handler = on_signal;
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);

  struct sigaction hangup {};
  sigaction(SIGHUP, nullptr, &hangup);
  if (hangup.sa_handler != SIG_IGN) sigaction(SIGHUP, &action, nullptr);  // under nohup, carry on

  action.sa_handler = SIG_IGN;
  sigaction(SIGPIPE, &action, nullptr);
  sigaction(SIGXFSZ, &action, nullptr);
}

int stop_signal() { return first_signal; }

const char* stop_reason() {
  switch (first_signal) {
    case SIGINT:
      return "Ctrl-C";
    case SIGTERM:
      return "SIGTERM";
    case SIGHUP:
      return "SIGHUP";
    default:
      return nullptr;
  }
}

}  // namespace muslin::tools
