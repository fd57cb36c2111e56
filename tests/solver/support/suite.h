// Runs a suite on every backend and every solver.
#pragma once

#include <gtest/gtest.h>

#include "tests/solver/support/world.h"

namespace muslin::test {

struct Solver {
  muslin_solver id;
  const char* name;
};

inline constexpr Solver kSolvers[] = {{MUSLIN_SOLVER_VBD, "vbd"}, {MUSLIN_SOLVER_PD, "pd"}};

inline bool mentions(const std::string& text, const char* part) {
  return text.find(part) != std::string::npos;
}

inline bool is_unavailable(const muslin_world_def& def) {
  muslin_world* world = nullptr;
  const muslin_status status = muslin_world_create(&def, &world);
  muslin_world_destroy(world);
  return status == MUSLIN_BACKEND_UNAVAILABLE;
}

struct Setting {
  muslin_backend backend;
  Solver solver;
};

inline std::ostream& operator<<(std::ostream& stream, const Setting& setting) {
  return stream << setting.solver.name
                << (setting.backend == MUSLIN_BACKEND_CUDA ? " on CUDA" : " on the CPU");
}

inline std::vector<Setting> every_solver_on(muslin_backend backend) {
  std::vector<Setting> settings;
  for (const Solver& solver : kSolvers) settings.push_back({backend, solver});
  return settings;
}

inline std::string setting_name(const ::testing::TestParamInfo<Setting>& info) {
  return info.param.solver.name;
}

class SolverTest : public ::testing::TestWithParam<Setting> {
 protected:
  void SetUp() override {
    if (GetParam().backend == MUSLIN_BACKEND_CUDA && is_unavailable(def()))
      GTEST_SKIP() << muslin_last_error();
  }

  static muslin_world_def def() { return world_def(GetParam().backend, GetParam().solver.id); }
};

}  // namespace muslin::test

/// A tier is Quick or Full. It starts the tests' names, from which CMakeLists.txt takes their labels.
#define MUSLIN_ON_CPU(Suite, Tier)                                                                \
  INSTANTIATE_TEST_SUITE_P(Tier, Suite, ::testing::ValuesIn(every_solver_on(MUSLIN_BACKEND_CPU)), \
                           setting_name)

/// Quick CUDA tests also run on an emulator, so they take a few tens of substeps on small meshes.
#define MUSLIN_ON_CUDA(Suite, Tier)                                                                      \
  INSTANTIATE_TEST_SUITE_P(Tier##Cuda, Suite, ::testing::ValuesIn(every_solver_on(MUSLIN_BACKEND_CUDA)), \
                           setting_name)

#define MUSLIN_SUITE(Suite, CpuTier, CudaTier)                               \
  using Suite = SolverTest; /* NOLINT(bugprone-macro-parentheses): a type */ \
  MUSLIN_ON_CPU(Suite, CpuTier);                                             \
  MUSLIN_ON_CUDA(Suite, CudaTier)
