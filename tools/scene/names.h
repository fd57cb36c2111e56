// The words that scenes, flags and reports use for the library's constants.
#pragma once

#include <string_view>

#include "tools/common/library.h"
#include "tools/common/units.h"
#include "tools/formats/mesh_file.h"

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
  if (lower == "pd") return MUSLIN_SOLVER_PD;
  throw InputError(place, ": unknown solver ", quote(name), "; use auto, vbd or pd");
}

/// [m]
inline double unit_named(std::string_view name, std::string_view place) {
  const double metres = metres_per(lowercase(name)).value_or(parse_number(name).value_or(0));
  if (metres > 0) return metres;
  throw InputError(place, ": unknown unit ", quote(name), "; use m, dm, cm, mm, in, or a number of metres");
}

inline UpAxis up_axis_named(std::string_view name, std::string_view place) {
  const std::string lower = lowercase(name);
  if (lower == "y") return UpAxis::kY;
  if (lower == "z") return UpAxis::kZ;
  throw InputError(place, ": unknown up axis ", quote(name), "; use y or z");
}

inline const char* backend_name(muslin_backend backend) {
  if (backend == MUSLIN_BACKEND_AUTO) return "auto";
  return backend == MUSLIN_BACKEND_CUDA ? "cuda" : "cpu";
}

inline const char* solver_name(muslin_solver solver) {
  if (solver == MUSLIN_SOLVER_AUTO) return "auto";
  return solver == MUSLIN_SOLVER_PD ? "pd" : "vbd";
}

}  // namespace muslin::tools
