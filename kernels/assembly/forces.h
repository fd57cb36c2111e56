// The forces on a vertex that VBD and projective dynamics gather in the same way.
#pragma once

#include "kernels/assembly/bending.h"
#include "kernels/assembly/contact_history.h"
#include "kernels/assembly/wind.h"
#include "kernels/terms/attachment.h"
#include "kernels/terms/inertia.h"

namespace muslin::MUSLIN_TARGET {

/// Ends a phase with the forces of all pairs at the present displacements, which may still be the predictor.
/// Returns whether a prescribed body may be near its squeeze force.
template <class Coupling, class Executor>
MUSLIN_COLD bool evaluate_contact(Executor& executor, Task& task, const Progress& progress,
                                  const Iterate& iterate) {
  const float squeeze = sum_packs(executor, task, whole_blocks(progress.near_count), [&](int pair) {
    return evaluate_pairs<Coupling, typename Executor::Real>(task.model, task.state, task.pair_work, pair,
                                                             iterate);
  });
  executor.lap(kContact);
  return squeeze > 0.5F;
}

/// The same for hinges and pairs.
template <class Coupling, class Executor>
MUSLIN_FN bool evaluate_elements(Executor& executor, Task& task, const Progress& progress,
                                 const Iterate& iterate) {
  executor.each_pack(task.model.hinge_count, [&](int hinge) {
    evaluate_hinges<typename Executor::Real>(task.model, task.state, task.elements, hinge);
  });
  executor.lap(kBending);
  return evaluate_contact<Coupling>(executor, task, progress, iterate);
}

/// Inertia, weight, air and a compliant gripper's spring, at the displacement `u`. `area` is its area_vector.
template <class Real>
MUSLIN_FN VertexTerm<Real> ambient_term(const Model& model, const State& state,
                                        const ElementWorkspace& elements, int vertex, Real mass,
                                        Vec3<Real> area, Vec3<Real> u) {
  const Command& command = model.command;
  const Real rate = 1.0F / command.substep;
  const Vec3<Real> velocity = load<Real>(state.velocity + vertex).xyz;
  const Vec3<Real> coasting =
      coasting_velocity(velocity, load<Real>(state.trend + vertex).xyz, Real(command.substep));
  VertexTerm<Real> sum =
      Inertia<Real>{mass, coasting, spread<Real>(command.gravity), rate, command.air.damping}.term(u);
  if (command.grips_work) {
    const Attachment<Real> attachment = load<Real>(state.attachments + vertex);
    sum = sum + AttachmentSpring<Real>{attachment.to_anchor, attachment.stiffness}.term(u);
  }
  if (command.air.density == 0) return sum;
  const Shelter<Real> shelter = load<Real>(state.shelter + vertex);
  sum = sum + AddedMass<Real>{area, shelter.air_depth * Real(command.air.density), coasting, rate}.term(u);
  if (command.air.on_triangles) {
    const VertexTerm<Real> air = load_term<Real>(elements.air_terms, vertex);
    return sum + LinearisedAir<Real>{air.force, air.hessian, velocity, rate}.term(u);
  }
  const Real drag = Real(command.air.drag) * (Real(1) - shelter.cover);
  return sum + NormalDrag<Real>{area, spread<Real>(command.air.wind), drag, rate}.term(u);
}

/// The one sum of all forces on a vertex but the membrane's and the stitches', after evaluate_elements.
template <class Real>
MUSLIN_FN Vec3<Real> sum_forces(const Model& model, ElementWorkspace& elements, int vertex,
                                const VertexTerm<Real>& ambient, const ContactSum<Real>& contacts) {
  return ambient.force + (contacts.term.force + sum_hinges(model, elements, vertex, contacts.normal_force));
}

/// Turns the sum over vertices of force . (the correction that it calls for) into an RMS acceleration.
MUSLIN_FN float residual_of(const Model& model, float work) {
  return sqrt(abs(work) / model.mass) / model.command.substep;
}

/// The fraction of its tolerance that a solve aims at: see kCalmingTime. Ends a phase.
template <class Executor>
MUSLIN_FN float calming_fraction(Executor& executor, const Task& task) {
  const float sum = sum_packs(executor, task, task.model.vertex_count, [&](int vertex) {
    const auto predictor = load<typename Executor::Real>(task.state.predictor + vertex);
    return norm_squared(predictor.xyz) * predictor.mass;
  });
  const float speed = residual_of(task.model, sum);
  return min(speed / max(kCalmingSpeed, kCalmingTime * task.model.command.tolerance), 1.0F);
}

}  // namespace muslin::MUSLIN_TARGET
