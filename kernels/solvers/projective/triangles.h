// The local step of projective dynamics. Each triangle finds its forces and its stiffness once. Vertices then
// gather the forces, and only if there is to be another solve, their rows of the matrix.
#pragma once

#include "kernels/assembly/membrane.h"
#include "kernels/math/runs.h"
#include "kernels/solvers/projective/data.h"

namespace muslin::MUSLIN_TARGET {

template <class Real>
MUSLIN_FN Mat3<Real> load_block(const MatrixRow& row, int lane) {
#ifdef __CUDACC__
  const Vec4<float> x = row.fours[0][lane];
  const Vec4<float> y = row.fours[1][lane];
  return {x.xyz, y.xyz, {x.w, y.w, row.last[lane]}};
#else
  return {load3<Real>(row.entry[0], lane), load3<Real>(row.entry[1], lane), load3<Real>(row.entry[2], lane)};
#endif
}

template <class Real>
MUSLIN_FN void store_block(MatrixRow& row, int lane, const Mat3<Real>& block) {
#ifdef __CUDACC__
  row.fours[0][lane] = {block.x, block.z.x};
  row.fours[1][lane] = {block.y, block.z.y};
  row.last[lane] = block.z.z;
#else
  store3(row.entry[0], lane, block.x);
  store3(row.entry[1], lane, block.y);
  store3(row.entry[2], lane, block.z);
#endif
}

template <bool kLimited, class Real>
MUSLIN_FN void project_triangles(const Model& model, const State& state, LinearSystem& system, int triangle,
                                 Caution caution) {
  const TriangleBlock& block = model.triangles[triangle / kBlock];
  const int lane = triangle % kBlock;
  const Centre<Real> origin(state, block.node[0] + lane);
  const Corner<Real> rest = corner_of<Real>(block, lane);
  const Edge<Real> first = origin.edge_to(state, block.node[1] + lane);
  const Edge<Real> second = origin.edge_to(state, block.node[2] + lane);
  Stress<Real> stress;
  with_fabric<Real>(model, block.fabric + lane, [&](Membrane<Real> fabric) {
    fabric.slip = load<Real>(state.membrane_slip + triangle).xyz;
    stress = stress_of<kLimited>(first, second, rest, fabric, caution);
  });

  const ptrdiff_t run = model.triangle_count;
  const Vec3<Real> on_first = corner_force<Real>(stress, {rest.area, -rest.u_first, 0, -rest.v_first, 0});
  const Vec3<Real> on_second = corner_force<Real>(stress, {rest.area, -rest.u_second, 0, -rest.v_second, 0});
  store(system.corner_forces + triangle, -(on_first + on_second));
  store(system.corner_forces + (triangle + run), on_first);
  store(system.corner_forces + (triangle + 2 * run), on_second);

  const MembraneStiffness<Real> stiffness = projected_stiffness(stress);
  const GeometricStiffness<Real>& geometric = stiffness.geometric;
  Vec4<float>* out = system.stiffnesses + triangle;
  store(out, stiffness.fu, stiffness.along_u);
  store(out + run, stiffness.fv, stiffness.along_v);
  store(out + 2 * run, {geometric.uu, geometric.vv, geometric.uv}, stiffness.shear);
  store(out + 3 * run, zero3<Real>(), stiffness.coupling);
}

template <class Real>
MUSLIN_FN Vec3<Real> sum_corner_forces(const Model& model, const LinearSystem& system, int vertex) {
  return add_in_runs<8>(zero3<Real>(), model.rings.begin(vertex) + 1, model.rings.end(vertex), [&](int row) {
    return gather<Real>(system.corner_forces.data, model.ring_corners[row].index + vertex % kBlock).xyz;
  });
}

/// Writes a vertex's rows of the matrix, and SystemBlock::elastic, which it returns.
template <class Real>
MUSLIN_FN Sym3<Real> build_elastic_rows(const Model& model, LinearSystem& system, int vertex) {
  struct Wedge {
    MembraneStiffness<Real> stiffness;
    Corner<Real> rest;
    Real constant;  ///< Of the row before.
  };
  const int lane = vertex % kBlock;
  const int begin = model.rings.begin(vertex);
  const int end = model.rings.end(vertex);
  MatrixRow* rows = system.matrix + system.constants.columns.begin(vertex);
  const int count = system.constants.columns.end(vertex) - system.constants.columns.begin(vertex);
  const auto constant = [&](int row) { return load<Real>(system.constants.along_rings[row].value + lane); };
  const Real last = constant(end - 1);
  const Real own = load<Real>(system.constants.own + vertex);
  Sym3<Real> others{};
  Mat3<Real> pending{};  // a neighbour's block comes from the triangles on both sides of it
  const auto wedge_of = [&](int row) {
    const auto part = [&](ptrdiff_t run) {
      return gather<Real>(system.stiffnesses + run * model.triangle_count,
                          model.ring_triangles[row].index + lane);
    };
    const Vec4<Real> weft = part(0);
    const Vec4<Real> warp = part(1);
    const Vec4<Real> stress = part(2);
    return Wedge{
        {weft.xyz, warp.xyz, weft.w, warp.w, part(3).w, stress.w, {stress.xyz.x, stress.xyz.y, stress.xyz.z}},
        corner_of<Real>(model.rings.rows[row], lane),
        constant(row - 1)};
  };
  fetch_in_runs<3>(begin + 1, end, wedge_of, [&](int row, const Wedge& wedge) {
    const CornerRow<Real> corner = corner_row<Real>(wedge.stiffness, wedge.rest);
    store_block(rows[row - 1 - begin], lane, plus_identity(pending + corner.with_first, wedge.constant));
    pending = corner.with_second;
    others = others + upper_half(corner.with_first + corner.with_second);
  });
  pending = plus_identity(pending, last);
  if (count < end - begin) store_block(rows[0], lane, load_block<Real>(rows[0], lane) + pending);
  for (int row = end - 1 - begin; row < count; ++row) {
    store_block(rows[row], lane, pending);
    pending = {};
  }
  const Sym3<Real> elastic = plus_identity(others * Real(-1), own);
  store6(system.blocks[vertex / kBlock].elastic, lane, elastic);
  return elastic;
}

}  // namespace muslin::MUSLIN_TARGET
