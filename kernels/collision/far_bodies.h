// A large prescribed body that is far from all that it could touch costs next to nothing. A broad phase finds
// it a *clearing*: a box around it that meets no box of cloth or of a body with mass. For as long as the
// corners of its bounds stay in there, its nodes are *parked*: nothing moves or reads them.
#pragma once

#include "kernels/collision/bvh.h"
#include "kernels/data/anchors.h"

namespace muslin::MUSLIN_TARGET {

/// The body of all the nodes from `first` to `last`, or else 0.
MUSLIN_FN int common_body(const State& state, int first, int last) {
  const int body = state.anchors[first].body;
  return body != kFree && body == state.anchors[last].body ? body : 0;
}

/// That of a node's block. Blocks that two bodies share are never parked.
MUSLIN_FN const Clearing& clearing_of(const Model& model, const State& state, int node) {
  const int first = node / kBlock * kBlock;
  return state.clearings[node < model.vertex_count ? 0 : common_body(state, first, first + kBlock - 1)];
}

MUSLIN_FN bool is_parked(const Model& model, const State& state, int node) {
  return model.has_large_bodies && clearing_of(model, state, node).is_far != 0;
}

/// Whether a block of leaves is all of one body that this broad phase has found clear. The leaves of a large
/// body are consecutive.
MUSLIN_FN bool is_clear(const State& state, const WideBvh& bvh, int block) {
  const int last = block * kBlock + kBlock - 1;
  const int body = common_body(state, bvh.primitives[ptrdiff_t{block} * kBlock].node[0],
                               bvh.primitives[last < bvh.count ? last : bvh.count - 1].node[0]);
  return state.clearings[body].is_clear != 0;
}

/// Around a body's bounds, when this substep ends or else when it starts.
MUSLIN_COLD Box box_of_body(const Command& command, const State& state, int body, int substep, bool at_end) {
  const BodyBounds& bounds = state.bounds[body];
  Box box;
  for (int corner = 0; corner < 8; ++corner) {
    const Vec3<float> local = {(corner & 1) != 0 ? bounds.high.x : bounds.low.x,
                               (corner & 2) != 0 ? bounds.high.y : bounds.low.y,
                               (corner & 4) != 0 ? bounds.high.z : bounds.low.z};
    const Vec3<float> point = place_on(command, state.motions[body], local, substep, at_end);
    box.add(point, point);
  }
  return box;
}

MUSLIN_FN float greatest_of(Vec3<float> v) { return max(v.x, max(v.y, v.z)); }

MUSLIN_COLD bool has_left_clearing(const Command& command, const State& state, int body, int substep) {
  const Clearing& clearing = state.clearings[body];
  if (clearing.is_far == 0) return false;
  const Box box = box_of_body(command, state, body, substep, true);
  return !state.bounds[body].may_be_far ||
         !(max(greatest_of(clearing.low - box.low), greatest_of(box.high - clearing.high)) <= 0);
}

/// Sets Clearing::is_clear, once the BVHs of cloth and of bodies with mass have been refitted.
template <class Real>
MUSLIN_COLD void find_clearing(const Task& task, Clearing& clearing, int body, int substep) {
  const Model& model = task.model;
  clearing.is_clear = 0;
  if (!task.state.bounds[body].may_be_far || clearing.lags != 0) return;
  Box box = box_of_body(model.command, task.state, body, substep, true);
  const Box start = box_of_body(model.command, task.state, body, substep, false);
  const float way = max(norm(box.low - start.low), norm(box.high - start.high));
  const float room = kMinClearing + way * (kMaxHorizon / model.command.substep);
  box.add(start.low, start.high);
  clearing.low = box.low - Vec3<float>{room, room, room};
  clearing.high = box.high + Vec3<float>{room, room, room};

  const MovingBox<Real> still = spread<Real>({{clearing.low, clearing.low}, {clearing.high, clearing.high}});
  bool is_met = false;
  for (const PrimitiveSet set : {kClothPoints, kClothTriangles, kFreeFaces}) {
    if (model.bvhs[set].count == 0) continue;
    traverse(
        task.broad_phase.boxes.data, model.bvhs[set], 0,
        [&](const BoxBlock& block) { return is_met ? 0 : overlaps(block, still); },
        [&](int) { is_met = true; });
  }
  clearing.is_clear = is_met ? 0 : 1;
}

/// Puts a parked node where its body has taken it, in the middle of this substep.
MUSLIN_FN void unpark(const Command& command, State& state, int node, int substep) {
  const Vec3<float> start = anchor_target(command, state, node, substep, false);
  const Vec3<float> end = anchor_target(command, state, node, substep);
  store(state.position + node, start, 0.0F);
  store(state.kinematic_target + node, end);
  store(state.displacement + node, end - start);
  store(state.predictor + node, end - start, 0.0F);
  store(state.velocity + node, (end - start) * (1 / command.substep), 0.0F);
  state.is_pressed[node] = 0;
}

}  // namespace muslin::MUSLIN_TARGET
