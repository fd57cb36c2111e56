// A backend as the host sees it: memory, and the programs that run on it.
#pragma once

#include <cstddef>
#include <memory>
#include <stdexcept>
#include <string>

#include "kernels/data/call.h"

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
/// The caller's stream is of another device, or the call would have spoilt the caller's capture.
struct CallRefused : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// How a step is ordered with the caller's other CUDA streams: see muslin_exchange.
struct StreamOrder {
  void* stream = nullptr;
  bool synchronizes = false;
};

/// Calls take effect in order, and after the replays of graphs that were launched before them. Only
/// `download` and `finish` have to wait for those before them.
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
  virtual void finish() {}

  /// Whether a step with this order would go into a CUDA graph. While its own stream does so, a backend
  /// throws CallRefused for all but `step` and the releases.
  [[nodiscard]] virtual bool is_capturing(const StreamOrder& /*order*/) const { return false; }
  /// Whether a step has ever gone into a graph.
  [[nodiscard]] virtual bool has_graphs() const { return false; }

  /// How many of the call's worlds it would like to work on at once. See Call::team_count.
  [[nodiscard]] virtual int team_count(const Call& call) const = 0;
  /// See kernels/step/exchange.h and kernels/step/program.h.
  virtual void step(const Call& call, const StreamOrder& order) = 0;
};

enum class Simd { kWidest, kBaseline, kAvx2, kAvx512 };

/// With 0 threads, it picks them from the cores and the size of each job.
std::unique_ptr<Backend> make_cpu_backend(Simd simd, int threads);

/// Without a cudaStream_t it makes its own. Without a device it takes the stream's, or else the calling
/// thread's current one. Throws CallRefused if the stream is of another device.
std::unique_ptr<Backend> make_cuda_backend(void* stream = nullptr, int device = -1);

/// What CUDA can tell of the machine: nothing, that it has no device or hides them all, or that it has a
/// driver.
enum class CudaPresence { kUnknown, kNoDevice, kDriver };
CudaPresence cuda_presence();

[[noreturn]] inline void refuse_capture() {
  throw CallRefused(
      "this call cannot be part of a CUDA graph, and the world's stream is being captured: only "
      "enqueue_step can");
}

}  // namespace muslin
