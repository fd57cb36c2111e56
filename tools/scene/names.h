// The words that scenes, flags and reports use for the library's constants.
#pragma once

#include <string_view>

#include "tools/common/library.h"

namespace muslin::tools {

inline muslin_backend backend_named(std::string_view name, std::string_view place) {
  const std::string lower = lowercase(name);
  if (lower == "auto") return MUSLIN_BACKEND_AUTO;
  if (lower == "cpu") return MUSLIN_BACKEND_CPU;
  if (lower == "cuda") return MUSLIN_BACKEND_CUDA;
  throw InputError(place, ": unknown backend ", quote(name), "; use auto, cpu or cuda");
}

inline muslin_solver solver_named(std::string_view name, std::string_view place) {
  const std::string lower = lowercase(name);
  if (lower == "auto") return MUSLIN_SOLVER_AUTO;
  if (lower == "vbd") return MUSLIN_SOLVER_VBD;
  if (lower == "pd") throw InputError(place, ": the solver \"pd\" is not supported by this version; use vbd");
  throw InputError(place, ": unknown solver ", quote(name), "; use auto or vbd");
}

inline const char* backend_name(muslin_backend backend) {
  if (backend == MUSLIN_BACKEND_AUTO) return "auto";
  return backend == MUSLIN_BACKEND_CUDA ? "cuda" : "cpu";
}

inline const char* solver_name(muslin_solver solver) { return solver == MUSLIN_SOLVER_VBD ? "vbd" : "auto"; }

}  // namespace muslin::tools
