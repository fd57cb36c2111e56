#include "src/runtime/device_memory.h"

namespace muslin {

std::unique_ptr<BlockPool::Block> BlockPool::take(size_t size, size_t slack, size_t count) {
  constexpr size_t kMaxExcess = 4;  // times the size
  auto found = free_.lower_bound(size);
  if (found == free_.end() || found->first > kMaxExcess * (size + slack)) {
    size += slack;
    const std::shared_ptr<char> slab = allocate(backend_, size * count);
    for (size_t k = 0; k < count; ++k)
      found = free_.emplace(size, std::shared_ptr<char>(slab, slab.get() + k * size));
  }
  return std::make_unique<Block>(*this, free_.extract(found));
}

void BlockPool::trim(size_t count) {
  while (free_.size() > count) free_.erase(free_.begin());
}

}  // namespace muslin
