// Owns arrays in a backend's memory.
#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <vector>

#include "kernels/backend.h"
#include "kernels/data/arena.h"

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

/// Allocates the arrays that carve(arena) takes.
template <class Carve>
Allocation allocate_arrays(Backend& backend, const Carve& carve) {
  Arena measure(nullptr);
  carve(measure);
  Allocation memory = allocate(backend, measure.size());
  Arena arena(memory.get());
  carve(arena);
  return memory;
}

template <class T>
void upload(Backend& backend, T* array, const std::vector<T>& values) {
  if (!values.empty()) backend.upload(array, values.data(), values.size() * sizeof(T));
}

template <class T>
std::vector<T> download(Backend& backend, const T* array, size_t count) {
  std::vector<T> values(count);
  if (count > 0) backend.download(values.data(), array, count * sizeof(T));
  return values;
}

/// Host memory with the alignment of a backend's, and zeroed.
class HostImage {
 public:
  explicit HostImage(size_t bytes = 0) : lines_((bytes + sizeof(Line) - 1) / sizeof(Line)) {}

  [[nodiscard]] char* data() const { return const_cast<char*>(reinterpret_cast<const char*>(lines_.data())); }
  [[nodiscard]] size_t size() const { return lines_.size() * sizeof(Line); }

 private:
  struct alignas(64) Line {
    char bytes[64];
  };
  std::vector<Line> lines_;
};

/// Hands out blocks of memory and takes them back, so that a batch whose worlds keep getting new fabrics does
/// not keep allocating.
class BlockPool {
  using Blocks = std::multimap<size_t, std::shared_ptr<char>>;  ///< By their size.

 public:
  /// Goes back to its pool, which must outlive it.
  class Block {
   public:
    Block(BlockPool& pool, Blocks::node_type node) : pool_(pool), node_(std::move(node)) {}
    Block(const Block&) = delete;
    Block& operator=(const Block&) = delete;
    ~Block() { pool_.free_.insert(std::move(node_)); }

    [[nodiscard]] char* data() const { return node_.mapped().get(); }

   private:
    BlockPool& pool_;
    Blocks::node_type node_;
  };

  explicit BlockPool(Backend& backend) : backend_(backend) {}

  /// A block of at least `size` bytes, with any contents. If none is free, one allocation makes `count` of
  /// them, each with `slack` bytes more. Both sizes are multiples of 64.
  std::unique_ptr<Block> take(size_t size, size_t slack, size_t count);
  /// Releases the smallest free blocks until so many are left.
  void trim(size_t count);

 private:
  Backend& backend_;
  Blocks free_;
};

}  // namespace muslin
