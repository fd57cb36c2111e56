#pragma once

namespace muslin::tools {

/// From now on, Ctrl-C, SIGTERM and SIGHUP only ask for a stop; another one, over a second later, ends the
/// process at once. A closed pipe or a file size limit makes the write fail instead of ending it.
void catch_signals();

/// The signal that asked for a stop, or 0.
int stop_signal();

/// The same in words, or null.
const char* stop_reason();

}  // namespace muslin::tools
