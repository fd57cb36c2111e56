// The words that scenes, flags and reports use for the library's constants.
#pragma once

#include <array>
#include <string_view>

#include "src/support/library.h"
#include "src/support/units.h"

namespace muslin {

inline muslin_backend backend_named(std::string_view name, std::string_view place) {
  const std::string lower = lowercase(name);
  if (lower == "auto") return MUSLIN_BACKEND_AUTO;
  if (lower == "cpu") return MUSLIN_BACKEND_CPU;
  if (lower == "cuda") return MUSLIN_BACKEND_CUDA;
  throw InputError(place, ": unknown backend ", quote(name), "; use auto, cpu or cuda");
}

struct NamedSolver {
  const char* name;
  muslin_solver solver;
};

inline constexpr std::array kSolvers{
    NamedSolver{"auto", MUSLIN_SOLVER_AUTO}, NamedSolver{"vbd", MUSLIN_SOLVER_VBD},
    NamedSolver{"pd", MUSLIN_SOLVER_PD}, NamedSolver{"springs", MUSLIN_SOLVER_SPRINGS},
    NamedSolver{"position_verlet", MUSLIN_SOLVER_POSITION_VERLET}};

/// Such as "auto, vbd or pd".
inline std::string solver_list() {
  std::vector<std::string_view> names;
  for (const NamedSolver& entry : kSolvers) names.emplace_back(entry.name);
  return concat(join({names.begin(), names.end() - 1}), " or ", names.back());
}

inline muslin_solver solver_named(std::string_view name, std::string_view place) {
  for (const NamedSolver& entry : kSolvers) {
    if (lowercase(name) == entry.name) return entry.solver;
  }
  throw InputError(place, ": unknown solver ", quote(name), "; use ", solver_list());
}

/// [m]
inline double unit_named(std::string_view name, std::string_view place) {
  const double metres = metres_per(lowercase(name)).value_or(parse_number(name).value_or(0));
  if (metres > 0) return metres;
  throw InputError(place, ": unknown unit ", quote(name), "; use m, dm, cm, mm, in, or a number of metres");
}

inline muslin_up_axis up_axis_named(std::string_view name, std::string_view place) {
  const std::string lower = lowercase(name);
  if (lower == "y") return MUSLIN_UP_Y;
  if (lower == "z") return MUSLIN_UP_Z;
  throw InputError(place, ": unknown up axis ", quote(name), "; use y or z");
}

inline const char* backend_name(muslin_backend backend) {
  if (backend == MUSLIN_BACKEND_AUTO) return "auto";
  return backend == MUSLIN_BACKEND_CUDA ? "cuda" : "cpu";
}

inline const char* solver_name(muslin_solver solver) {
  for (const NamedSolver& entry : kSolvers) {
    if (entry.solver == solver) return entry.name;
  }
  return "unknown";
}

}  // namespace muslin
