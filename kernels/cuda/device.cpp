#include "kernels/cuda/device.h"

#include <string>

#include "kernels/backend.h"

namespace muslin::gpu {
namespace {

/// The runtime hands out the driver's functions, so the library loads on a machine without a driver.
template <class Function>
void look_up(Function*& function, const char* name) {
  void* address = nullptr;
#if CUDART_VERSION >= 12050
  check(cudaGetDriverEntryPointByVersion(name, &address, 12000, cudaEnableDefault), "loading the driver");
#else
  check(cudaGetDriverEntryPoint(name, &address, cudaEnableDefault), "loading the driver");
#endif
  if (address == nullptr) throw DeviceError(std::string("the NVIDIA driver has no ") + name);
  function = reinterpret_cast<Function*>(address);
}

struct Driver {
  Driver() {
    look_up(get_device, "cuDeviceGet");
    look_up(retain, "cuDevicePrimaryCtxRetain");
    look_up(release, "cuDevicePrimaryCtxRelease");
    look_up(push, "cuCtxPushCurrent");
    look_up(pop, "cuCtxPopCurrent");
    look_up(device_of_context, "cuCtxGetDevice");
    look_up(context_of_stream, "cuStreamGetCtx");
  }

  CUresult (*get_device)(CUdevice*, int) = nullptr;
  CUresult (*retain)(CUcontext*, CUdevice) = nullptr;
  CUresult (*release)(CUdevice) = nullptr;
  CUresult (*push)(CUcontext) = nullptr;
  CUresult (*pop)(CUcontext*) = nullptr;
  CUresult (*device_of_context)(CUdevice*) = nullptr;
  CUresult (*context_of_stream)(CUstream, CUcontext*) = nullptr;
};

const Driver& driver() {
  static const Driver functions;
  return functions;
}

/// The driver and the runtime number their errors alike.
void check_driver(CUresult result, const char* doing) { check(static_cast<cudaError_t>(result), doing); }

int device_of(cudaStream_t stream) {
  CUcontext context = nullptr;
  CUdevice device = 0;
  check_driver(driver().context_of_stream(stream, &context), "finding the stream's device");
  check_driver(driver().push(context), "finding the stream's device");
  const CUresult result = driver().device_of_context(&device);
  driver().pop(&context);
  check_driver(result, "finding the stream's device");
  return device;
}

std::string version_text(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

int count_devices() {
  int count = 0;
  const cudaError_t result = cudaGetDeviceCount(&count);
  int driver_version = 0;
  if (result == cudaErrorInsufficientDriver && cudaDriverGetVersion(&driver_version) == cudaSuccess) {
    cudaGetLastError();
    if (driver_version == 0) throw DeviceError("No NVIDIA driver could be loaded");
    throw DeviceError("The NVIDIA driver supports CUDA " + version_text(driver_version) +
                      ", and this build of Muslin needs CUDA " + std::to_string(CUDART_VERSION / 1000) +
                      ": update the driver, or build Muslin with an older toolkit");
  }
  check(result, "looking for a GPU");
  return count;
}

}  // namespace

void check(cudaError_t result, const char* doing) {
  if (result == cudaSuccess) return;
  cudaGetLastError();  // an error that is not sticky must not come back in the caller's own CUDA calls
  const std::string message = std::string("CUDA failed while ") + doing + ": " + cudaGetErrorString(result);
  if (result == cudaErrorMemoryAllocation) throw DeviceOutOfMemory(message);
  throw DeviceError(message);
}

Device::Device(cudaStream_t stream, int index) : index_(index) {
  const int count = count_devices();
  if (index >= count)
    throw DeviceError("Device " + std::to_string(index) + " was asked for, and CUDA finds " +
                      std::to_string(count));
  if (count > 1 && stream != nullptr && stream != cudaStreamLegacy && stream != cudaStreamPerThread) {
    index_ = device_of(stream);
    if (index >= 0 && index != index_) {
      throw CallRefused("device is " + std::to_string(index) + ", but the stream is of device " +
                        std::to_string(index_));
    }
  }
  if (index_ < 0) check(cudaGetDevice(&index_), "looking for a GPU");
  if (count == 1) return;
  CUdevice device = 0;
  check_driver(driver().get_device(&device, index_), "looking for a GPU");
  check_driver(driver().retain(&context_, device), "starting the GPU");
}

Device::~Device() {
  if (context_ != nullptr) driver().release(index_);
}

Device::Scope::Scope(const Device& device) {
  if (device.context_ != nullptr) is_pushed_ = driver().push(device.context_) == CUDA_SUCCESS;
  cudaThreadExchangeStreamCaptureMode(&capture_mode_);
}

Device::Scope::~Scope() {
  cudaThreadExchangeStreamCaptureMode(&capture_mode_);
  CUcontext popped = nullptr;
  if (is_pushed_) driver().pop(&popped);
}

}  // namespace muslin::gpu

muslin::CudaPresence muslin::cuda_presence() {
  int count = 0;
  int driver_version = 0;
  const cudaError_t result = cudaGetDeviceCount(&count);
  cudaDriverGetVersion(&driver_version);
  cudaGetLastError();
  if (result == cudaErrorNoDevice) return CudaPresence::kNoDevice;
  return driver_version > 0 ? CudaPresence::kDriver : CudaPresence::kUnknown;
}
