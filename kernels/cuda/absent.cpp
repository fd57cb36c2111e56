// Stands for the CUDA backend in a build without the toolkit.
#include "kernels/backend.h"

std::unique_ptr<muslin::Backend> muslin::make_cuda_backend(void* /*stream*/, int /*device*/) {
  throw BackendUnavailable(
      "this build of Muslin has no CUDA backend: install the CUDA toolkit and build again");
}

muslin::CudaPresence muslin::cuda_presence() { return CudaPresence::kUnknown; }
