// The two ends of a substep: the predictor of each node's displacement, and moving the node there.
//
// Like all stages over packs, these take the index of the first of kWidth<Real> elements.
#pragma once

#include "kernels/data/anchors.h"
#include "kernels/terms/inertia.h"

namespace muslin::MUSLIN_TARGET {

/// Moves a node that a body carries as its anchor moves. One that had to yield catches up once it has room.
MUSLIN_FN void follow_body(const Model& model, State& state, int node, int substep) {
  if (state.anchors[node].body == kFree) return;
  const Vec3<float> target = anchor_target(model.command, state, node, substep);
  const Vec3<float> position = state.position[node].xyz;
  const Vec3<float> error = state.kinematic_target[node].xyz - position;
  const float margin = model.surfaces[node].margin;
  Vec3<float> u = target - position;
  if (norm_squared(error) > kNegligibleTrackingError * kNegligibleTrackingError * margin * margin) {
    const float length = norm(error);
    // A surface that waited for a body with mass would go on pushing it away, and give it energy.
    const bool waits = model.rigid_body_of[state.anchors[node].body] < 0;
    const float return_of_anchor = waits ? max(dot(error - u, error) / length, 0.0F) : 0;
    const float approach = (kCatchUpSpeed + length / kCatchUpTime) * model.command.substep;
    const float made_up = state.is_pressed[node] != 0
                              ? 0
                              : min(min(kMaxCatchUp * margin, return_of_anchor + approach) / length, 1.0F);
    // That of a shape turns with it, so that jaws stay as far apart.
    const Vec3<float> rotation = substep_rotation(model.command, state.motions[state.anchors[node].body]);
    u = u - (node < model.vertex_count ? error : rotate(rotation_by(rotation), error)) * (1 - made_up);
    if (node < model.vertex_count && substep == model.command.substeps - 1)
      atomic_max(state.control->tracking_error, bits_of(norm_squared(error)));
  }
  state.is_pressed[node] = 0;
  store(state.kinematic_target + node, target);
  store(state.displacement + node, u);
}

/// Does what follow_body would for a whole pack of one rigid shape, unless a node has a tracking error.
template <class Real>
MUSLIN_FN bool follow_as_one(const Model& model, State& state, int node, int substep) {
  const int body = state.anchors[node].body;
  if (kWidth<Real> == 1 || node < model.vertex_count || model.command.shapes_deform || body == kFree ||
      body != state.anchors[node + kWidth<Real> - 1].body)
    return false;
  const Vec3<Real> position = load<Real>(state.position + node).xyz;
  const Real margin = load<Real>(model.surfaces + node).margin;
  if (any(norm_squared(load<Real>(state.kinematic_target + node).xyz - position) >
          Real(kNegligibleTrackingError * kNegligibleTrackingError) * margin * margin))
    return false;
  const Vec3<Real> anchors = load<Real>(reinterpret_cast<const Float3*>(state.anchors + node)).xyz;
  const Vec3<Real> target = place_on(model.command, state.motions[body], anchors, substep);
  for (int lane = 0; lane < kWidth<Real>; ++lane) state.is_pressed[node + lane] = 0;
  store(state.kinematic_target + node, target);
  store(state.displacement + node, target - position);
  return true;
}

/// Undoes what follow_body has done to the node's target.
MUSLIN_FN void withdraw_target(const Command& command, State& state, int node, int substep) {
  if (state.mobility[node] == 0 && state.anchors[node].body != kFree)
    store(state.kinematic_target + node, anchor_target(command, state, node, substep, false));
}

/// The predictor has each vertex keep its acceleration. Sweeps that stop early then leave no false inertia
/// and no false weight, only a slight delay in the forces. Where that delay would be unstable (see
/// data/convergence.h), it repeats only a fraction, and of the rest as much of gravity as the vertex showed,
/// unless contacts support it: in a pile, repeating every dip would keep it ringing.
template <class Real>
MUSLIN_FN void predict(const Model& model, State& state, int node, int substep) {
  const Real h = model.command.substep;
  const Vec3<Real> gravity = spread<Real>(model.command.gravity);
  const Acceleration<Real> before = load<Real>(state.acceleration + node);
  const Velocity<Real> velocity = load<Real>(state.velocity + node);
  const Real falling = saturate(dot(before.xyz, gravity) / (norm_squared(gravity) + Real(kTiny))) *
                       (Real(1) - velocity.support);
  const Vec3<Real> acceleration =
      before.xyz * before.weight + gravity * (falling * (Real(1) - before.weight));
  const Real mobility = load<Real>(state.mobility + node);
  const Vec3<Real> coasting = coasting_velocity(velocity.xyz, load<Real>(state.trend + node).xyz, h);
  store(state.displacement + node, (coasting + acceleration * h) * (h * mobility));
  if (!follow_as_one<Real>(model, state, node, substep)) {
    for_each_lane(lane_bits(mobility == Real(0)),
                  [&](int lane) { follow_body(model, state, node + lane, substep); });
  }
  store(state.predictor + node, load<Real>(state.displacement + node).xyz,
        load<Real>(state.predictor + node).mass);
}

/// Takes velocity from the displacement, not from positions, and carries their rounding error forward:
/// gravity's part of a short substep is about one ulp of a position.
template <class Real, class Solver>
MUSLIN_FN void commit(const Model& model, State& state, const Solver& solver, int node) {
  const Real rate = 1.0F / model.command.substep;
  const Vec3<Real> u = load<Real>(state.displacement + node).xyz;
  const Velocity<Real> before = load<Real>(state.velocity + node);
  const Real weight = load<Real>(state.acceleration + node).weight;
  const Real mobility = load<Real>(state.mobility + node);
  const PointMass<Real> position = load<Real>(state.position + node);
  const Vec3<Real> owed = u + load<Real>(state.remainder + node).xyz;
  const Vec3<Real> next = position.xyz + owed;
  const Advanced<Real> after = solver.end_substep(model, state, node, u * rate, before.xyz);
  store(state.acceleration + node, after.acceleration, weight);
  store(state.velocity + node, after.velocity, before.support);
  store(state.trend + node, after.trend, mobility);
  store(state.remainder + node, (owed - (next - position.xyz)) * mobility);
  store(state.position + node, next, position.inverse_mass);
}

}  // namespace muslin::MUSLIN_TARGET
