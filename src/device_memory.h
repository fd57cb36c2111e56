// Owns arrays in a backend's memory.
#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "kernels/backend.h"

namespace muslin {

class DeviceMemory {
 public:
  explicit DeviceMemory(Backend& backend) : backend_(&backend) {}

  /// Lives as long as this object.
  template <class T>
  T* zeros(size_t count) {
    Allocation memory(backend_->allocate(std::max<size_t>(count, 1) * sizeof(T)), Release{backend_});
    allocations_.push_back(std::move(memory));
    return static_cast<T*>(allocations_.back().get());
  }

  template <class T>
  T* copy_of(const std::vector<T>& values) {
    T* array = zeros<T>(values.size());
    write(array, values);
    return array;
  }

  /// The kernels' view of an array may be const; its owner's is not.
  template <class T>
  void write(const T* array, const std::vector<T>& values) {
    if (!values.empty()) backend_->upload(const_cast<T*>(array), values.data(), values.size() * sizeof(T));
  }

  template <class T>
  std::vector<T> read(const T* array, size_t count) const {
    std::vector<T> values(count);
    if (count > 0) backend_->download(values.data(), array, count * sizeof(T));
    return values;
  }

 private:
  struct Release {
    Backend* backend;
    void operator()(void* memory) const { backend->release(memory); }
  };
  using Allocation = std::unique_ptr<void, Release>;

  Backend* backend_;
  std::vector<Allocation> allocations_;
};

}  // namespace muslin
