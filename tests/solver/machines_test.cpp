// Machines that the tests do not run on: with an old driver, with two GPUs, and with a display's watchdog.
// This program stands in for the CUDA functions that tell them apart, and passes the rest on.
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <dlfcn.h>

#include <map>
#include <set>

#include "tests/solver/worlds/arrays.h"

namespace {

struct Machine {
  cudaError_t start_error = cudaSuccess;
  int driver_version = 0;
  bool has_two_gpus = false;
  bool has_watchdog = false;

  cudaStream_t stream_of_second_gpu = nullptr;
  std::vector<int> pushed;  ///< The devices of the thread's stack of contexts.
  int retained = 0;
  std::set<int> used;  ///< The devices on which something has needed a context.
  int step_launches = 0;

  [[nodiscard]] int current() const { return pushed.empty() ? 0 : pushed.back(); }
} machine;

std::array<int, 2> contexts = {0, 1};
CUcontext context_of(int device) { return reinterpret_cast<CUcontext>(&contexts.at(device)); }

template <class... Arguments>
cudaError_t pass_on(const char* name, Arguments... arguments) {
  return reinterpret_cast<cudaError_t (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(arguments...);
}

template <class... Arguments>
cudaError_t pass_on_in_context(const char* name, Arguments... arguments) {
  machine.used.insert(machine.current());
  return pass_on(name, arguments...);
}

void* driver_function(const std::string& name) {
  const auto address = [](auto function) { return reinterpret_cast<void*>(+function); };
  const std::map<std::string, void*> functions = {
      {"cuDeviceGet", address([](CUdevice* device, int index) { return *device = index, CUDA_SUCCESS; })},
      {"cuDevicePrimaryCtxRetain", address([](CUcontext* context, CUdevice device) {
         machine.used.insert(device);
         ++machine.retained;
         return *context = context_of(device), CUDA_SUCCESS;
       })},
      {"cuDevicePrimaryCtxRelease", address([](CUdevice) { return --machine.retained, CUDA_SUCCESS; })},
      {"cuCtxPushCurrent", address([](CUcontext context) {
         return machine.pushed.push_back(*reinterpret_cast<int*>(context)), CUDA_SUCCESS;
       })},
      {"cuCtxPopCurrent", address([](CUcontext*) { return machine.pushed.pop_back(), CUDA_SUCCESS; })},
      {"cuCtxGetDevice", address([](CUdevice* device) { return *device = machine.current(), CUDA_SUCCESS; })},
      {"cuStreamGetCtx", address([](CUstream stream, CUcontext* context) {
         return *context = context_of(stream == machine.stream_of_second_gpu ? 1 : 0), CUDA_SUCCESS;
       })}};
  return functions.at(name);
}

}  // namespace

#define MUSLIN_NAME_OF(function) #function
#define MUSLIN_EXPANDED_NAME_OF(function) MUSLIN_NAME_OF(function)

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
#pragma GCC visibility push(default)
extern "C" {

cudaError_t cudaGetDeviceCount(int* count) {
  if (machine.start_error != cudaSuccess) return machine.start_error;
  const cudaError_t result = pass_on(__func__, count);
  if (result == cudaSuccess) *count = machine.has_two_gpus ? 2 : 1;
  return result;
}
cudaError_t cudaDriverGetVersion(int* version) {
  if (machine.start_error == cudaSuccess) return pass_on(__func__, version);
  *version = machine.driver_version;
  return cudaSuccess;
}
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int /*device*/) {
  return pass_on(MUSLIN_EXPANDED_NAME_OF(cudaGetDeviceProperties), properties, 0);
}
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int /*device*/) {
  if (attribute != cudaDevAttrKernelExecTimeout) return pass_on(__func__, value, attribute, 0);
  *value = machine.has_watchdog ? 1 : 0;
  return cudaSuccess;
}
#if CUDART_VERSION >= 12050
cudaError_t cudaGetDriverEntryPointByVersion(const char* name, void** function, unsigned /*version*/,
                                             unsigned long long /*flags*/,
                                             cudaDriverEntryPointQueryResult* /*status*/) {
#else
cudaError_t cudaGetDriverEntryPoint(const char* name, void** function, unsigned long long /*flags*/,
                                    cudaDriverEntryPointQueryResult* /*status*/) {
#endif
  *function = driver_function(name);
  return cudaSuccess;
}
cudaError_t cudaSetDevice(int device) {
  machine.used.insert(device);
  return cudaSuccess;
}
cudaError_t cudaMalloc(void** memory, size_t bytes) { return pass_on_in_context(__func__, memory, bytes); }
cudaError_t cudaMallocHost(void** memory, size_t bytes) {
  return pass_on_in_context(__func__, memory, bytes);
}
cudaError_t cudaFree(void* memory) { return pass_on_in_context(__func__, memory); }
cudaError_t cudaFreeHost(void* memory) { return pass_on_in_context(__func__, memory); }
cudaError_t cudaStreamSynchronize(cudaStream_t stream) { return pass_on_in_context(__func__, stream); }
cudaError_t cudaStreamDestroy(cudaStream_t stream) { return pass_on_in_context(__func__, stream); }
cudaError_t cudaEventDestroy(cudaEvent_t event) { return pass_on_in_context(__func__, event); }
cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return pass_on_in_context(__func__, stream, status);
}
cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return pass_on_in_context(__func__, to, from, bytes, kind, stream);
}
cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* launch, const void* kernel, void** arguments) {
  ++machine.step_launches;
  // The step kernel's third argument is its time limit. With next to none, it pauses wherever it can.
  auto* time_limit = static_cast<long long*>(arguments[2]);
  EXPECT_EQ(*time_limit > 0, machine.has_watchdog);
  EXPECT_LT(*time_limit, 500'000'000);
  *time_limit = std::min(*time_limit, 1LL);
  return pass_on_in_context(__func__, launch, kernel, arguments);
}
}
#pragma GCC visibility pop
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

namespace muslin::test {
namespace {

std::vector<std::string> warnings_of_auto(cudaError_t error, int driver_version) {
  machine.start_error = error;
  machine.driver_version = driver_version;
  const World world(world_def(MUSLIN_BACKEND_AUTO, MUSLIN_SOLVER_AUTO));
  EXPECT_EQ(world.info().backend, MUSLIN_BACKEND_CPU);
  const World on_cpu(world_def(MUSLIN_BACKEND_CPU, MUSLIN_SOLVER_AUTO));
  EXPECT_EQ(on_cpu.info().warning_count, 0U);
  check(muslin_world_restore(world.handle(), snapshot_of(on_cpu.handle()).get()));
  machine = {};
  return world.warnings();
}

TEST(AutoBackend, SaysWhyItPassesOverAGpu) {
  const std::vector<std::string> of_old_driver = warnings_of_auto(cudaErrorInsufficientDriver, 11080);
  ASSERT_EQ(of_old_driver.size(), 1U);
  EXPECT_TRUE(mentions(of_old_driver[0], "runs on the CPU"));
  EXPECT_TRUE(mentions(of_old_driver[0], "driver supports CUDA 11.8")) << of_old_driver[0];
  EXPECT_EQ(warnings_of_auto(cudaErrorSystemDriverMismatch, CUDART_VERSION).size(), 1U);
}

TEST(AutoBackend, IsSilentWithoutOne) {
  EXPECT_TRUE(warnings_of_auto(cudaErrorNoDevice, CUDART_VERSION).empty());
}

class Machines : public SolverTest {
 protected:
  void TearDown() override { machine = {}; }
};
MUSLIN_ON_CUDA(Machines, Quick);

/// From making a batch to destroying it.
void expect_only_second_gpu(const muslin_world_def& def) {
  machine.used.clear();
  {
    World world(def);
    world.add_cloth(sheet(0.04, 0.04, 0.02));
    world.step(1e-3);
    const Batch batch(world.handle(), 2);
    const Arrays arrays(batch[0], 2);
    check(muslin_batch_step(batch.handle(), 1e-3));
    EXPECT_EQ(positions_of(batch[0]), positions_of(batch[1]));
    EXPECT_EQ(world.info().device_index, 1);
    EXPECT_TRUE(machine.pushed.empty());
  }
  EXPECT_EQ(machine.used, std::set{1});
  EXPECT_EQ(machine.retained, 0);
}

TEST_P(Machines, UseOnlyTheDeviceThatIsNamed) {
  machine.has_two_gpus = true;
  muslin_world_def settings = def();
  settings.device = 1;
  for (void* stream : {static_cast<void*>(nullptr), static_cast<void*>(cudaStreamLegacy)}) {
    settings.stream = stream;
    expect_only_second_gpu(settings);
  }
  settings.device = 2;
  settings.backend = MUSLIN_BACKEND_AUTO;
  EXPECT_TRUE(is_unavailable(settings));
}

TEST_P(Machines, TakeTheDeviceOfTheStream) {
  machine.has_two_gpus = true;
  ASSERT_EQ(cudaStreamCreate(&machine.stream_of_second_gpu), cudaSuccess);
  muslin_world_def settings = def();
  settings.stream = machine.stream_of_second_gpu;
  expect_only_second_gpu(settings);
  settings.device = 0;
  muslin_world* world = nullptr;
  EXPECT_EQ(muslin_world_create(&settings, &world), MUSLIN_INVALID_ARGUMENT);
  EXPECT_TRUE(mentions(muslin_last_error(), "the stream is of device 1")) << muslin_last_error();
  EXPECT_EQ(cudaStreamDestroy(machine.stream_of_second_gpu), cudaSuccess);
}

TEST_P(Machines, SplitAStepUnderAWatchdogAndGiveTheSameBits) {
  machine.has_watchdog = true;
  const Workshop gpu(def());
  const Workshop cpu(world_def(MUSLIN_BACKEND_CPU, def().solver));
  EXPECT_EQ(gpu.play(gpu.world.handle(), 0, 4), cpu.play(cpu.world.handle(), 0, 4));
  EXPECT_GE(machine.step_launches, gpu.world.info().substep_count);
}

/// More worlds than an emulated GPU has teams slide on a floor, so launches end before some have begun.
TEST_P(Machines, SplitABatchUnderAWatchdog) {
  machine.has_watchdog = true;
  const auto sliding = [](const muslin_world_def& settings) {
    World world(settings);
    world.add_body({plane()});
    world.add_cloth(sheet(0.04, 0.04, 0.02).moved(kZ * 0.0009), {.velocity = kX * 0.1});
    return world;
  };
  const Batch batch(sliding(def()).handle(), 20);
  const World alone = sliding(world_def(MUSLIN_BACKEND_CPU, def().solver));
  for (int step = 0; step < 2; ++step) {
    check(muslin_batch_enqueue_step(batch.handle(), 0.004, nullptr));
    alone.step(0.004);
  }
  for (uint32_t k = 0; k < 20; ++k) ASSERT_EQ(bits_of(batch[k]), bits_of(alone.handle())) << k;
}

}  // namespace
}  // namespace muslin::test
