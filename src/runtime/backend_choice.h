// Makes the backend that a world's settings ask for.
#pragma once

#include <muslin/muslin.h>

#include "kernels/backend.h"

namespace muslin {

struct BackendChoice {
  std::shared_ptr<Backend> backend;
  /// Why MUSLIN_BACKEND_AUTO has passed over an NVIDIA GPU; empty if it has not.
  std::string warning;
};

/// Throws if the settings are wrong, or their backend cannot run.
BackendChoice choose_backend(const muslin_world_def& settings);

}  // namespace muslin
