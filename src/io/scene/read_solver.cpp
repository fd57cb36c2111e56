#include "src/io/scene/readers.h"
#include "src/support/names.h"

namespace muslin::io {
namespace {

constexpr uint32_t kMaxIterations = 10000;

void read_spring_kind(const JsonField& springs, std::string_view kind, muslin_switch& state,
                      double& stiffness) {
  const auto field = springs.find(kind);
  if (!field) return;
  if (field->is_number()) stiffness = field->positive_number();
  state = field->is_number() || field->truth() ? MUSLIN_SWITCH_ON : MUSLIN_SWITCH_OFF;
}

void read_spring_settings(const JsonField& solver, muslin_world_def& world) {
  if (const auto integrator = solver.find("integrator")) {
    const std::string name = integrator->choice({"euler", "verlet", "rk4"});
    if (name == "euler") world.integrator = MUSLIN_INTEGRATOR_EULER;
    if (name == "rk4") world.integrator = MUSLIN_INTEGRATOR_RK4;
  }
  if (const auto springs = solver.find("springs")) {
    springs->allow_keys({"structural", "shear", "bending"});
    read_spring_kind(*springs, "structural", world.structural_springs, world.spring_stiffness[0]);
    read_spring_kind(*springs, "shear", world.shear_springs, world.spring_stiffness[1]);
    read_spring_kind(*springs, "bending", world.bending_springs, world.spring_stiffness[2]);
  }
  if (const auto cap = solver.find("energy_cap")) world.energy_cap = cap->positive_number();
  if (const auto kept = solver.find("velocity_kept")) {
    world.velocity_kept = kept->positive_number();
    if (world.velocity_kept > 1) kept->fail("expected at most 1, found ", world.velocity_kept);
  }
  if (const auto contact = solver.find("contact"); contact && contact->choice({"full", "cheap"}) == "cheap")
    world.contact_model = MUSLIN_CONTACT_CHEAP;
  if (const auto radius = solver.find("marble_radius")) world.marble_radius = radius->positive_number();
}

}  // namespace

void read_solver(const JsonField& solver, bool method_overridden, muslin_world_def& world) {
  solver.allow_keys({"method", "substep", "fixed_substep", "iterations", "linear_iterations", "tolerance",
                     "integrator", "springs", "energy_cap", "velocity_kept", "contact", "marble_radius",
                     "sleep"});
  if (const auto method = solver.find("method"); method && !method_overridden) {
    world.solver = solver_named(method->text(), method->place());
  }
  if (const auto longest = solver.find("substep")) world.max_substep = longest->positive_number();
  if (const auto fixed = solver.find("fixed_substep")) world.fixed_substep = fixed->positive_number();
  if (const auto count = solver.find("iterations")) world.iterations = count->whole_number(1, kMaxIterations);
  if (const auto count = solver.find("linear_iterations")) {
    world.linear_iterations = count->whole_number(1, kMaxIterations);
  }
  if (const auto tolerance = solver.find("tolerance")) world.tolerance = tolerance->positive_number();
  if (const auto sleep = solver.find("sleep"))
    world.sleep = sleep->truth() ? MUSLIN_SWITCH_ON : MUSLIN_SWITCH_OFF;
  read_spring_settings(solver, world);
}

}  // namespace muslin::io
