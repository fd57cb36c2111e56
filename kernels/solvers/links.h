// Keeps distances within bounds by moving the two ends of each link in turn: the constraints of position
// Verlet, and the energy-corrective step of the springs. Links of one colour share no vertex, so they move at
// once.
#pragma once

#include "kernels/physics/stitch.h"
#include "kernels/stages/separation.h"

namespace muslin::MUSLIN_TARGET {

/// The corrective step gives up after this many passes, as it must where pins are too far apart.
inline constexpr int kMostCorrectivePasses = 1000;
/// After a few, it moves ends this many times as far as their own link asks. A taut thread then needs far
/// fewer passes, and light corrections do not bounce.
inline constexpr int kPlainPasses = 8;
inline constexpr float kOverRelaxation = 1.7F;

/// Whole passes leave all stretch in the links that they take first, so cloth would tear far too soon. Where
/// it can tear, this many passes follow that spread the stretch, going to and fro through the colours, each
/// weaker than the one before by this factor.
inline constexpr int kSpreadingPasses = 10;
inline constexpr float kSpreadingFactor = 0.8F;

/// Returns the lanes that were out of bounds. The lighter end moves further, so momentum is kept.
template <class Real>
MUSLIN_FN uint32_t relax_links(const Job& job, int link, float now, float strength) {
  using L = Lanes<Real>;
  const State& state = job.state;
  const LinkBlock& block = job.model.springs.links[link / kBlock];
  const int lane = link % kBlock;
  const Vec4<Real> from = L::gather(state.move, block.node[0] + lane);
  const Vec4<Real> to = L::gather(state.move, block.node[1] + lane);
  const Vec3<Real> span = (L::gather(state.position, block.node[1] + lane).xyz -
                           L::gather(state.position, block.node[0] + lane).xyz) +
                          (to.xyz - from.xyz);
  const Real length = norm(span);
  const Real longest = L::load(block.longest + lane) +
                       max(L::load(block.closed_at + lane) - Real(now), Real(0)) * Real(kStitchSpeed);
  const Real excess = length - min(max(length, L::load(block.shortest + lane)), longest);
  // Spreading must not take a link with a held end for a stiffer one.
  const Real give = (strength < 1 ? max(from.w, to.w) * Real(2) : from.w + to.w) * Real(1 / strength);
  const uint32_t moved = lane_bits(abs(excess) > L::load(block.slack + lane) && give > Real(0));
  if (moved == 0) return 0;

  const Vec3<Real> pull = span * (excess / (length * give + Real(kTiny)));
  Float4 ends[2][L::kWidth];
  L::store(ends[0], from.xyz + pull * from.w, from.w);
  L::store(ends[1], to.xyz - pull * to.w, to.w);
  for (uint32_t left = moved; left != 0; left &= left - 1) {
    for (int end = 0; end < 2; ++end)
      state.move[block.node[end][lane + lowest_bit(left)]] = ends[end][lowest_bit(left)];
  }

  uint32_t held = moved & lane_bits(min(from.w, to.w) == Real(0));
  if (held == 0) return moved;
  Float4 forces[L::kWidth];
  L::store(forces, pull * (select(from.w == Real(0), Real(1), Real(-1)) /
                           Real(job.command.substep * job.command.substep)));
  for (; held != 0; held &= held - 1) {
    const int k = lowest_bit(held);
    Float4& sum = state.particles.outside[block.node[ends[0][k].w == 0 ? 0 : 1][lane + k]];
    Scalar::store(&sum, spread<float>(sum) + spread<float>(forces[k]));
  }
  return moved;
}

/// Lets a compliant gripper's spring act by implicit Euler, as it may be far too stiff for anything else.
/// Called again after the vertex has moved, it corrects what it did before.
template <class Real>
MUSLIN_FN void relax_tethers(const Job& job, int vertex) {
  using L = Lanes<Real>;
  const State& state = job.state;
  const Vec4<Real> tether = L::load(state.tethers + vertex);
  const Vec4<Real> move = L::load(state.move + vertex);
  const Real softness = move.w * Real(job.command.substep * job.command.substep) * tether.w;
  const Vec3<Real> before = L::load(state.particles.tether_stretch + vertex).xyz;
  const Vec3<Real> change = (move.xyz - tether.xyz - before) * (Real(1) / (Real(1) + softness));
  L::store(state.particles.tether_stretch + vertex, before + change);
  L::store(state.move + vertex, move.xyz - change * softness, move.w);
}

struct Pass {
  float strength;
  bool backwards;
  bool checks;  ///< Whether a link that is out of bounds asks for another pass,
  bool last;    ///< and whether it is too late for that.
};

template <class Executor>
MUSLIN_FN void relax_once(Executor& executor, const Job& job, int substep, const Pass& pass,
                          const Signals& signals) {
  using Real = typename Executor::Real;
  const SpringModel& springs = job.model.springs;
  const float now = job.state.control->time + job.command.substep * static_cast<float>(substep + 1);
  for (int colour = 0; colour < springs.colour_count; ++colour) {
    const LinkColour links = springs.colours[pass.backwards ? springs.colour_count - 1 - colour : colour];
    executor.each_pack(links.count, [&](int k) {
      const int link = links.first + k;
      uint32_t moved = relax_links<Real>(job, link, now, pass.strength);
      if (!pass.checks || moved == 0) return;
      signals.raise(kOutOfBounds);
      for (; pass.last && moved != 0; moved &= moved - 1)
        report(job.state, kOverCap, springs.links[link / kBlock].node[0][link % kBlock + lowest_bit(moved)]);
    });
    executor.barrier();
  }
  if (!job.command.grips_work) return;
  executor.each_pack(job.model.vertex_count, [&](int vertex) { relax_tethers<Real>(job, vertex); });
  executor.barrier();
}

/// Returns the number of passes. With no fixed number, they go on until one finds every link within bounds.
template <class Executor>
MUSLIN_FN int relax(Executor& executor, const Job& job, Progress& progress) {
  const bool fixed = job.command.iterations > 0;
  const int whole = fixed ? job.command.iterations : kMostCorrectivePasses;
  const int most = whole + (fixed && job.state.fan_breaks != nullptr ? kSpreadingPasses : 0);
  Pass pass = {1, false, !fixed, false};
  for (int count = 1;; ++count) {
    if (count > whole) pass = {pass.strength * kSpreadingFactor, !pass.backwards, false, false};
    if (!fixed && count > kPlainPasses) pass.strength = kOverRelaxation;
    pass.last = count == most;
    const Signals signals = next_signals(*job.state.control, progress);
    relax_once(executor, job, progress.substep, pass, signals);
    if (job.model.springs.colour_count == 0) return 0;
    if (pass.last || (!fixed && !signals.raised(kOutOfBounds))) return count;
  }
}

}  // namespace muslin::MUSLIN_TARGET
