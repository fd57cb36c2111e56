// The CUDA backend: device memory and one stream for each world or batch.
#include <algorithm>

#include "kernels/backend.h"
#include "kernels/cuda/launch.h"

namespace muslin {
namespace {

void check(cudaError_t result, const char* doing) {
  if (result == cudaSuccess) return;
  cudaGetLastError();  // an error that is not sticky must not come back in the caller's own CUDA calls
  const std::string message = std::string("CUDA failed while ") + doing + ": " + cudaGetErrorString(result);
  if (result == cudaErrorMemoryAllocation) throw DeviceOutOfMemory(message);
  throw DeviceError(message);
}

/// Makes the world's device current for one call, and then gives the caller's back.
class OnDevice {
 public:
  explicit OnDevice(int device) : device_(device), previous_(device) {
    if (cudaGetDevice(&previous_) == cudaSuccess && previous_ != device_) cudaSetDevice(device_);
  }
  OnDevice(const OnDevice&) = delete;
  OnDevice& operator=(const OnDevice&) = delete;
  ~OnDevice() {
    if (previous_ != device_) cudaSetDevice(previous_);
  }

 private:
  int device_;
  int previous_;
};

class CudaBackend final : public Backend {
 public:
  CudaBackend(cudaStream_t stream, int device) : device_(device), stream_(stream) {
    if (device_ < 0) check(cudaGetDevice(&device_), "looking for a GPU");
    const OnDevice current(device_);
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, device_), "looking for a GPU");
    name_ = properties.name;
    if (properties.cooperativeLaunch == 0) throw DeviceError(name_ + " has no cooperative launches");
    check(gpu::step_blocks_per_multiprocessor(resident_blocks_), "loading the kernels");
    resident_blocks_ *= properties.multiProcessorCount;
    if (stream_ == nullptr) {
      check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking), "making a stream");
      own_stream_.reset(stream_);
    }
    posts_ = scratch<gpu::BlockPost>(resident_blocks_);
  }

  [[nodiscard]] const std::string& device_name() const override { return name_; }
  [[nodiscard]] int device_index() const override { return device_; }
  [[nodiscard]] int thread_count() const override { return 0; }

  void* allocate(size_t bytes) override {
    const OnDevice current(device_);
    Scratch<char> memory = scratch<char>(bytes);
    check(cudaMemsetAsync(memory.get(), 0, bytes, stream_), "clearing memory");
    return memory.release();
  }
  void release(void* memory) noexcept override {
    const OnDevice current(device_);
    cudaStreamSynchronize(stream_);
    cudaFree(memory);
  }
  void* allocate_staging(size_t bytes) override {
    const OnDevice current(device_);
    void* memory = nullptr;
    check(cudaMallocHost(&memory, bytes), "allocating page-locked memory");
    return memory;
  }
  void release_staging(void* memory) noexcept override {
    const OnDevice current(device_);
    cudaStreamSynchronize(stream_);
    cudaFreeHost(memory);
  }
  void upload(void* to, const void* from, size_t bytes) override {
    transfer(to, from, bytes, cudaMemcpyHostToDevice);  // pageable memory is staged before this returns
  }
  void download(void* to, const void* from, size_t bytes) override {
    transfer(to, from, bytes, cudaMemcpyDeviceToHost);
    check(cudaStreamSynchronize(stream_), "waiting for results");
  }
  void copy(void* to, const void* from, size_t bytes) override {
    transfer(to, from, bytes, cudaMemcpyDeviceToDevice);
  }

  void order_tree(const Tree& tree, const Float4* position) override {
    const OnDevice current(device_);
    const Scratch<uint64_t> keys = scratch<uint64_t>(tree.count);
    const Scratch<int> axes = scratch<int>(tree.count);
    check(gpu::order_tree(tree, position, keys.get(), axes.get(), stream_), "building a tree");
  }

  [[nodiscard]] int workspace_count(const Call& call) const override {
    return std::min(call.job_count, resident_blocks_);
  }

  void step(const Call& call) override {
    const OnDevice current(device_);
    const int teams = call.workspace_count;
    check(gpu::launch_opening(call, posts_.get(), resident_blocks_, stream_), "opening a step");
    check(gpu::launch_step(call, teams, resident_blocks_ / teams, posts_.get(), stream_), "launching a step");
    check(gpu::launch_closing(call, stream_), "closing a step");
  }

 private:
  struct Free {
    void operator()(void* memory) const { cudaFree(memory); }
  };
  struct DestroyStream {
    void operator()(cudaStream_t stream) const { cudaStreamDestroy(stream); }
  };
  template <class T>
  using Scratch = std::unique_ptr<T, Free>;

  template <class T>
  static Scratch<T> scratch(size_t count) {
    void* memory = nullptr;
    check(cudaMalloc(&memory, count * sizeof(T)), "allocating memory");
    return Scratch<T>(static_cast<T*>(memory));
  }

  void transfer(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
    const OnDevice current(device_);
    check(cudaMemcpyAsync(to, from, bytes, kind, stream_), "copying memory");
  }

  int device_;
  int resident_blocks_ = 0;
  std::string name_;
  cudaStream_t stream_;
  std::unique_ptr<CUstream_st, DestroyStream> own_stream_;
  Scratch<gpu::BlockPost> posts_;
};

}  // namespace

std::unique_ptr<Backend> make_cuda_backend(void* stream, int device) {
  try {
    return std::make_unique<CudaBackend>(static_cast<cudaStream_t>(stream), device);
  } catch (const DeviceError& error) {
    throw BackendUnavailable(std::string("the CUDA backend needs an NVIDIA GPU and its driver. ") +
                             error.what());
  }
}

}  // namespace muslin
