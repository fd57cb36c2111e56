// The substep of the mass-spring solver and of position Verlet. Both first move the vertices as if nothing
// were in the way, and then let contact correct that.
//
// Until the commit, they keep more in arrays of the state: 1 / mass in the w of `move` (0 if the vertex is
// held), and in `acceleration` what the final velocity has beyond the displacement over the substep. From one
// substep to the next, a free vertex's `aim` has how far the full contact is expected to move it, marked by a
// w of 1.
#pragma once

#include "kernels/solvers/links.h"
#include "kernels/solvers/springs.h"
#include "kernels/solvers/vbd.h"

namespace muslin::MUSLIN_TARGET {

/// Weight and air. Air that would more than stop the vertex within the substep is cut back.
template <class Real>
MUSLIN_FN Vec3<Real> outside_force(const Job& job, int vertex, Real mass, Vec3<Real> velocity) {
  const Command& command = job.command;
  Real resistance = mass * Real(command.air_damping);
  Vec3<Real> air = velocity * -resistance;
  if (command.air.on_triangles) {
    const VertexBlock& term = job.state.air_terms[vertex / kBlock];
    air = air + load3<Real>(term.force, vertex % kBlock);
    resistance = resistance + dot(load3<Real>(term.stiffness, vertex % kBlock), {Real(1), Real(1), Real(1)});
  }
  const auto held = Lanes<Real>::load(job.state.mobility + vertex) == Real(0);
  const Real share = select(held, Real(1), mass / max(mass, resistance * Real(command.substep)));
  return air * share + spread<Real>(command.gravity) * mass;
}

template <class Real>
MUSLIN_FN void launch_particles(const Job& job, int vertex) {
  using L = Lanes<Real>;
  const State& state = job.state;
  const Particles& particles = state.particles;
  const Real h = job.command.substep;
  const Real rate = 1.0F / job.command.substep;
  const Real mass = L::load(state.vertex_material + vertex).xyz.x;
  const Real give = L::load(state.position + vertex).w * L::load(state.mobility + vertex);
  const auto free = give > Real(0);
  const Vec3<Real> velocity = L::load(state.velocity + vertex).xyz;
  const Vec3<Real> carried = L::load(state.move + vertex).xyz;
  const Vec3<Real> force = outside_force(job, vertex, mass, velocity);

  Vec3<Real> move = velocity * h;
  if (job.model.method == Method::kSprings) {
    L::store(particles.stage_move[0] + vertex, zero3<Real>());
    L::store(particles.stage_velocity[0] + vertex, select(free, velocity, carried * rate));
  } else {
    move = move * Real(job.command.velocity_kept) + force * (give * h * h);
  }
  L::store(state.move + vertex, select(free, move, carried), give);
  L::store(state.acceleration + vertex, zero3<Real>(), Real(1));
  L::store(particles.outside + vertex,
           select(free, force, force + (velocity - carried * rate) * (mass * rate)));
  if (job.command.grips_work) L::store(particles.tether_stretch + vertex, zero3<Real>());
}

template <class Real>
MUSLIN_FN Vec3<Real> expected_yield(const State& state, int vertex) {
  const Vec4<Real> aim = Lanes<Real>::load(state.aim + vertex);
  return select(aim.w > Real(0), aim.xyz, zero3<Real>());
}

/// Returns false if the springs blow up.
template <class Executor>
MUSLIN_FN bool move_particles(Executor& executor, const Job& job, Progress& progress) {
  using Real = typename Executor::Real;
  using L = Lanes<Real>;
  const State& state = job.state;
  executor.each_pack(job.model.vertex_count, [&](int vertex) { launch_particles<Real>(job, vertex); });
  executor.barrier();
  if (job.model.method == Method::kSprings && !integrate_springs(executor, job, progress)) return false;
  progress.last_iterations = relax(executor, job, progress);

  const int substep = progress.substep;
  executor.each_pack(job.model.vertex_count, [&](int vertex) {
    load_holders(job, vertex, substep, L::load(state.particles.outside + vertex).xyz);
    const Vec4<Real> move = L::load(state.move + vertex);
    const Vec3<Real> guess = move.xyz + expected_yield<Real>(state, vertex);
    L::store(state.move + vertex, guess, move.w);
    L::store(state.guess + vertex, guess, L::load(state.guess + vertex).w);
    if (job.command.grips_work) {
      L::store(state.tethers + vertex, L::load(state.particles.tether_stretch + vertex).xyz,
               L::load(state.tethers + vertex).w);
    }
  });
  executor.barrier();
  executor.lap(kSolve);
  return true;
}

/// The full contact's forces act by implicit Euler, on each vertex by itself, as in one sweep of VBD.
template <class Executor>
MUSLIN_FN void yield_to_contacts(Executor& executor, const Job& job, const Progress& progress) {
  using Real = typename Executor::Real;
  using L = Lanes<Real>;
  const State& state = job.state;
  const int substep = progress.substep;
  executor.each_pack(job.model.vertex_count, [&](int vertex) {
    const ContactSum<Real> contacts =
        sum_contacts<Real>(state, vertex, [&](int i) { return frozen_contacts(state, i); });
    const Vec4<Real> move = L::load(state.move + vertex);
    const Real inertia = 1 / (job.command.substep * job.command.substep);
    const Vec3<Real> expected = expected_yield<Real>(state, vertex);
    const Vec3<Real> yield = solve(plus_identity(contacts.term.stiffness, inertia),
                                   contacts.term.force * move.w + contacts.term.stiffness * expected);
    const auto free = move.w > Real(0);
    L::store(state.move + vertex, select(free, move.xyz + (yield - expected), move.xyz), move.w);
    const Real trust = trusted_share(error_left(Real(0), max(contacts.first, contacts.second) / inertia, 1));
    L::store(state.aim + vertex, select(free, yield * trust, L::load(state.aim + vertex).xyz),
             select(free, Real(1), Real(0)));
    load_holders(job, vertex, substep, contacts.term.force);
  });
  executor.barrier();
  executor.lap(kContact);
}

}  // namespace muslin::MUSLIN_TARGET
