// Owns arrays in a backend's memory.
#pragma once

#include <algorithm>
#include <memory>
#include <unordered_map>
#include <vector>

#include "kernels/backend.h"

namespace muslin {

struct ReleaseMemory {
  Backend* backend = nullptr;
  bool staging = false;
  void operator()(char* memory) const {
    staging ? backend->release_staging(memory) : backend->release(memory);
  }
};
using Allocation = std::unique_ptr<char, ReleaseMemory>;

/// Zeroed.
inline Allocation allocate(Backend& backend, size_t bytes) {
  return {static_cast<char*>(backend.allocate(std::max<size_t>(bytes, 1))), {&backend}};
}

inline Allocation allocate_staging(Backend& backend, size_t bytes) {
  return {static_cast<char*>(backend.allocate_staging(std::max<size_t>(bytes, 1))), {&backend, true}};
}

/// An array that only grows, and then forgets what it held.
class GrowingArray {
 public:
  /// If it throws, nothing has changed.
  void grow(Backend& backend, size_t bytes, bool staging = false) {
    if (bytes <= size_) return;
    memory_ = staging ? allocate_staging(backend, bytes) : allocate(backend, bytes);
    size_ = bytes;
  }
  template <class T>
  [[nodiscard]] T* as() const {
    return reinterpret_cast<T*>(memory_.get());
  }
  [[nodiscard]] size_t size() const { return size_; }

 private:
  Allocation memory_;
  size_t size_ = 0;
};

/// The kernels' view of an array may be const; its owner's is not.
template <class T>
void upload(Backend& backend, const T* array, const std::vector<T>& values) {
  if (!values.empty()) backend.upload(const_cast<T*>(array), values.data(), values.size() * sizeof(T));
}

template <class T>
std::vector<T> download(Backend& backend, const T* array, size_t count) {
  std::vector<T> values(count);
  if (count > 0) backend.download(values.data(), array, count * sizeof(T));
  return values;
}

/// Keeps one copy of each constant array, however many worlds use it. Worlds that differ only in their fabric
/// thus share their topology.
class ConstantPool {
 public:
  explicit ConstantPool(Backend& backend) : backend_(backend) {}

  [[nodiscard]] Backend& backend() const { return backend_; }
  /// The bytes must have no padding.
  std::shared_ptr<char> share(const void* bytes, size_t size);

 private:
  struct Entry {
    size_t size;
    std::weak_ptr<char> memory;
  };

  Backend& backend_;
  std::unordered_multimap<size_t, Entry> entries_;  ///< By the hash of their bytes.
  size_t next_sweep_ = 0;
};

}  // namespace muslin
