// The CUDA backend: device memory and one stream for each world or batch.
#include <algorithm>
#include <cmath>

#include "kernels/backend.h"
#include "kernels/cuda/device.h"
#include "kernels/cuda/step_launcher.h"

namespace muslin {
namespace {

using gpu::check;
using Scope = gpu::Device::Scope;

/// A GPU that drives a display ends a launch after about two seconds, and the context with it. On such a GPU,
/// a launch pauses after this time [s].
constexpr double kTimeSlice = 0.1;
/// What a slow GPU takes for a substep, and for each vertex in it [s]. They set how many launches a step
/// gets. A launch with nothing left to do ends at once, and a world that needs more of them stalls.
constexpr double kSubstepTime = 2e-3;
constexpr double kVertexTime = 1e-7;
constexpr double kMaxSlices = 1000;

bool is_captured(cudaStream_t stream) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  const cudaError_t result = cudaStreamIsCapturing(stream, &status);
  if (result == cudaErrorStreamCaptureImplicit) {
    cudaGetLastError();
    throw CallRefused(
        "the world works on CUDA's default stream, which cannot be used while a blocking stream is being "
        "captured: give the world that stream, or name it in the exchange");
  }
  check(result, "asking about a stream");
  return status != cudaStreamCaptureStatusNone;
}

class CudaBackend final : public Backend {
 public:
  CudaBackend(cudaStream_t stream, int device) : device_(stream, device), stream_(stream) {
    const Scope scope(device_);
    if (stream_ != nullptr && is_captured(stream_)) refuse_capture();
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, device_.index()), "looking for a GPU");
    name_ = properties.name;
    if (properties.cooperativeLaunch == 0) throw DeviceError(name_ + " has no cooperative launches");
    check(cudaDeviceGetAttribute(&has_watchdog_, cudaDevAttrKernelExecTimeout, device_.index()),
          "looking for a GPU");
    launcher_ = gpu::StepLauncher(properties);
    if (stream_ == nullptr) {
      check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking), "making a stream");
      own_stream_ = {stream_, {&device_}};
    }
    for (Owned<CUevent_st>* event : {&handed_over_, &replayed_}) {
      cudaEvent_t made = nullptr;
      check(cudaEventCreateWithFlags(&made, cudaEventDisableTiming), "making an event");
      *event = {made, {&device_}};
    }
    posts_ = scratch<gpu::BlockPost>(launcher_.max_blocks());
  }

  [[nodiscard]] const std::string& device_name() const override { return name_; }
  [[nodiscard]] int device_index() const override { return device_.index(); }
  [[nodiscard]] int thread_count() const override { return 0; }

  void* allocate(size_t bytes) override {
    const Scope scope(device_);
    start_work();
    Owned<char> memory = scratch<char>(bytes);
    check(cudaMemsetAsync(memory.get(), 0, bytes, stream_), "clearing memory");
    return memory.release();
  }
  // Freeing waits for the work that uses the memory, and touches no stream that may be under capture.
  void release(void* memory) noexcept override { Destroy{&device_}(memory); }
  void* allocate_staging(size_t bytes) override {
    const Scope scope(device_);
    void* memory = nullptr;
    check(cudaMallocHost(&memory, bytes), "allocating page-locked memory");
    return memory;
  }
  void release_staging(void* memory) noexcept override {
    const Scope scope(device_);
    cudaFreeHost(memory);
  }
  void upload(void* to, const void* from, size_t bytes) override {
    transfer(to, from, bytes, cudaMemcpyHostToDevice);  // pageable memory is staged before this returns
  }
  void download(void* to, const void* from, size_t bytes) override {
    transfer(to, from, bytes, cudaMemcpyDeviceToHost);
    finish();
  }
  void copy(void* to, const void* from, size_t bytes) override {
    transfer(to, from, bytes, cudaMemcpyDeviceToDevice);
  }
  void finish() override {
    const Scope scope(device_);
    start_work();
    check(cudaStreamSynchronize(stream_), "waiting for results");
  }

  [[nodiscard]] bool is_capturing(const StreamOrder& order) const override {
    const Scope scope(device_);
    return captured_stream(order) != nullptr;
  }

  [[nodiscard]] bool has_graphs() const override { return has_graphs_; }

  [[nodiscard]] int team_count(const Call& call) const override { return launcher_.teams_for(call).count; }

  void step(const Call& call, const StreamOrder& order) override {
    const Scope scope(device_);
    if (cudaStream_t captured = captured_stream(order)) {
      launch(call, captured);
      check(cudaEventRecordWithFlags(replayed_.get(), captured, cudaEventRecordExternal), "capturing a step");
      has_graphs_ = true;
      return;
    }
    auto* const other = static_cast<cudaStream_t>(order.stream);
    start_work();
    if (order.synchronizes) check(cudaDeviceSynchronize(), "waiting for the caller's work");
    hand_over(other, stream_);
    launch(call, stream_);
    hand_over(stream_, other);
  }

 private:
  struct Destroy {
    const gpu::Device* device;

    void operator()(void* memory) const { on_device(cudaFree, memory); }
    void operator()(cudaStream_t stream) const { on_device(cudaStreamDestroy, stream); }
    void operator()(cudaEvent_t event) const { on_device(cudaEventDestroy, event); }

    template <class Handle>
    void on_device(cudaError_t (*destroy)(Handle), Handle handle) const {
      const Scope scope(*device);
      destroy(handle);
    }
  };
  template <class T>
  using Owned = std::unique_ptr<T, Destroy>;

  template <class T>
  [[nodiscard]] Owned<T> scratch(size_t count) const {
    void* memory = nullptr;
    check(cudaMalloc(&memory, count * sizeof(T)), "allocating memory");
    return {static_cast<T*>(memory), {&device_}};
  }

  /// Null if neither the caller's stream nor the backend's is being captured.
  [[nodiscard]] cudaStream_t captured_stream(const StreamOrder& order) const {
    auto* const other = static_cast<cudaStream_t>(order.stream);
    if (other != nullptr && is_captured(other)) return other;
    return is_captured(stream_) ? stream_ : nullptr;
  }

  /// Comes before all work that is not captured. A graph may have been replayed on any stream.
  void start_work() const {
    if (is_captured(stream_)) refuse_capture();
    if (has_graphs_) check(cudaStreamWaitEvent(stream_, replayed_.get(), 0), "following a graph");
  }

  void hand_over(cudaStream_t from, cudaStream_t to) const {
    if (from == nullptr || to == nullptr || from == to) return;
    check(cudaEventRecord(handed_over_.get(), from), "ordering two streams");
    check(cudaStreamWaitEvent(to, handed_over_.get(), 0), "ordering two streams");
  }

  void launch(const Call& call, cudaStream_t stream) const {
    const double vertices = static_cast<double>(call.count) * call.max_vertices;
    const double expected = call.max_substeps * (kSubstepTime + kVertexTime * vertices);
    const double slices =
        has_watchdog_ != 0 ? std::clamp(std::ceil(expected / kTimeSlice), 1.0, kMaxSlices) : 1;
    const long long time_limit = has_watchdog_ != 0 ? std::llround(kTimeSlice * 1e9) : 0;
    check(gpu::launch_opening(call, posts_.get(), launcher_.max_blocks(), stream), "opening a step");
    for (int slice = 0; slice < slices; ++slice) launcher_.launch(call, time_limit, posts_.get(), stream);
    check(gpu::launch_closing(call, stream), "closing a step");
  }

  void transfer(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
    const Scope scope(device_);
    start_work();
    check(cudaMemcpyAsync(to, from, bytes, kind, stream_), "copying memory");
  }

  gpu::Device device_;
  gpu::StepLauncher launcher_;
  int has_watchdog_ = 0;
  bool has_graphs_ = false;
  std::string name_;
  cudaStream_t stream_;
  Owned<CUstream_st> own_stream_;
  Owned<CUevent_st> handed_over_;
  Owned<CUevent_st> replayed_;  ///< Every graph records it after its step.
  Owned<gpu::BlockPost> posts_;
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
