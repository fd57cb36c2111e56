// Any sequence of C calls gives statuses and finite results, and the laws of snapshots and batches hold
// throughout.
#include "tests/fuzz/caller.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data,
                                      size_t size) {  // NOLINT(readability-identifier-naming)
  using namespace muslin::fuzz;
  Choices choices({data, size});
  read_everything(play_calls(choices, 40).get());
  return 0;
}
