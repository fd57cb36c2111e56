// The global system of projective dynamics: building it at the present displacements, and multiplying by it.
#pragma once

#include "kernels/stages/forces.h"

namespace muslin::MUSLIN_TARGET {

struct ListedPair {
  uint32_t pair;
  float weight;
};

MUSLIN_FN ListedPair* listed_pairs(const State& state, int vertex) {
  return reinterpret_cast<ListedPair*>(state.sort_scratch) + state.incidence_start[vertex];
}

/// Also lists the vertex's active pairs for the products to come, counts them in `first`, and adds up their
/// rolling stiffness in `second`.
MUSLIN_FN ContactRecords list_contacts(const State& state, int vertex) {
  RecordSum force;
  RecordSum diagonal;
  RecordSum off;
  float rolling = 0;
  int count = 0;
  ListedPair* listed = listed_pairs(state, vertex);
  for_each_pair_term(state, vertex, [&](const PairTerm& term, float weight, uint32_t entry) {
    force.add(term.force, weight);
    diagonal.add(term.diagonal, weight * weight);
    off.add(term.off, weight * weight);
    rolling += abs(weight) < 1 ? term.diagonal.w : 0;
    listed[count++] = {entry / 4, weight};
  });
  return {force.total(), with_w(diagonal.total(), static_cast<float>(count)), with_w(off.total(), rolling)};
}

/// The local step: writes a vertex's rows of the matrix, and returns its triangles' term.
template <bool kGeneral, class Real>
MUSLIN_FN VertexTerm<Real> project_triangles(const Job& job, int vertex, const Centre<Real>& centre) {
  const LinearSystem& system = job.state.system;
  const int lane = vertex % kBlock;
  const auto write = [&](int row, const Mat3<Real>& membrane) {
    const Mat3<Real> block =
        plus_identity(membrane, Lanes<Real>::load(system.fan_constant[row].value + lane));
    store3(system.matrix[row].entry[0], lane, block.x);
    store3(system.matrix[row].entry[1], lane, block.y);
    store3(system.matrix[row].entry[2], lane, block.z);
  };
  VertexTerm<Real> sum{};
  Mat3<Real> pending{};  // a neighbour's block comes from the triangles on both sides of it
  walk_fan<kGeneral>(job, vertex, centre, [&](int row, const auto&... triangle) {
    const CornerRow<Real> corner = membrane_row<kGeneral>(triangle...);
    write(row - 1, pending + corner.with_first);
    pending = corner.with_second;
    sum = sum + VertexTerm<Real>{corner.force, upper_half(corner.with_first + corner.with_second) * Real(-1)};
  });
  write(job.model.fan_start[vertex / kBlock + 1] - 1, pending);
  return sum;
}

/// Unless it `renews` the fabric's part of the matrix, that stays as it was, and only the force is new.
template <class Real>
MUSLIN_FN VertexTerm<Real> elastic_term(const Job& job, int vertex, const Centre<Real>& centre, bool renews) {
  const LinearSystem& system = job.state.system;
  auto& kept = system.blocks[vertex / kBlock].elastic;
  if (!renews) return {membrane_force<false>(job, vertex, centre), load6<Real>(kept, vertex % kBlock)};
  const VertexTerm<Real> membrane = job.model.fan_fabrics != nullptr
                                        ? project_triangles<true>(job, vertex, centre)
                                        : project_triangles<false>(job, vertex, centre);
  const Sym3<Real> stiffness =
      plus_identity(membrane.stiffness, Lanes<Real>::load(system.own_constant + vertex));
  store6(kept, vertex % kBlock, stiffness);
  return {membrane.force, stiffness};
}

template <class Real>
MUSLIN_FN void build_system(const Job& job, int vertex, int substep, bool renews) {
  using L = Lanes<Real>;
  const State& state = job.state;
  const Centre<Real> centre(state, vertex);
  const Real mass = L::load(state.vertex_material + vertex).xyz.x;
  const VertexTerm<Real> elastic = elastic_term(job, vertex, centre, renews);
  const ContactSum<Real> contacts =
      sum_contacts<Real>(state, vertex, [&](int i) { return list_contacts(state, i); });
  // Rolling enters the diagonal alone, in the directions in which the contacts are stiff.
  const Sym3<Real> pressed = contacts.term.stiffness;
  const Real hardest = max(pressed.diagonal.x, max(pressed.diagonal.y, pressed.diagonal.z));
  const VertexTerm<Real> ambient =
      ambient_term(job, vertex, mass, centre.move) +
      VertexTerm<Real>{zero3<Real>(), pressed * (contacts.second / (hardest + Real(kTiny)))};
  Vec3<Real> force = elastic.force + sum_hinges<Real>(job, vertex) + ambient.force + contacts.term.force;
  if (job.model.stitch_start != nullptr) force = force + sum_stitches(job, vertex, substep, centre).xyz;

  SystemBlock& out = state.system.blocks[vertex / kBlock];
  const int lane = vertex % kBlock;
  store6(out.ambient, lane, ambient.stiffness);
  store6(out.contact, lane, contacts.term.stiffness);
  store6(out.inverse, lane, inverse(elastic.stiffness + ambient.stiffness + contacts.term.stiffness));
  store3(out.force, lane, force);
  store3(out.residual, lane, force * L::load(state.mobility + vertex));
  L::store(out.active_pairs + lane, contacts.first);
}

/// Each pair's whole stiffness times the trial vector. Its diagonal blocks alone would drag layers that
/// move together.
template <class Real>
MUSLIN_FN void multiply_pairs(const State& state, int pair) {
  using L = Lanes<Real>;
  const PairBlock& block = state.pairs[pair / kBlock];
  const PairWork& work = state.pair_work[pair / kBlock];
  const int lane = pair % kBlock;
  if (lane == 0) {
    fetch_ahead<4>(block, block.node, block.partner);
    fetch_ahead<4>(work, work.normal_stiffness, work.share);
  }
  const Real along = L::load(work.normal_stiffness + lane);
  if (!any(along > Real(0))) return;
  const Vec3<Real> shift =
      combine(L::load(work.weights + lane), gather_nodes<Real>(state.system.trial, block.node, lane).xyz);
  const Vec3<Real> normal = L::load(work.normal + lane).xyz;
  const Real across = L::load(work.tangential_stiffness + lane);
  L::store(state.system.pair_images + pair,
           shift * across + normal * ((along - across) * dot(normal, shift)));
}

template <class Real>
MUSLIN_FN Vec3<Real> sum_pair_images(const State& state, int vertex, const float* counts) {
  using L = Lanes<Real>;
  if (!any(L::load(counts) > Real(0))) return zero3<Real>();
  Float4 images[L::kWidth];
  for (int k = 0; k < L::kWidth; ++k) {
    const ListedPair* listed = listed_pairs(state, vertex + k);
    RecordSum sum;
    for (int n = 0; n < static_cast<int>(counts[k]); ++n)
      sum.add(state.system.pair_images[listed[n].pair], listed[n].weight);
    images[k] = sum.total();
  }
  return L::load(images).xyz;
}

/// Stores the matrix times the trial vector, and returns their dot product.
template <class Real>
MUSLIN_FN Real multiply(const Job& job, int vertex) {
  using L = Lanes<Real>;
  const LinearSystem& system = job.state.system;
  SystemBlock& own = system.blocks[vertex / kBlock];
  const int lane = vertex % kBlock;
  const Vec3<Real> trial = L::load(system.trial + vertex).xyz;
  Vec3<Real> image = (load6<Real>(own.elastic, lane) + load6<Real>(own.ambient, lane)) * trial +
                     sum_pair_images<Real>(job.state, vertex, own.active_pairs + lane);
  for (int row = job.model.fan_start[vertex / kBlock]; row < job.model.fan_start[vertex / kBlock + 1];
       ++row) {
    const auto& entry = system.matrix[row].entry;
    const Mat3<Real> block = {load3<Real>(entry[0], lane), load3<Real>(entry[1], lane),
                              load3<Real>(entry[2], lane)};
    image = image + block * L::gather(system.trial, job.model.fans[row].neighbour + lane).xyz;
  }
  for (int row = system.far_start[vertex / kBlock]; row < system.far_start[vertex / kBlock + 1]; ++row) {
    const FarRow& far = system.far_rows[row];
    image = image + L::gather(system.trial, far.neighbour + lane).xyz * L::load(far.value + lane);
  }
  image = image * L::load(job.state.mobility + vertex);
  store3(own.trial_image, lane, image);
  return dot(trial, image);
}

}  // namespace muslin::MUSLIN_TARGET
