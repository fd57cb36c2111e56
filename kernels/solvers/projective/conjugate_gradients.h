// The linear solve: conjugate gradients as Chronopoulos and Gear (1989) arranged them.
//
// An iteration is two phases, each of which ends in a sum. The first multiplies the preconditioned residual
// by the matrix, for vertices and pairs side by side; each pair adds its own part to the curvature. Only in
// the second do vertices gather the pairs' products, and take their step. Patches add two phases. So do
// bodies with mass, which need the whole product at the vertices that they hold before there is a curvature.
#pragma once

#include "kernels/solvers/projective/body_contacts.h"
#include "kernels/solvers/projective/preconditioner.h"
#include "kernels/solvers/projective/system.h"

namespace muslin::MUSLIN_TARGET {

/// Stores each pair's whole Hessian times the preconditioned residual, and returns their dot product. Its
/// diagonal blocks alone would drag layers that move together.
template <bool kWithBodies, class Real>
MUSLIN_FN Real multiply_pairs(const Task& task, LinearSystem& system, int pair) {
  const PairBlock& block = task.pair_work.near[pair / kBlock];
  const PairWork& work = task.pair_work.blocks[pair / kBlock];
  const int lane = pair % kBlock;
  if (lane == 0) {
    prefetch<4>(block, block.node, block.kind);
    prefetch<4>(work, work.normal_stiffness, work.force);
  }
  const Real along = load<Real>(work.normal_stiffness + lane);
  if (!any(along > Real(0))) return Real(0);
  const Vec3<Real> shift = combine(load<Real>(work.weights + lane),
                                   gather_nodes<Real>(system.preconditioned.data, block.node, lane).xyz);
  const Vec3<Real> normal = load<Real>(work.axis + lane).normal;
  const Real across = load<Real>(work.tangential_stiffness + lane);
  const Vec3<Real> slide = load<Real>(work.slide + lane).xyz;
  const Vec3<Real> product =
      shift * across + normal * ((along - across) * dot(normal, shift)) - slide * dot(slide, shift);
  store(system.pair_products + pair, product);
  if constexpr (kWithBodies) {
    for_each_touch<Real>(
        task.model, task.state, block, work, lane, [&](int at, const BodyPoint& point, float sign) {
          BodyRow& row = system.bodies[point.index];
          Vec3<float>& whole = system.pair_products[pair - lane + at].xyz;
          whole = whole + pair_hessian<float>(work, at) * (point.moved_by(row.preconditioned) * sign);
          add_to_row(row, point, whole * sign);
        });
  }
  return select(along > Real(0), dot(shift, product), Real(0));
}

template <class Real>
MUSLIN_FN Vec3<Real> sum_pair_products(const PairWorkspace& work, const LinearSystem& system, int vertex) {
  const int* counts = system.krylov[vertex / kBlock].active_pairs + vertex % kBlock;
  if (kWidth < Real >> 1 && !any(load<Real>(counts) > Real(0))) return zero3<Real>();
  Vec4<float> products[kWidth<Real>];
  for (int k = 0; k < kWidth<Real>; ++k) {
    const int first = work.incidences_of[vertex + k].begin;
    products[k] = add_in_runs<8>(RecordSum(), first, first + counts[k], [&](int at) {
                    const ActivePair active = system.active_pairs[at];
                    return RecordSum(system.pair_products[active.pair], active.weight);
                  }).total();
  }
  return load<Real>(products).xyz;
}

/// Stores the matrix times the preconditioned residual, and returns their dot product. Without bodies, both
/// leave out the pairs.
template <bool kWithBodies, class Real>
MUSLIN_FN Real multiply(const Task& task, LinearSystem& system, int vertex) {
  KrylovBlock& own = system.krylov[vertex / kBlock];
  const int lane = vertex % kBlock;
  const Float3* all = system.preconditioned.data;
  const RowTable<ColumnRow> columns = system.constants.columns;
  const Real mobility = load<Real>(task.state.mobility + vertex);
  const Vec3<Real> preconditioned = load<Real>(all + vertex).xyz;
  Vec3<Real> product = add_in_runs<8>(
      load6<Real>(own.diagonal, lane) * preconditioned, columns.begin(vertex), columns.end(vertex),
      [&](int at) {
        const ColumnRow& row = columns.rows[at];
        return load_block<Real>(system.matrix[at], lane) * gather<Real>(all, row.neighbour + lane).xyz +
               gather<Real>(all, row.far + lane).xyz * load<Real>(row.far_value + lane);
      });
  if constexpr (kWithBodies) {
    store3(own.product, lane, product + sum_pair_products<Real>(task.pair_work, system, vertex));
    for_each_held<Real>(task.model, task.state, vertex, [&](int held, const BodyPoint& point, float spring) {
      BodyRow& row = system.bodies[point.index];
      const Vec3<float> own_product = load3<float>(own.product, held % kBlock);
      const Vec3<float> of_anchor = point.moved_by(row.preconditioned);
      add_to_row(row, point, spring > 0 ? (of_anchor - all[held].xyz) * spring : own_product);
      store3(own.product, held % kBlock, own_product - of_anchor * spring);
    });
    product = load3<Real>(own.product, lane);
  }
  product = product * mobility;
  store3(own.product, lane, product);
  return dot(preconditioned, product);
}

/// Returns preconditioned residual . its product with the matrix, and ends a phase.
template <bool kWithBodies, class Executor>
MUSLIN_FN float multiply_all(Executor& executor, Task& task, LinearSystem& system, const Progress& progress) {
  using Real = typename Executor::Real;
  const int pairs = whole_blocks(progress.near_count);
  const auto of_pair = [&](int pair) { return multiply_pairs<kWithBodies, Real>(task, system, pair); };
  const auto of_vertex = [&](int vertex) { return multiply<kWithBodies, Real>(task, system, vertex); };
  if constexpr (kWithBodies) {
    if (pairs > 0 || first_body_pair(task, progress) < progress.pair_count) {
      executor.each_pack(pairs, of_pair);
      each_pressing_contact(executor, task, progress, [&](const BodyContact& contact, int) {
        multiply_body_contact(task, system, contact);
      });
      executor.barrier();
    }
    const float of_cloth = sum_packs(executor, task, task.model.vertex_count, of_vertex);
    each_body_row(executor, task, system,
                  [](const RigidBody& body, BodyRow& row, float h) { finish_body_product(body, row, h); });
    return with_bodies(of_cloth, task.model, system, &BodyRow::product_work);
  } else {
    return sum_pairs_and_vertices(executor, task, pairs, of_pair, of_vertex);
  }
}

struct Stride {
  bool is_first;
  float beta, alpha;
  float relaxation;  ///< The fraction of it that the displacements take.
};

template <bool kWithBodies, class Real>
MUSLIN_FN Unbalanced<Real> advance_vertex(Task& task, LinearSystem& system, int vertex,
                                          const Stride& stride) {
  KrylovBlock& own = system.krylov[vertex / kBlock];
  const int lane = vertex % kBlock;
  const Real mobility = load<Real>(task.state.mobility + vertex);  // move_bodies sees to held vertices
  const Vec3<Real> displacement = load<Real>(task.state.displacement + vertex).xyz;
  Unbalanced<Real> at = unbalanced_at<Real>(system, vertex);
  // What is there before the first iteration may be no number.
  const auto is_first = Real(stride.is_first ? 1 : 0) > Real(0);
  const auto conjugate = [&](Vec3<Real> now, const float(*before)[kBlock]) {
    return select(is_first, now, now + load3<Real>(before, lane) * Real(stride.beta));
  };
  const Vec3<Real> direction = conjugate(load<Real>(system.preconditioned + vertex).xyz, own.direction);
  Vec3<Real> product = conjugate(load3<Real>(own.product, lane), own.direction_product);
  if (!kWithBodies) product = product + sum_pair_products<Real>(task.pair_work, system, vertex) * mobility;
  at.residual = at.residual - product * Real(stride.alpha);
  store3(own.direction, lane, direction);
  store3(own.direction_product, lane, product);
  store3(own.residual, lane, at.residual);
  store(task.state.displacement + vertex,
        displacement + direction * (Real(stride.alpha * stride.relaxation) * mobility));
  return at;
}

/// `gamma` is residual . preconditioned residual at the start. It stops at the residual `goal`, unless the
/// count of iterations is fixed.
template <bool kWithBodies, class Executor>
MUSLIN_COLD void solve_linear(Executor& executor, Task& task, LinearSystem& system, const Progress& progress,
                              float gamma, float goal, float relaxation) {
  using Real = typename Executor::Real;
  const Model& model = task.model;
  const bool fixed = model.command.linear_iterations > 0;
  const int most = fixed ? model.command.linear_iterations : kMaxLinearIterations;
  const float final_gamma = goal * model.command.substep * goal * model.command.substep * model.mass;
  Stride stride = {true, 0, 1, relaxation};
  int done = 0;
  while (done < most) {
    const float curvature =
        multiply_all<kWithBodies>(executor, task, system, progress) - stride.beta * gamma / stride.alpha;
    if (!(curvature > kTiny && gamma > kTiny)) break;  // solved to the last digit
    stride.alpha = gamma / curvature;
    stride.is_first = done++ == 0;
    if constexpr (kWithBodies) {
      each_body_row(executor, task, system, [&](const RigidBody&, BodyRow& row, float) {
        advance_body(row, stride.beta, stride.alpha, relaxation);
      });
    }
    const auto advance = [&](int vertex) {
      return advance_vertex<kWithBodies, Real>(task, system, vertex, stride);
    };
    float next = 0;
    if (system.constants.levels > 0) {
      correct_patches(executor, task, system, false, advance);
      next = precondition(executor, task, system,
                          [&](int vertex) { return unbalanced_at<Real>(system, vertex); });
    } else {
      next = precondition(executor, task, system, advance);
    }
    if (!fixed && !(abs(next) > final_gamma)) break;
    stride.beta = next / gamma;
    gamma = next;
  }
  if (executor.leads()) atomic_add(task.state.control->linear_iterations, done);
}

}  // namespace muslin::MUSLIN_TARGET
