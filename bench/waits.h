// What a caller in C waits for besides plain steps.
#pragma once

namespace muslin::bench {

/// Registers the family wait/..., for a small and a large shirt on one thread.
void add_waits();

}  // namespace muslin::bench
