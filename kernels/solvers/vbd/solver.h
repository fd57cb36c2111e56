// Vertex Block Descent (Chen, Liu, Yang and Yuksel, 2024): one Newton step on a vertex's own three
// unknowns with all others held. Vertices of one colour share no triangle, so they can move at once.
//
// Only the membrane and stitches are evaluated in every sweep. All else is linearised at the predictor: in a
// short substep it is soft beside inertia, and so needs no colours.
#pragma once

#include "kernels/assembly/forces.h"
#include "kernels/data/convergence.h"
#include "kernels/data/signals.h"

namespace muslin::MUSLIN_TARGET {

/// A vertex's Hessian in a substep's first sweep, as in Factors.
struct alignas(64) FactorBlock {
  float entry[6][kBlock];
};

struct VbdWorkspace {
  /// All that is linearised. Its force at the displacement u is `force - hessian u`.
  Array<VertexBlock> linearised;
  Array<FactorBlock> factors;
};

/// It also sets how the vertex's next predictor is formed.
template <class Real>
MUSLIN_FN VertexTerm<Real> linearise(const Model& model, State& state, ElementWorkspace& elements,
                                     const ContactSum<Real>& contacts, int vertex) {
  const Real h = model.command.substep;
  const LumpedMaterial<Real> material = load<Real>(model.lumped + vertex);
  const Real damped = Real(1) + material.damping / h;
  const Real membrane = material.membrane * load<Real>(model.shared_fractions + vertex) * damped;
  const Real bending = material.bending * damped;
  const Vec3<Real> predictor = load<Real>(state.predictor + vertex).xyz;
  const VertexTerm<Real> ambient = ambient_term(model, state, elements, vertex, material.mass,
                                                area_vector<Real>(model, state, vertex), predictor);
  const Sym3<Real> hessian = ambient.hessian + plus_identity(contacts.term.hessian, bending) * material.mass;
  const Vec3<Real> force = sum_forces(model, elements, vertex, ambient, contacts) + hessian * predictor;

  const Real in_plane =
      contraction_factor(membrane * h * h, (bending + contacts.extras.second) * h * h, model.command.sweeps);
  const Real across = contraction_factor(Real(0), (bending + contacts.extras.first) * h * h, 1);
  store(state.acceleration + vertex, load<Real>(state.acceleration + vertex).xyz,
        warm_start_weight(max(in_plane, across)));
  const Real supporting = material.mass * Real(kSupportingLoad * norm(model.command.gravity));
  store(state.velocity + vertex, load<Real>(state.velocity + vertex).xyz,
        saturate(contacts.normal_force / (supporting + Real(kTiny))));
  return {force, hessian};
}

struct Sweep {
  int substep;
  bool renews;  ///< It finds the Hessian anew for every vertex, and not only for those that move far.
  bool checks;  ///< It compares that Hessian with the one that the schedule was made for.
  bool moves;   ///< If not, it hands the forces on held vertices to their holders.
  Signals signals;
};

/// One vertex's step in a sweep.
template <class Real>
class Descent {
 public:
  MUSLIN_FN Descent(const Model& model, State& state, VbdWorkspace& work, int vertex, Sweep sweep)
      : model_(model), state_(state), work_(work), vertex_(vertex), sweep_(sweep), centre_(state, vertex) {}

  /// Returns force . correction.
  MUSLIN_FN Real run() {
    auto& kept = work_.factors[vertex_ / kBlock].entry;
    const int lane = vertex_ % kBlock;
    const auto free = load<Real>(state_.mobility + vertex_) > Real(0);
    Vec3<Real> force = zero3<Real>();
    Vec3<Real> correction = zero3<Real>();
    auto outdated = Real(0) == Real(0);
    if (!sweep_.renews) {
      force = membrane_force<false>(model_, state_, vertex_, centre_) + other_term(centre_).force;
      const Factors<Real> factors = {load3<Real>(kept, lane), load3<Real>(kept + 3, lane)};
      correction = select(free, solve(factors, force), zero3<Real>());
      const float far = kSpeedForOneHessian * model_.command.substep;
      outdated = norm_squared(correction) > Real(far * far);
    }
    if (any(outdated)) {
      const VertexTerm<Real> fresh = whole_term();
      const Factors<Real> factors = factorise(fresh.hessian);
      store3(kept, lane, select(outdated, factors.inverse_pivots, load3<Real>(kept, lane)));
      store3(kept + 3, lane, select(outdated, factors.lower, load3<Real>(kept + 3, lane)));
      force = select(outdated, fresh.force, force);
      correction = select(outdated && free, solve(factors, fresh.force), correction);
    }
    if (sweep_.moves && model_.limits_strain) correction = cut_back(force, correction);
    if (sweep_.moves) store(state_.displacement + vertex_, centre_.displacement + correction);
    if (!sweep_.moves) pull_holders(model_, state_, vertex_, sweep_.substep, force);
    return dot(force, correction);
  }

 private:
  /// Of all but the membrane.
  [[nodiscard]] MUSLIN_FN VertexTerm<Real> other_term(const Centre<Real>& at) const {
    const VertexTerm<Real> term = load_term<Real>(work_.linearised, vertex_);
    return with_stitches(model_, state_, vertex_, sweep_.substep, at,
                         {term.force - term.hessian * at.displacement, term.hessian});
  }

  template <bool kGeneral>
  [[nodiscard]] MUSLIN_FN VertexTerm<Real> sum_membrane() const {
    VertexTerm<Real> sum{};
    walk_ring<kGeneral>(model_, state_, vertex_, centre_, [&](int, const auto&... triangle) {
      sum = sum + membrane_term<kGeneral>(triangle...);
    });
    return sum;
  }

  MUSLIN_FN VertexTerm<Real> whole_term() {
    const VertexTerm<Real> membrane = model_.is_general ? sum_membrane<true>() : sum_membrane<false>();
    const VertexTerm<Real> other = other_term(centre_);
    if (sweep_.checks) check_stiffness(membrane.hessian.diagonal);
    return {membrane.force + other.force,
            other.hessian + membrane.hessian * Real(relaxation_factor(model_.command.sweeps))};
  }

  /// A yarn that has stiffened gets a warm start of less weight, and if that is not enough another solver.
  MUSLIN_FN void check_stiffness(Vec3<Real> diagonal) {
    const Command& command = model_.command;
    const Real scale =
        Real(0.5F * command.substep * command.substep) * load<Real>(state_.position + vertex_).inverse_mass;
    const Real stiffness = (diagonal.x + diagonal.y + diagonal.z) * scale;
    const Real shared = load<Real>(model_.shared_fractions + vertex_);
    const Real error = contraction_factor(stiffness * shared, Real(0), command.sweeps);
    const LumpedMaterial<Real> material = load<Real>(model_.lumped + vertex_);
    const Real unloaded =
        material.membrane * Real(command.substep) * (Real(command.substep) + material.damping);
    // The predictor alone can strain a sliver that far.
    if (!model_.limits_strain && any(shared > Real(kSliverFraction) && error > Real(kMaxErrorCarried) &&
                                     stiffness > unloaded * Real(kMaxStiffening)))
      sweep_.signals.raise(kOverstretched);
    const Acceleration<Real> acceleration = load<Real>(state_.acceleration + vertex_);
    store(state_.acceleration + vertex_, acceleration.xyz,
          min(acceleration.weight, warm_start_weight(error)));
  }

  /// A correction that runs into a strain limit meets far more stiffness than it was found with, and would
  /// feed the cloth energy. If the force at its end pulls back harder than over-relaxation explains, it is
  /// cut back to where the chord between the two forces is zero. For a yarn that stiffens, that is short of
  /// the balance.
  [[nodiscard]] MUSLIN_FN Vec3<Real> cut_back(Vec3<Real> force, Vec3<Real> correction) const {
    Centre<Real> end = centre_;
    end.displacement = end.displacement + correction;
    const Real before = dot(force, correction);
    const Real after =
        dot(membrane_force<true>(model_, state_, vertex_, end) + other_term(end).force, correction);
    const auto too_far = before > Real(0) && after < before * Real(-kMaxOvershoot);
    return correction * select(too_far, before / (before - after), Real(1));
  }

  const Model& model_;
  State& state_;
  VbdWorkspace& work_;
  int vertex_;
  Sweep sweep_;
  Centre<Real> centre_;
};

struct VbdSolver {
  VbdWorkspace work;

  MUSLIN_FN void carve(Arena& arena, const Task& task) {
    arena.take(work.linearised, task.model.vertex_count / kBlock);
    arena.take(work.factors, task.model.vertex_count / kBlock);
  }

  /// Returns the mean error that contact is left with [m/s^2], or kFar if bodies may be squeezing the cloth
  /// or it has grown too stiff.
  template <class Executor>
  MUSLIN_FN float solve(Executor& executor, Task& task, Progress& progress) {
    using Real = typename Executor::Real;
    const Model& model = task.model;
    const int substep = progress.substep;
    list_near_pairs(executor, task, progress);
    if (evaluate_elements<JacobiCoupling>(executor, task, progress, {progress.substep, true, false}))
      return kFar;
    executor.each_node_pack(model, 0, model.vertex_count, [&](int vertex) {
      const ContactSum<Real> contacts = JacobiCoupling::sum<Real>(task.pair_work, vertex);
      store_term(work.linearised, vertex, linearise(model, task.state, task.elements, contacts, vertex));
    });
    executor.barrier();
    executor.lap(kAssembly);

    const bool renews = model.is_general;  // a yarn may reach its strain limit in any sweep
    const int checking = renews ? model.command.sweeps - 1 : model.is_curved ? 0 : -1;
    const Signals signals = next_signals(task.state, progress);
    for (int done = 0; done < model.command.sweeps; ++done) {
      const Sweep sweep = {substep, renews || done == 0, done == checking, true, signals};
      for (int colour = 0; colour < model.colour_count; ++colour) {
        const int first = model.colour_start[colour];
        executor.each_pack(model.colour_start[colour + 1] - first,
                           [&](int i) { Descent<Real>(model, task.state, work, first + i, sweep).run(); });
        executor.barrier();
      }
    }
    progress.last_iterations = model.command.sweeps;
    executor.lap(kSolve);
    if (signals.raised(kOverstretched)) return kFar;
    return settle_all_pairs(executor, task, progress) / model.mass;
  }

  template <class Executor>
  MUSLIN_FN void accept(Executor& executor, Task& task, Progress& progress) {
    using Real = typename Executor::Real;
    const Model& model = task.model;
    const auto unbalanced = [&](int vertex) {
      return Descent<Real>(model, task.state, work, vertex,
                           {progress.substep, model.is_general, false, false, {}})
          .run();
    };
    if (progress.substep == model.command.substeps - 1) {
      progress.residual = residual_of(model, sum_packs(executor, task, model.vertex_count, unbalanced));
    } else {
      executor.each_pack(model.vertex_count, [&](int vertex) {
        if (any(load<Real>(task.state.mobility + vertex) == Real(0) &&
                load<Real>(task.state.predictor + vertex).mass > Real(0)))
          unbalanced(vertex);
      });
    }
    executor.lap(kSolve);
  }
};

}  // namespace muslin::MUSLIN_TARGET
