// The air's force on each triangle, once a substep, at the positions and velocities that the substep starts
// with.
#pragma once

#include "kernels/math/angles.h"
#include "kernels/physics/air.h"

namespace muslin::MUSLIN_TARGET {

/// Notes the air's velocity relative to each vertex.
template <class Real>
MUSLIN_FN void sample_wind(const Job& job, int vertex, int substep) {
  using L = Lanes<Real>;
  const State& state = job.state;
  const Air& air = job.command.air;
  const Vec3<Real> position = L::load(state.position + vertex).xyz;
  const float elapsed = job.command.substep * static_cast<float>(substep);
  Vec3<Real> wind = spread<Real>(job.command.wind);
  for (int k = 0; k < air.gust_count; ++k) {
    const Gust& gust = air.gusts[k];
    const float phase = state.control->gust_phase[k] + gust.wave.w * elapsed;
    wind = wind +
           spread<Real>(gust.velocity) * sine_of_turns(dot(position, spread<Real>(gust.wave)) + Real(phase));
  }
  if (air.given) {
    const Vec4<Real> given = L::load(state.given_wind + vertex);
    wind = select(given.w > Real(0), given.xyz, wind);
  }
  L::store(state.air_flow + vertex, wind - L::load(state.velocity + vertex).xyz);
}

/// A triangle meets the mean of its corners' flows, and gives each a third of its force.
template <class Real>
MUSLIN_FN void gather_air(const Job& job, int vertex) {
  using L = Lanes<Real>;
  const State& state = job.state;
  const Command& command = job.command;
  const int* rows = job.model.fan_start + vertex / kBlock;
  const int lane = vertex % kBlock;
  const Vec3<Real> centre = L::load(state.position + vertex).xyz;
  const Vec3<Real> own_flow = L::load(state.air_flow + vertex).xyz;
  Vec3<Real> previous = zero3<Real>();
  Vec3<Real> previous_flow = zero3<Real>();
  VertexTerm<Real> sum{};
  for (int row = rows[0]; row < rows[1]; ++row) {
    const FanRow& fan = job.model.fans[row];
    const Vec3<Real> spoke = L::gather(state.position, fan.neighbour + lane).xyz - centre;
    const Vec3<Real> flow = L::gather(state.air_flow, fan.neighbour + lane).xyz;
    if (row > rows[0]) {
      const Real share = select(L::load(fan.area + lane) > Real(0), Real(1.0F / 6), Real(0));
      sum =
          sum + plate_term(cross(previous, spoke), share, (own_flow + previous_flow + flow) * Real(1.0F / 3),
                           {Real(command.drag), Real(command.air.lift), Real(command.air.skin_drag)});
    }
    previous = spoke;
    previous_flow = flow;
  }
  store3(state.air_terms[vertex / kBlock].force, lane, sum.force);
  store6(state.air_terms[vertex / kBlock].stiffness, lane, sum.stiffness);
}

template <class Executor>
MUSLIN_FN void blow(Executor& executor, const Job& job, int substep) {
  using Real = typename Executor::Real;
  executor.each_pack(job.model.vertex_count, [&](int vertex) { sample_wind<Real>(job, vertex, substep); });
  executor.barrier();
  executor.each_pack(job.model.vertex_count, [&](int vertex) { gather_air<Real>(job, vertex); });
  executor.barrier();
  executor.lap(kAssembly);
}

}  // namespace muslin::MUSLIN_TARGET
