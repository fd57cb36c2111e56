// Finds the GPU that a world is to run on, and makes it current without disturbing the caller's CUDA state.
#pragma once

#include <cuda.h>
#include <cuda_runtime_api.h>

namespace muslin::gpu {

/// Throws DeviceOutOfMemory or DeviceError, with what was being done.
void check(cudaError_t result, const char* doing);

class Device {
 public:
  /// As make_cuda_backend chooses it. Throws DeviceError if CUDA cannot use it.
  Device(cudaStream_t stream, int index);
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device();

  [[nodiscard]] int index() const { return index_; }

  /// While it lives, the device is the thread's current one, and calls that CUDA forbids beside a capture on
  /// another stream leave that capture alone.
  class Scope {
   public:
    explicit Scope(const Device& device);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

   private:
    bool is_pushed_ = false;
    cudaStreamCaptureMode capture_mode_ = cudaStreamCaptureModeRelaxed;
  };

 private:
  int index_;
  /// Its primary context, on a machine with several GPUs. cudaSetDevice will not do there: giving a thread
  /// device 0 back would make a context on a GPU that the caller may never use.
  CUcontext context_ = nullptr;
};

}  // namespace muslin::gpu
