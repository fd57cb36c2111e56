// A backend as the host sees it: memory, and the programs that run on it.
#pragma once

#include <cstddef>
#include <memory>
#include <stdexcept>
#include <string>

#include "kernels/call.h"

namespace muslin {

/// The device or instruction set that was asked for cannot be used.
struct BackendUnavailable : std::runtime_error {
  using std::runtime_error::runtime_error;
};
struct DeviceOutOfMemory : std::runtime_error {
  using std::runtime_error::runtime_error;
};
struct DeviceError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Calls take effect in order. Only `download` has to wait for those before it.
class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  [[nodiscard]] virtual const std::string& device_name() const = 0;
  /// The CUDA device's number, or -1 if the memory is the host's and calls are done when they return.
  [[nodiscard]] virtual int device_index() const = 0;
  /// CPU threads that the last step used.
  [[nodiscard]] virtual int thread_count() const = 0;

  /// Zeroed, and aligned to 64 bytes.
  virtual void* allocate(size_t bytes) = 0;
  virtual void release(void* memory) noexcept = 0;
  /// Host memory that `upload` reads only when its turn comes, and so never waits for.
  virtual void* allocate_staging(size_t bytes) = 0;
  virtual void release_staging(void* memory) noexcept = 0;
  virtual void upload(void* to, const void* from, size_t bytes) = 0;
  virtual void download(void* to, const void* from, size_t bytes) = 0;
  virtual void copy(void* to, const void* from, size_t bytes) = 0;

  /// See kernels/search/tree_order.h.
  virtual void order_tree(const Tree& tree, const Float4* position) = 0;
  /// How many of the call's jobs it would like to work on at once, each in a workspace of its own.
  [[nodiscard]] virtual int workspace_count(const Call& call) const = 0;
  /// See kernels/exchange.h and kernels/step.h.
  virtual void step(const Call& call) = 0;
};

enum class Simd { kWidest, kBaseline, kAvx2, kAvx512 };

/// With 0 threads, it picks them from the cores and the size of each job.
std::unique_ptr<Backend> make_cpu_backend(Simd simd, int threads);

/// Without a cudaStream_t it makes its own, and without a device it uses the calling thread's current one.
std::unique_ptr<Backend> make_cuda_backend(void* stream = nullptr, int device = -1);

}  // namespace muslin
