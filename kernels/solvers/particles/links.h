// Keeps distances within bounds by moving the two ends of each link in turn: the constraints of position
// Verlet, and the energy-corrective step of the springs. Links of one colour share no vertex, so they move at
// once.
#pragma once

#include "kernels/assembly/membrane.h"
#include "kernels/data/signals.h"
#include "kernels/solvers/particles/data.h"

namespace muslin::MUSLIN_TARGET {

/// The corrective step gives up after this many passes, as it must where pins are too far apart.
inline constexpr int kMaxCorrectivePasses = 1000;
/// After a few, it moves ends this many times as far as their own link asks. A taut chain of links then needs
/// far fewer passes, and light corrections do not bounce.
inline constexpr int kPlainPasses = 8;
inline constexpr float kOverRelaxation = 1.7F;

/// Whole passes leave all stretch in the links that they take first, so cloth would tear far too soon. Where
/// it can tear, this many passes follow that spread the stretch, going to and fro through the colours, each
/// weaker than the one before by this factor.
inline constexpr int kSpreadingPasses = 10;
inline constexpr float kSpreadingFactor = 0.8F;

/// Returns the lanes that were out of bounds. The lighter end moves further, so momentum is kept.
template <class Real>
MUSLIN_FN uint32_t relax_links(const State& state, ParticleSystem& system, int link, float h, float now,
                               float strength) {
  const LinkBlock& block = system.constants.links[link / kBlock];
  const int lane = link % kBlock;
  const Particle<Real> from = gather<Real>(system.particles.data, block.node[0] + lane);
  const Particle<Real> to = gather<Real>(system.particles.data, block.node[1] + lane);
  const Vec3<Real> span = (gather<Real>(state.position.data, block.node[1] + lane).xyz -
                           gather<Real>(state.position.data, block.node[0] + lane).xyz) +
                          (to.displacement - from.displacement);
  const Real length = norm(span);
  const Real longest =
      load<Real>(block.longest + lane) + stitch_length(load<Real>(block.closed_at + lane), now);
  const Real excess = length - min(max(length, load<Real>(block.shortest + lane)), longest);
  // Spreading must not take a link with a held end for a stiffer one.
  const Real give = (strength < 1 ? max(from.inverse_mass, to.inverse_mass) * Real(2)
                                  : from.inverse_mass + to.inverse_mass) *
                    Real(1 / strength);
  const uint32_t moved = lane_bits(abs(excess) > load<Real>(block.slack + lane) && give > Real(0));
  if (moved == 0) return 0;

  const Vec3<Real> pull = span * (excess / (length * give + Real(kTiny)));
  Particle<float> ends[2][kWidth<Real>];
  store(ends[0], from.displacement + pull * from.inverse_mass, from.inverse_mass);
  store(ends[1], to.displacement - pull * to.inverse_mass, to.inverse_mass);
  for_each_lane(moved, [&](int k) {
    for (int end = 0; end < 2; ++end) system.particles[block.node[end][lane + k]] = ends[end][k];
  });

  const uint32_t held = moved & lane_bits(min(from.inverse_mass, to.inverse_mass) == Real(0));
  if (held == 0) return moved;
  Float3 forces[kWidth<Real>];
  store(forces, pull * (select(from.inverse_mass == Real(0), Real(1), Real(-1)) / Real(h * h)));
  for_each_lane(held, [&](int k) {
    Float3& sum = system.outside[block.node[ends[0][k].inverse_mass == 0 ? 0 : 1][lane + k]];
    store(&sum, sum.xyz + forces[k].xyz);
  });
  return moved;
}

/// Lets a compliant gripper's spring act by implicit Euler, as it may be far too stiff for anything else.
/// Called again after the vertex has moved, it corrects what it did before.
template <class Real>
MUSLIN_FN void relax_attachments(State& state, ParticleSystem& system, int vertex, float h) {
  const Attachment<Real> attachment = load<Real>(state.attachments + vertex);
  const Particle<Real> particle = load<Real>(system.particles + vertex);
  const Real softness = particle.inverse_mass * Real(h * h) * attachment.stiffness;
  const Vec3<Real> before = load<Real>(state.attachment_stretch + vertex).xyz;
  const Vec3<Real> change =
      (particle.displacement - attachment.to_anchor - before) * (Real(1) / (Real(1) + softness));
  store(state.attachment_stretch + vertex, before + change);
  store(system.particles + vertex, particle.displacement - change * softness, particle.inverse_mass);
}

struct Pass {
  float strength;
  bool backwards;
  bool checks;  ///< Whether a link that is out of bounds asks for another pass,
  bool last;    ///< and whether it is too late for that.
};

template <class Executor>
MUSLIN_FN void relax_once(Executor& executor, const Model& model, State& state, ParticleSystem& system,
                          int substep, const Pass& pass, const Signals& signals) {
  using Real = typename Executor::Real;
  const ParticleConstants& constants = system.constants;
  const float h = model.command.substep;
  const float now = end_of_substep(model.command, state, substep);
  for (int colour = 0; colour < constants.colour_count; ++colour) {
    const LinkColour links = constants.colours[pass.backwards ? constants.colour_count - 1 - colour : colour];
    executor.each_pack(links.count, [&](int k) {
      const int link = links.first + k;
      const uint32_t moved = relax_links<Real>(state, system, link, h, now, pass.strength);
      if (!pass.checks || moved == 0) return;
      signals.raise(kOutOfBounds);
      for_each_lane(pass.last ? moved : 0, [&](int lane) {
        report(state, kOverCap, constants.links[link / kBlock].node[0][link % kBlock + lane]);
      });
    });
    executor.barrier();
  }
  if (!model.command.grips_work) return;
  executor.each_pack(model.vertex_count,
                     [&](int vertex) { relax_attachments<Real>(state, system, vertex, h); });
  executor.barrier();
}

/// Returns the number of passes. With no fixed number, they go on until one finds every link within bounds.
template <class Executor>
MUSLIN_FN int relax(Executor& executor, const Model& model, State& state, ParticleSystem& system,
                    Progress& progress) {
  const bool fixed = model.command.iterations > 0;
  const int whole = fixed ? model.command.iterations : kMaxCorrectivePasses;
  const int most = whole + (fixed && model.breaking_stretch != nullptr ? kSpreadingPasses : 0);
  Pass pass = {1, false, !fixed, false};
  for (int count = 1;; ++count) {
    if (count > whole) pass = {pass.strength * kSpreadingFactor, !pass.backwards, false, false};
    if (!fixed && count > kPlainPasses) pass.strength = kOverRelaxation;
    pass.last = count == most;
    const Signals signals = next_signals(state, progress);
    relax_once(executor, model, state, system, progress.substep, pass, signals);
    if (system.constants.colour_count == 0) return 0;
    if (pass.last || (!fixed && !signals.raised(kOutOfBounds))) return count;
  }
}

}  // namespace muslin::MUSLIN_TARGET
