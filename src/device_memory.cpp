#include "src/device_memory.h"

#include <cstring>
#include <string_view>

namespace muslin {

std::shared_ptr<char> ConstantPool::share(const void* bytes, size_t size) {
  if (size == 0) return allocate(backend_, 0);
  const size_t hash = std::hash<std::string_view>()({static_cast<const char*>(bytes), size});
  for (auto [entry, end] = entries_.equal_range(hash); entry != end; ++entry) {
    std::shared_ptr<char> memory = entry->second.memory.lock();
    if (memory && entry->second.size == size &&
        std::memcmp(download(backend_, memory.get(), size).data(), bytes, size) == 0)
      return memory;
  }
  if (entries_.size() >= next_sweep_) {
    std::erase_if(entries_, [](const auto& entry) { return entry.second.memory.expired(); });
    next_sweep_ = 2 * entries_.size() + 64;
  }
  std::shared_ptr<char> memory = allocate(backend_, size);
  backend_.upload(memory.get(), bytes, size);
  entries_.insert({hash, {size, memory}});
  return memory;
}

}  // namespace muslin
