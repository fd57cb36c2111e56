// The substep of the mass-spring solver and of position Verlet. Both first move the vertices as if nothing
// were in the way, and then let contact correct that.
#pragma once

#include "kernels/assembly/forces.h"
#include "kernels/data/convergence.h"
#include "kernels/solvers/particles/cheap_contact.h"
#include "kernels/solvers/particles/links.h"
#include "kernels/solvers/particles/springs.h"

namespace muslin::MUSLIN_TARGET {

/// Weight and air. Air that would more than stop the vertex within the substep is cut back.
template <class Real>
MUSLIN_FN Vec3<Real> outside_force(const Command& command, const State& state,
                                   const ElementWorkspace& elements, int vertex, Real mass,
                                   Vec3<Real> velocity) {
  Real resistance = mass * Real(command.air.damping);
  Vec3<Real> air = velocity * -resistance;
  if (command.air.on_triangles) {
    const VertexTerm<Real> term = load_term<Real>(elements.air_terms, vertex);
    air = air + term.force;
    resistance = resistance + dot(term.hessian.diagonal, {Real(1), Real(1), Real(1)});
  }
  const auto held = load<Real>(state.mobility + vertex) == Real(0);
  const Real fraction = select(held, Real(1), mass / max(mass, resistance * Real(command.substep)));
  return air * fraction + spread<Real>(command.gravity) * mass;
}

template <class Real>
MUSLIN_FN void launch_particles(const Model& model, State& state, const ElementWorkspace& elements,
                                ParticleSystem& system, int vertex) {
  const Command& command = model.command;
  const Real h = command.substep;
  const Real rate = 1.0F / command.substep;
  const Real mass = load<Real>(model.lumped + vertex).mass;
  const Real give = load<Real>(state.position + vertex).inverse_mass * load<Real>(state.mobility + vertex);
  const auto free = give > Real(0);
  const Vec3<Real> velocity = load<Real>(state.velocity + vertex).xyz;
  const Vec3<Real> of_holder = load<Real>(state.displacement + vertex).xyz;
  const Vec3<Real> force = outside_force(command, state, elements, vertex, mass, velocity);

  Vec3<Real> displacement = velocity * h;
  if (system.constants.has_springs) {
    store(system.stage_displacement[0] + vertex, zero3<Real>());
    store(system.stage_velocity[0] + vertex, select(free, velocity, of_holder * rate));
    store(state.excess_velocity + vertex, zero3<Real>());
  } else {
    displacement = displacement * Real(command.velocity_kept) + force * (give * h * h);
  }
  store(system.particles + vertex, select(free, displacement, of_holder), give);
  store(state.acceleration + vertex, zero3<Real>(), Real(1));  // the next predictor has a whole warm start
  store(system.outside + vertex, select(free, force, force + (velocity - of_holder * rate) * (mass * rate)));
  if (command.grips_work) store(state.attachment_stretch + vertex, zero3<Real>());
}

/// The full contact's forces act by implicit Euler, on each vertex by itself, as in one sweep of VBD.
template <class Real>
MUSLIN_FN void yield_to_contacts(const Model& model, State& state, const ContactSum<Real>& contacts,
                                 int vertex, int substep) {
  const Real give = load<Real>(state.position + vertex).inverse_mass * load<Real>(state.mobility + vertex);
  const Real inertia = 1 / (model.command.substep * model.command.substep);
  const Vec3<Real> u = load<Real>(state.displacement + vertex).xyz;
  const Vec3<Real> expected = load<Real>(state.expected_yield + vertex).xyz;
  const Vec3<Real> yield = solve(plus_identity(contacts.term.hessian, inertia),
                                 contacts.term.force * give + contacts.term.hessian * expected);
  const auto free = give > Real(0);
  store(state.displacement + vertex, select(free, u + (yield - expected), u));
  const Real slowing = max(contacts.extras.first, contacts.extras.second) / inertia;
  const Real weight = warm_start_weight(contraction_factor(Real(0), slowing, 1));
  store(state.expected_yield + vertex, select(free, yield * weight, zero3<Real>()));
  pull_holders(model, state, vertex, substep, contacts.term.force);
}

struct ParticleSolver {
  ParticleSystem system;

  MUSLIN_FN void carve(Arena& arena, const Task& task) {
    const int count = task.model.vertex_count;
    arena.take(system.particles, count);
    arena.take(system.outside, count);
    for (Array<Float3>& array : system.stage_displacement) arena.take(array, count);
    for (Array<Float3>& array : system.stage_velocity) arena.take(array, count);
    arena.take(system.crowd, count);
    static_assert(sizeof(PlaneBlock) <= sizeof(PairWork));
    system.planes.data = reinterpret_cast<PlaneBlock*>(task.pair_work.blocks.data);
  }

  MUSLIN_FN void keep_near(Arena& near, size_t room, const Model& model) {
    near.take_within(room, system.particles, model.vertex_count);
  }

  MUSLIN_FN void read_constants(const Model& model) {
    system.constants = *static_cast<const ParticleConstants*>(model.solver_constants);
  }

  template <class Executor>
  MUSLIN_FN static void clear_workspace(Executor& /*executor*/, const Model& /*model*/) {}

  MUSLIN_FN static int substeps_wanted(const Command& command, const StepTiming& /*timing*/,
                                       Progress& /*progress*/) {
    return command.substeps;
  }

  template <class Executor>
  MUSLIN_FN Verdict solve(Executor& executor, Task& task, Progress& progress) {
    using Real = typename Executor::Real;
    const Model& model = task.model;
    State& state = task.state;
    const int substep = progress.substep;
    executor.each_pack(model.vertex_count, [&](int vertex) {
      launch_particles<Real>(model, state, task.elements, system, vertex);
    });
    executor.barrier();
    progress.residual = kFar;
    if (system.constants.has_springs && !integrate_springs(executor, model, state, system, progress))
      return Verdict::kTooClose;
    progress.residual = 0;
    progress.last_iterations = relax(executor, model, state, system, progress);

    executor.each_pack(model.vertex_count, [&](int vertex) {
      pull_holders(model, state, vertex, substep, load<Real>(system.outside + vertex).xyz);
      const Vec3<Real> u =
          load<Real>(system.particles + vertex).displacement + load<Real>(state.expected_yield + vertex).xyz;
      store(state.displacement + vertex, u);
      store(state.predictor + vertex, u, load<Real>(state.predictor + vertex).mass);
    });
    executor.barrier();
    executor.lap(kSolve);
    if (system.constants.has_cheap_contact) return Verdict::kTooClose;

    list_near_pairs(executor, task, progress);
    evaluate_elements<JacobiCoupling>(executor, task, progress, {.substep = substep, .is_soft = true});
    executor.each_pack(model.vertex_count, [&](int vertex) {
      yield_to_contacts(model, state, JacobiCoupling::sum<Real>(task.pair_work, vertex), vertex, substep);
    });
    executor.barrier();
    settle_all_pairs(executor, task, progress);
    keep_pair_forces(executor, task, progress);
    return check_motion(executor, task, progress) == Verdict::kClear ? Verdict::kClear : Verdict::kTooClose;
  }

  template <class Executor>
  MUSLIN_FN bool correct(Executor& executor, Task& task, Progress& progress) {
    if (!progress.pairs_are_valid) return false;
    return system.constants.has_cheap_contact ? push_pairs_apart(executor, task, system, progress)
                                              : run_fail_safe(executor, task, progress);
  }

  template <class Real>
  [[nodiscard]] MUSLIN_FN Advanced<Real> end_substep(const Model& model, const State& state, int node,
                                                     Vec3<Real> mean, Vec3<Real> before) const {
    const bool has_excess = system.constants.has_springs && node < model.vertex_count;
    const Vec3<Real> velocity = has_excess ? mean + load<Real>(state.excess_velocity + node).xyz : mean;
    return {velocity, zero3<Real>(), (velocity - before) * Real(1.0F / model.command.substep)};
  }

  MUSLIN_FN static Vec3<float> attachment_stretch(const State& state, int vertex) {
    return state.attachment_stretch[vertex].xyz;
  }
};

}  // namespace muslin::MUSLIN_TARGET
