// The forces on a vertex that VBD and projective dynamics gather in the same way.
#pragma once

#include "kernels/assembly/bending.h"
#include "kernels/assembly/contact_history.h"
#include "kernels/assembly/wind.h"
#include "kernels/terms/attachment.h"
#include "kernels/terms/inertia.h"

namespace muslin::MUSLIN_TARGET {

/// One phase: the forces of all hinges and pairs at the present displacements, which may still be the
/// predictor.
template <class Coupling, class Executor>
MUSLIN_FN void evaluate_elements(Executor& executor, Task& task, const Progress& progress,
                                 const Iterate& iterate) {
  using Real = typename Executor::Real;
  executor.each_pack(task.model.hinge_count, [&](int hinge) {
    evaluate_hinges<Real>(task.model, task.state, task.elements.hinge_forces, hinge);
  });
  executor.lap(kBending);
  executor.each_pack(whole_blocks(progress.pair_count), [&](int pair) {
    evaluate_pairs<Coupling, Real>(task.model, task.state, task.contacts, task.pair_work, pair, iterate);
  });
  executor.barrier();
  executor.lap(kContact);
}

/// Inertia, weight, air and a compliant gripper's spring, at the displacement `u`.
template <class Real>
MUSLIN_FN VertexTerm<Real> ambient_term(const Model& model, const State& state,
                                        const ElementWorkspace& elements, int vertex, Real mass,
                                        Vec3<Real> u) {
  const Command& command = model.command;
  const Real rate = 1.0F / command.substep;
  const Vec3<Real> velocity = load<Real>(state.velocity + vertex).xyz;
  VertexTerm<Real> sum =
      Inertia<Real>{mass, velocity, spread<Real>(command.gravity), rate, command.air.damping}.term(u);
  if (command.grips_work) {
    const Attachment<Real> attachment = load<Real>(state.attachments + vertex);
    sum = sum + AttachmentSpring<Real>{attachment.to_anchor, attachment.stiffness}.term(u);
  }
  if (command.air.on_triangles) {
    const VertexTerm<Real> air = load_term<Real>(elements.air_terms, vertex);
    return sum + LinearisedAir<Real>{air.force, air.hessian, velocity, rate}.term(u);
  }
  if (command.air.drag == 0) return sum;
  const Vec3<Real> area = area_vector<Real>(model, state, vertex);
  return sum + NormalDrag<Real>{area, spread<Real>(command.air.wind), command.air.drag, rate}.term(u);
}

/// The one sum of all forces on a vertex but the membrane's and the stitches', after evaluate_elements.
template <class Real>
MUSLIN_FN Vec3<Real> sum_forces(const Model& model, const ElementWorkspace& elements, int vertex,
                                const VertexTerm<Real>& ambient, const ContactSum<Real>& contacts) {
  return ambient.force + (contacts.term.force + sum_hinges<Real>(model, elements.hinge_forces, vertex));
}

/// Turns the sum over vertices of force . (the correction that it calls for) into an RMS acceleration.
MUSLIN_FN float residual_of(const Model& model, float work) {
  return sqrt(abs(work) / model.mass) / model.command.substep;
}

/// What the step program needs of a solver besides `carve` and `solve`, for those that find the displacements
/// of implicit Euler from these forces. See step/program.h.
struct ImplicitSolver {
  MUSLIN_FN static void read_constants(const Model& /*model*/) {}

  template <class Executor>
  MUSLIN_FN static void clear_workspace(Executor& /*executor*/, const Model& /*model*/) {}

  template <class Executor>
  MUSLIN_FN static bool correct(Executor& executor, Task& task, Progress& progress, bool is_after_solve) {
    return keep_pairs_apart(executor, task, progress, is_after_solve);
  }

  template <class Real>
  MUSLIN_FN static Vec3<Real> final_velocity(const Model& /*model*/, const State& /*state*/, int /*node*/,
                                             Vec3<Real> mean) {
    return mean;
  }

  MUSLIN_FN static Vec3<float> attachment_stretch(const State& state, int vertex) {
    return state.displacement[vertex].xyz - state.attachments[vertex].to_anchor;
  }
};

}  // namespace muslin::MUSLIN_TARGET
