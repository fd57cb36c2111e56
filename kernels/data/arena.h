// Cuts arrays out of one piece of memory.
#pragma once

#include "kernels/math/records.h"

namespace muslin {

/// Hands out consecutive arrays, each aligned to 64 bytes. Without memory, it only adds up their size.
class Arena {
 public:
  MUSLIN_FN explicit Arena(char* memory) : memory_(memory) {}

  template <class T>
  MUSLIN_FN void take(T*& array, size_t count) {
    array = memory_ == nullptr ? nullptr : reinterpret_cast<T*>(memory_ + size_);
    size_ += (count * sizeof(T) + 63) / 64 * 64;
  }
  template <class T>
  MUSLIN_FN void take(Array<T>& array, size_t count) {
    take(array.data, count);
  }
  /// Leaves the array as it is unless the arena then has at most `room` bytes.
  template <class T>
  MUSLIN_FN void take_within(size_t room, Array<T>& array, size_t count) {
    if (size_ + count * sizeof(T) <= room) take(array, count);
  }
  [[nodiscard]] MUSLIN_FN size_t size() const { return size_; }

 private:
  char* memory_;
  size_t size_ = 0;
};

}  // namespace muslin
