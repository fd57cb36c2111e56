// Layers of cloth share their air. A ray along a vertex's normal counts those that lie before and behind it,
// the nearer the more, and it gets one such part of the drag and of the air's inertia.
#pragma once

#include "kernels/collision/bvh.h"

namespace muslin::MUSLIN_TARGET {

/// The air that a flat square carries along its normal, by potential flow, is as deep as this much of its
/// side.
inline constexpr float kAirDepthPerSide = 0.455F;

/// From `origin` - `half` to `origin` + `half`.
struct Segment {
  Vec3<float> origin, half;

  /// A bit for each box that it passes through, as they are now.
  template <class Real>
  [[nodiscard]] MUSLIN_FN uint32_t passes(const BoxBlock& block, Vec3<float> inverse) const {
    uint32_t bits = 0;
    for (int lane = 0; lane < kBlock; lane += kWidth<Real>) {
      const Vec3<Real> low = load3<Real>(block.low[0], lane);
      const Vec3<Real> high = load3<Real>(block.high[0], lane);
      const Vec3<Real> a = times(low - spread<Real>(origin), spread<Real>(inverse));
      const Vec3<Real> b = times(high - spread<Real>(origin), spread<Real>(inverse));
      const Real enter = max(max(min(a.x, b.x), min(a.y, b.y)), max(min(a.z, b.z), Real(-1)));
      const Real leave = min(min(max(a.x, b.x), max(a.y, b.y)), min(max(a.z, b.z), Real(1)));
      bits |= lane_bits(enter <= leave && low.x <= high.x) << lane;
    }
    return bits;
  }

  /// 1 for a triangle at the origin, falling to 0 for one at either end or beside it.
  [[nodiscard]] MUSLIN_FN float nearness(Vec3<float> a, Vec3<float> b, Vec3<float> c) const {
    a = a - origin, b = b - origin, c = c - origin;
    const Vec3<float> sides = {dot(cross(b, c), half), dot(cross(c, a), half), dot(cross(a, b), half)};
    if (!(sides.x * sides.y > 0 && sides.y * sides.z > 0)) return 0;
    return max(1 - abs(dot(a, cross(b, c)) / (sides.x + sides.y + sides.z)), 0.0F);
  }
};

struct Exposure {
  Shelter<float> shelter;
  Vec3<float> normal;
};

template <class Real>
MUSLIN_FN Exposure find_shelter(const Task& task, int vertex) {
  const Model& model = task.model;
  const Expanse<float> expanse = model.expanses[vertex];
  const int lane = vertex % kBlock;
  const RingRow* ring = model.rings.rows + model.rings.begin(vertex);
  const auto at = [&](int node) { return task.state.position[node].xyz; };
  const Vec3<float> first = at(ring[0].neighbour[lane]) - at(vertex);
  const Vec3<float> second = at(ring[1].neighbour[lane]) - at(vertex);
  const Vec3<float> face = cross(first, second);
  // It starts within a triangle, and off its lines of symmetry, so that it meets no edge of a like layer.
  const Segment ray = {at(vertex) + first * 0.27F + second * 0.13F,
                       face * (kShelterPerSide * expanse.breadth / norm(face))};
  const auto inverse = [](float length) { return 1 / (abs(length) > 1e-6F ? length : 1e-6F); };
  const Vec3<float> steps = {inverse(ray.half.x), inverse(ray.half.y), inverse(ray.half.z)};

  const WideBvh& bvh = model.bvhs[kClothTriangles];
  float layers = 1;
  float own_layers = 1;
  traverse(
      task.broad_phase.boxes.data, bvh, 0,
      [&](const BoxBlock& block) { return ray.passes<Real>(block, steps); },
      [&](int slot) {
        const int(&node)[3] = bvh.primitives[slot].node;
        if (node[0] == vertex || node[1] == vertex || node[2] == vertex) return;
        const float nearness = ray.nearness(at(node[0]), at(node[1]), at(node[2]));
        layers += nearness;
        own_layers += model.expanses[node[0]].piece == expanse.piece ? nearness : 0;
      });
  // Folded into n layers, a piece has 1 / n of its area.
  const float side = min(expanse.breadth, expanse.side / sqrt(own_layers));
  return {{kAirDepthPerSide * side / layers, 1 - 1 / layers, 0, 0}, face * (1 / norm(face))};
}

/// Air that a vertex takes on shares its momentum. If it got that for nothing, a flap that swings in and out
/// of shelter would pump itself up. Air that it sheds takes its own momentum along.
MUSLIN_FN void entrain_air(Task& task, int vertex, float depth_before, const Exposure& now) {
  State& state = task.state;
  if (depth_before == 0 || !(now.shelter.air_depth > depth_before) || state.mobility[vertex] == 0) return;
  const float per_depth = task.model.command.air.density * task.model.expanses[vertex].area;
  const float taken = per_depth * (now.shelter.air_depth - depth_before);
  const float fraction = taken / (state.predictor[vertex].mass + per_depth * now.shelter.air_depth);
  Vec3<float>& velocity = state.velocity[vertex].xyz;
  velocity = velocity - now.normal * (fraction * dot(now.normal, velocity - task.model.command.air.wind));
}

/// After a broad phase, while `progress` still has the age of the one before. It needs no phase of its own.
template <class Executor>
MUSLIN_FN void renew_shelter(Executor& executor, Task& task, const Progress& progress) {
  if (task.model.command.air.density == 0 || !task.model.command.is_implicit) return;
  executor.each(task.model.vertex_count, [&](int vertex) {
    Shelter<float>& shelter = task.state.shelter[vertex];
    shelter.age += progress.age;
    if (!(task.model.expanses[vertex].area > 0) || (shelter.air_depth != 0 && shelter.age <= kShelterTime))
      return;
    const Exposure exposure = find_shelter<typename Executor::Real>(task, vertex);
    if (!progress.is_asleep()) entrain_air(task, vertex, shelter.air_depth, exposure);
    shelter = exposure.shelter;
  });
}

}  // namespace muslin::MUSLIN_TARGET
