// The ways to run springs, and the grids that they are tested on.
#pragma once

#include "tests/solver/worlds/workshop.h"

namespace muslin::test {

struct Model {
  const char* name;
  muslin_solver solver;
  muslin_contact_model contact = MUSLIN_CONTACT_FULL;
  muslin_integrator integrator = MUSLIN_INTEGRATOR_VERLET;
  double energy_cap = 0;

  [[nodiscard]] muslin_world_def def(muslin_backend backend = MUSLIN_BACKEND_CPU) const;
};

inline constexpr Model kVbdModel{"vbd", MUSLIN_SOLVER_VBD};
inline constexpr Model kPdModel{"pd", MUSLIN_SOLVER_PD};
inline constexpr Model kSpringsFull{"springs_full", MUSLIN_SOLVER_SPRINGS};
inline constexpr Model kSpringsCheap{"springs_cheap", MUSLIN_SOLVER_SPRINGS, MUSLIN_CONTACT_CHEAP};
inline constexpr Model kEulerCheap{"euler_cheap", MUSLIN_SOLVER_SPRINGS, MUSLIN_CONTACT_CHEAP,
                                   MUSLIN_INTEGRATOR_EULER};
inline constexpr Model kRk4Full{"rk4_full", MUSLIN_SOLVER_SPRINGS, MUSLIN_CONTACT_FULL,
                                MUSLIN_INTEGRATOR_RK4};
inline constexpr Model kLinksFull{"position_verlet_full", MUSLIN_SOLVER_POSITION_VERLET};
inline constexpr Model kLinksCheap{"position_verlet_cheap", MUSLIN_SOLVER_POSITION_VERLET,
                                   MUSLIN_CONTACT_CHEAP};

inline std::ostream& operator<<(std::ostream& stream, const Model& model) { return stream << model.name; }

using ModelTest = ::testing::TestWithParam<Model>;

/// The library's grid of squares: level, around the origin, numbered row by row from -X and +Y.
Mesh grid(uint32_t columns, uint32_t rows, double spacing);
/// The first `count` vertices.
Indices first_vertices(uint32_t count);

/// Heavily damped, so that it soon comes to rest.
muslin_fabric calm_fabric(double stretch = 20);

/// The message of a step that has to fail with MUSLIN_SIMULATION_FAILED.
std::string failure_of_step(const World& world, double seconds);

}  // namespace muslin::test

#define MUSLIN_ON_MODELS(Suite, Tier, ...)                                  \
  using Suite = ModelTest; /* NOLINT(bugprone-macro-parentheses): a type */ \
  INSTANTIATE_TEST_SUITE_P(Tier, Suite, ::testing::Values(__VA_ARGS__), ::testing::PrintToStringParamName())
