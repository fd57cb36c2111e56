// Lets cloth push back the bodies that have mass. Cloth and body take turns in every substep, and the body
// gets exactly the impulse that the cloth got, so momentum is kept. Two measures keep contact stable for any
// mass (src/held_cloth.h does so for cloth that it holds):
//
// - Its contacts together are never stiffer than a substep can resolve: see RigidBody::coupling.
// - It gets their force a little ahead of time. That damps it on them, and since what is advanced is paid
//   back, it costs no momentum.
#pragma once

#include "kernels/physics/rigid_body.h"
#include "kernels/stages/settling.h"

namespace muslin::MUSLIN_TARGET {

/// The advance is this many substeps over the root of the coupling: a damping ratio of at most half as much.
inline constexpr float kAdvance = 1.2F;
inline constexpr float kLongestAdvance = 16;
/// The coupling falls no faster than in this time [s], so that a contact that flickers does not shake the
/// body.
inline constexpr float kCouplingMemory = 0.05F;

/// The inertia that a drive adds in one substep along or about any axis. One with a limit may add none.
MUSLIN_FN float sure_inertia(const DriveAxes& drive, float h) {
  if (min(drive.limit.x, min(drive.limit.y, drive.limit.z)) < kNoDriveLimit) return 0;
  const Vec3<float> added = (spread<float>(drive.stiffness) * h + spread<float>(drive.damping)) * h;
  return min(added.x, min(added.y, added.z));
}

/// Hands a pair's load to its body now if that has mass, and adds the pair to the body's coupling.
MUSLIN_FN void couple_pair(const Job& job, int pair) {
  const State& state = job.state;
  const PairBlock& block = state.pairs[pair / kBlock];
  const int lane = pair % kBlock;
  const int index = state.rigid_body_of[block.body[lane]];
  if (index < 0) return;
  flush_load(state, pair);
  if (!(block.memory[lane].w > 0)) return;

  RigidBody& body = state.rigid_bodies[index];
  const Gathered<float> x = gather_nodes<float>(state.position, block.node, lane);
  const Vec4<float> weights = closest(x.xyz, block.kind[lane], block.depth[lane]).weights;
  const float stiffness =
      block.stiffness[lane] * hardest_response(job.command.contact) / inverse_mass(weights, x.w);
  const Vec3<float> arm = rotate(inverse(Scalar::load(&body.orientation)),
                                 point_on_cloth(x, weights) - spread<float>(body.position));
  const Sym3<float> ease = load_symmetric(body.inverse_inertia);
  const float h = job.command.substep;
  const float turning = min(norm_squared(arm) * dot(ease.diagonal, {1, 1, 1}) - dot(arm, ease * arm),
                            norm_squared(arm) / (sure_inertia(body.drive[1], h) + kTiny));
  const float sliding = 1 / (body.mass + sure_inertia(body.drive[0], h));
  atomic_add(body.coupling_sum, to_fixed(stiffness * h * h * (sliding + turning)));
}

/// Turns what the substep added to the body's loads into its impulse for the next.
MUSLIN_FN void collect_impulse(const Job& job, RigidBody& body) {
  const State& state = job.state;
  const float h = job.command.substep;
  body.coupling = max(from_fixed(body.coupling_sum), body.coupling * max(1 - h / kCouplingMemory, 0.0F));
  body.coupling_sum = 0;
  const float advance = min(kAdvance / sqrt(min(body.coupling, kMostCoupling) + kTiny), kLongestAdvance);

  BodyLoad touching{};
  for (int shape = body.first_shape; shape < body.end_shape; ++shape) {
    for (int k = 0; k < 6; ++k) touching.value[k] += state.loads[shape].value[k];
  }
  const float seconds = h * static_cast<float>(job.command.substeps);  // loads are means over the step
  const Vec3<float> arm = spread<float>(body.position) - spread<float>(state.motions[body.body].start);
  const auto take = [&](const BodyLoad& total, BodyLoad& seen) {
    const Wrench load = take_new_load(total, seen);
    return Wrench{{load.part[0] * seconds, (load.part[1] - cross(arm, load.part[0])) * seconds}};
  };
  const Wrench held = take(state.loads[body.body], body.seen_held);
  const Wrench touched = take(touching, body.seen_touching);

  commit_rigid_motion(body, h);
  for (int k = 0; k < 2; ++k) {
    const Vec3<float> advanced = touched.part[k] * advance;
    Scalar::store(body.impulse + k,
                  held.part[k] + touched.part[k] + (advanced - spread<float>(body.advanced[k])));
    Scalar::store(body.advanced + k, advanced);
  }
}

/// Ends the substep before `substep`, if there was one, and starts that one, if there is one.
MUSLIN_COLD void move_rigid_body(const Job& job, int index, int substep) {
  RigidBody& body = job.state.rigid_bodies[index];
  if (substep > 0) collect_impulse(job, body);
  if (substep == job.command.substeps) return;
  job.state.motions[body.body] = plan_rigid_motion(body, job.command, share_of_step(job.command, substep));
}

}  // namespace muslin::MUSLIN_TARGET
