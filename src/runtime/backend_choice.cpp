#include "src/runtime/backend_choice.h"

#include <filesystem>
#include <fstream>

#include "src/runtime/solvers.h"

namespace muslin {
namespace {

bool has_nvidia_gpu_on_bus() {
  constexpr unsigned kNvidia = 0x10DE;
  constexpr unsigned kDisplayController = 3;
  std::error_code error;
  for (const auto& device : std::filesystem::directory_iterator("/sys/bus/pci/devices", error)) {
    unsigned vendor = 0;
    unsigned kind = 0;
    std::ifstream(device.path() / "vendor") >> std::hex >> vendor;
    std::ifstream(device.path() / "class") >> std::hex >> kind;
    if (vendor == kNvidia && kind >> 16U == kDisplayController) return true;
  }
  return false;
}

/// Devices that CUDA has been told to hide do not count.
bool has_nvidia_gpu() {
  const CudaPresence presence = cuda_presence();
  return presence == CudaPresence::kUnknown ? has_nvidia_gpu_on_bus() : presence == CudaPresence::kDriver;
}

}  // namespace

BackendChoice choose_backend(const muslin_world_def& settings) {
  check_settings(settings);
  require_range("device", settings.device, MUSLIN_ANY_DEVICE, INT32_MAX);
  std::string warning;
  if (settings.backend != MUSLIN_BACKEND_CPU) {
    try {
      return {make_cuda_backend(settings.stream, settings.device), {}};
    } catch (const BackendUnavailable& error) {
      if (settings.backend == MUSLIN_BACKEND_CUDA || settings.device != MUSLIN_ANY_DEVICE) throw;
      if (has_nvidia_gpu()) warning = text("this world runs on the CPU, because ", error.what());
    }
  }
  constexpr std::array kSimd = {Simd::kWidest, Simd::kBaseline, Simd::kAvx2, Simd::kAvx512};
  return {make_cpu_backend(kSimd.at(settings.simd), static_cast<int>(settings.thread_count)), warning};
}

}  // namespace muslin
