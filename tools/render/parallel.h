#pragma once

#include <functional>

namespace muslin::tools {

/// Calls `work` with each number below `count`, on up to `threads` threads, and passes on what it throws.
void parallel_for(int count, unsigned threads, const std::function<void(int)>& work);

}  // namespace muslin::tools
