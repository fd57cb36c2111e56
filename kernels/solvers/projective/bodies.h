// Bodies with mass in the global system. Each adds six rows: the displacement of its centre of mass, and its
// rotation. The vertices that it holds rigidly and the points at which it touches cloth move with those, so
// the forces there are gathered into its rows.
//
// What the solve changes is the impulse that the body expects from the cloth, RigidState::advanced. Its
// motion follows from that by plan_rigid_motion, with its drive and its limits.
#pragma once

#include "kernels/assembly/contact.h"
#include "kernels/assembly/rigid_body.h"
#include "kernels/solvers/projective/data.h"

namespace muslin::MUSLIN_TARGET {

/// A point that moves with a body.
struct BodyPoint {
  int index;        ///< Into State::rigid_bodies.
  Vec3<float> arm;  ///< From its centre of mass.

  [[nodiscard]] MUSLIN_FN Vec3<float> moved_by(const Vec6& twist) const {
    return twist.part[0] + cross(twist.part[1], arm);
  }
};

MUSLIN_FN void add_to_row(BodyRow& row, const BodyPoint& point, Vec3<float> force) {
  add_wrench(row.sum, force, cross(point.arm, force));
}

MUSLIN_FN Vec6 take_sum(FixedWrench& total) {
  FixedWrench none{};
  const Vec6 sum = take_new_wrench(total, none);
  total = {};
  return sum;
}

MUSLIN_FN float dot(const Vec6& a, const Vec6& b) {
  return dot(a.part[0], b.part[0]) + dot(a.part[1], b.part[1]);
}

/// a + s b
MUSLIN_FN Vec6 plus_times(const Vec6& a, const Vec6& b, float s) {
  return {{a.part[0] + b.part[0] * s, a.part[1] + b.part[1] * s}};
}

/// The inertia of a body and its drive, times a twist, over the substep squared.
MUSLIN_FN Vec6 inertia_times(const RigidBody& body, const Vec6& twist, float h) {
  return {{body.driven_inertia[0] * twist.part[0] * (1 / (h * h)),
           body.driven_inertia[1] * twist.part[1] * (1 / (h * h))}};
}

/// Bounds what the bodies with mass press with [N]. For each, that is the force that it would take to hold it
/// still in this substep, but not far more than it exchanges with the cloth so far. A torque counts at its
/// radius of gyration.
MUSLIN_FN float load_of_bodies(const Model& model, const State& state) {
  float impulse = 0;
  for (int index = 0; index < model.rigid_body_count; ++index) {
    const RigidBody& body = state.rigid_bodies[index];
    const float per_radius = sqrt(body.mass / dot(body.inertia.diagonal, {1, 1, 1}));
    const float to_stop =
        norm(body.driven_inertia[0] * body.next_velocity - body.advanced[0]) +
        norm(body.driven_inertia[1] * body.next_angular_velocity - body.advanced[1]) * per_radius;
    impulse += min(to_stop, kLoadGrowth * (norm(body.advanced[0]) + norm(body.advanced[1]) * per_radius));
  }
  return impulse / model.command.substep;
}

// ---- Where cloth and body meet ----

/// The index of the body with mass that holds or carries a node, or -1.
MUSLIN_FN int rigid_body_at(const Model& model, const State& state, int node) {
  const int body = state.anchors[node].body;
  return body == kFree ? -1 : model.rigid_body_of[body];
}

/// Calls visit(vertex, point, spring) for each of a pack's vertices that a body with mass holds. `spring` is
/// the stiffness of the attachment, or 0 for a vertex that is held rigidly.
template <class Real, class Visit>
MUSLIN_FN void for_each_held(const Model& model, const State& state, int first, const Visit& visit) {
  if (model.rigid_body_count == 0) return;
  const Real springs = model.command.grips_work ? load<Real>(state.attachments + first).stiffness : Real(0);
  for_each_lane(lane_bits(load<Real>(state.mobility + first) == Real(0) || springs > Real(0)), [&](int lane) {
    const int vertex = first + lane;
    const int index = rigid_body_at(model, state, vertex);
    if (index < 0) return;
    const Attachment<float> spring =
        state.mobility[vertex] == 0 ? Attachment<float>{} : state.attachments[vertex];
    const Vec3<float> arm =
        (state.position[vertex].xyz - state.rigid_bodies[index].position) + spring.to_anchor;
    visit(vertex, BodyPoint{index, arm}, spring.stiffness);
  });
}

/// Calls visit(lane, point, sign) for each of a pack's active pairs with a body that has mass. `sign` is 1 if
/// the body is the pair's first side, and else -1.
template <class Real, class Visit>
MUSLIN_FN void for_each_touch(const Model& model, const State& state, const PairBlock& block,
                              const PairWork& work, int first, const Visit& visit) {
  if (model.rigid_body_count == 0 || !touches_body<Real>(block, first)) return;
  for_each_lane(lane_bits(load<Real>(work.normal_stiffness + first) > Real(0)), [&](int k) {
    const int lane = first + k;
    const int index = model.rigid_body_of[block.body[lane]];
    if (index < 0) return;
    const RigidBody& body = state.rigid_bodies[index];
    visit(lane, BodyPoint{index, work.arm[lane].xyz - rotate(body.next_orientation, body.centre)},
          block.node[0][lane] < model.vertex_count ? -1.0F : 1.0F);
  });
}

// ---- Building the rows ----

/// Adds a force at a point, and its Hessian there. In fixed point, that is kept times the substep squared.
MUSLIN_COLD void add_term(BodyRow& row, const BodyPoint& point, const VertexTerm<float>& term, float h) {
  add_to_row(row, point, term.force);
  const Vec3<float> r = point.arm;
  const Vec3<float> motions[6] = {{1, 0, 0},      {0, 1, 0},      {0, 0, 1},
                                  {0, -r.z, r.y}, {r.z, 0, -r.x}, {-r.y, r.x, 0}};
  for (int i = 0; i < 6; ++i) {
    const Vec3<float> force = term.hessian * motions[i];
    for (int j = 0; j <= i; ++j) atomic_add(row.hessian_sum[i][j], to_fixed(dot(force, motions[j]) * h * h));
  }
}

/// After build_system, in its phase.
template <class Real>
MUSLIN_FN void gather_held_terms(const Model& model, const State& state, LinearSystem& system, int first) {
  for_each_held<Real>(model, state, first, [&](int vertex, const BodyPoint& point, float spring) {
    const SystemBlock& own = system.blocks[vertex / kBlock];
    const int lane = vertex % kBlock;
    VertexTerm<float> term = {
        load3<float>(own.force, lane),
        load6<float>(system.krylov[vertex / kBlock].diagonal, lane) + load6<float>(own.contact, lane)};
    if (spring > 0) {
      const Vec3<float> stretch = state.displacement[vertex].xyz - state.attachments[vertex].to_anchor;
      term = {stretch * spring, plus_identity(Sym3<float>{}, spring)};
    }
    add_term(system.bodies[point.index], point, term, model.command.substep);
  });
}

template <class Real>
MUSLIN_FN void gather_pair_terms(const Task& task, LinearSystem& system, int pair) {
  const PairWork& work = task.pair_work.blocks[pair / kBlock];
  const auto gather = [&](int lane, const BodyPoint& point, float /*sign*/) {
    const Sym3<float> hessian = pair_hessian<float>(work, lane);
    add_term(system.bodies[point.index], point, {work.on_body[lane].xyz, hessian},
             task.model.command.substep);
  };
  for_each_touch<Real>(task.model, task.state, task.pair_work.near[pair / kBlock], work, pair % kBlock,
                       gather);
}

/// Solves with the row's own block.
MUSLIN_FN void precondition_body(BodyRow& row) {
  float x[6];
  __builtin_memcpy(x, &row.residual, sizeof x);
  for (int i = 0; i < 6; ++i) {
    for (int j = 0; j < i; ++j) x[i] -= row.factors[i][j] * x[j];
  }
  for (int i = 5; i >= 0; --i) {
    x[i] /= row.factors[i][i];
    for (int j = i + 1; j < 6; ++j) x[i] -= row.factors[j][i] * x[j];
  }
  __builtin_memcpy(&row.preconditioned, x, sizeof x);
  row.residual_work = dot(row.residual, row.preconditioned);
}

/// Once all terms are gathered: factorises the body's own block as L D L^T, and finds its residual.
MUSLIN_COLD void build_body_row(const RigidBody& body, BodyRow& row, float h) {
  // A light body on a stiff hold has a block whose small eigenvalues would drown in rounding.
  constexpr float kRoundingMargin = 1e-5F;
  auto& factors = row.factors;
  for (int i = 0; i < 6; ++i) {
    float unit[6] = {};
    unit[i] = 1;
    Vec6 column{};
    __builtin_memcpy(&column, unit, sizeof column);
    column = inertia_times(body, column, h);
    __builtin_memcpy(factors[i], &column, sizeof column);
    for (int j = 0; j <= i; ++j) {
      float entry = factors[i][j] + from_fixed(row.hessian_sum[i][j]) / (h * h);
      row.hessian_sum[i][j] = 0;
      if (j == i) entry += entry * kRoundingMargin;
      for (int k = 0; k < j; ++k) entry -= factors[i][k] * factors[k][k] * factors[j][k];
      factors[i][j] = j == i ? entry : entry / factors[j][j];
    }
  }
  row.residual = plus_times(take_sum(row.sum), {{body.advanced[0], body.advanced[1]}}, -1 / h);
  row.of_bodies = take_sum(row.sum_of_bodies);
  row.direction = row.direction_product = row.step = {};
  precondition_body(row);
}

// ---- Conjugate gradients ----

/// Once the cloth's part of the product is gathered.
MUSLIN_COLD void finish_body_product(const RigidBody& body, BodyRow& row, float h) {
  row.product = plus_times(take_sum(row.sum), inertia_times(body, row.preconditioned, h), 1);
  row.product_work = dot(row.preconditioned, row.product);
}

MUSLIN_COLD void advance_body(BodyRow& row, float beta, float alpha, float relaxation) {
  row.direction = plus_times(row.preconditioned, row.direction, beta);
  row.direction_product = plus_times(row.product, row.direction_product, beta);
  row.residual = plus_times(row.residual, row.direction_product, -alpha);
  row.step = plus_times(row.step, row.direction, alpha * relaxation);
  precondition_body(row);
}

/// Calls work(body, row, substep's length) for each body with mass, and ends a phase if there are any.
template <class Executor, class Work>
MUSLIN_FN void each_body_row(Executor& executor, Task& task, LinearSystem& system, const Work& work) {
  if (task.model.rigid_body_count == 0) return;
  executor.each(task.model.rigid_body_count, [&](int index) {
    work(task.state.rigid_bodies[index], system.bodies[index], task.model.command.substep);
  });
  executor.barrier();
}

/// Adds the bodies' part to a sum over vertices.
MUSLIN_FN float with_bodies(float sum, const Model& model, const LinearSystem& system, float BodyRow::*part) {
  for (int index = 0; index < model.rigid_body_count; ++index) sum += system.bodies[index].*part;
  return sum;
}

// ---- Taking the step ----

/// Gives the body the impulse that the linear solve's step stands for. BodyRow::step becomes what it really
/// does.
MUSLIN_COLD void replan_body(const Command& command, State& state, RigidBody& body, BodyRow& row,
                             int substep) {
  const float h = command.substep;
  BodyMotion& motion = state.motions[body.body];
  const Vec6 before = {{body.next_velocity, substep_rotation(command, motion)}};
  const auto push = [&](const Vec6& twist) {
    const Vec6 force = inertia_times(body, twist, h);
    for (int k = 0; k < 2; ++k) body.advanced[k] = body.advanced[k] + force.part[k] * h;
    motion = plan_rigid_motion(body, command, fraction_of_step(command, substep));
    return Vec6{
        {(body.next_velocity - before.part[0]) * h, substep_rotation(command, motion) - before.part[1]}};
  };
  const Vec6 wanted = row.step;
  const auto driven_mass = [&] { return body.driven_inertia[0].diagonal + body.driven_inertia[1].diagonal; };
  const float resistance = dot(driven_mass(), {1, 1, 1});
  row.step = push(wanted);
  // An axis of the drive that has reached its limit gives way further than the rows said.
  if (dot(driven_mass(), {1, 1, 1}) < resistance) row.step = push(plus_times(wanted, row.step, -1));
}

/// Moves a node, or the anchor of its attachment, along with its body's step.
MUSLIN_FN void follow_step(const Model& model, State& state, const LinearSystem& system, int node) {
  const int index = rigid_body_at(model, state, node);
  if (index < 0) return;
  const bool is_attached = state.mobility[node] != 0;
  Vec3<float>& moved = is_attached ? state.attachments[node].to_anchor : state.displacement[node].xyz;
  const BodyPoint point = {index, (state.position[node].xyz - state.rigid_bodies[index].position) + moved};
  const Vec3<float> step = point.moved_by(system.bodies[index].step);
  moved = moved + step;
  if (!is_attached) store(state.kinematic_target + node, state.kinematic_target[node].xyz + step);
}

/// As for a vertex, what the solve has left unbalanced is dropped. Other bodies' forces are in no wrench.
MUSLIN_FN void accept_body(RigidBody& body, const BodyRow& row, float h) {
  for (int k = 0; k < 2; ++k) body.unbalanced[k] = (row.residual.part[k] - row.of_bodies.part[k]) * h;
}

template <class Executor>
MUSLIN_FN void move_bodies(Executor& executor, Task& task, LinearSystem& system, int substep) {
  if (task.model.rigid_body_count == 0) return;
  each_body_row(executor, task, system, [&](RigidBody& body, BodyRow& row, float) {
    replan_body(task.model.command, task.state, body, row, substep);
  });
  executor.each(task.model.node_count, [&](int node) { follow_step(task.model, task.state, system, node); });
  executor.barrier();
}

}  // namespace muslin::MUSLIN_TARGET
