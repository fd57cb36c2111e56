#include "src/compile/schedule.h"

#include <algorithm>

#include "kernels/data/convergence.h"
#include "kernels/solvers/projective/data.h"
#include "src/compile/fabric_law.h"

namespace muslin {
namespace {

/// This fraction of a cloth's vertices set the schedule. The rest, such as slivers, are stable but sluggish.
constexpr double kFractionOfVertices = 0.9;

/// Leaves room below kMaxErrorCarried for the stiffness of contacts.
constexpr double kErrorWanted = 0.3;
constexpr int kMaxChosenSweeps = 8;
constexpr int kMaxSweepsForFixedSubstep = 1000;

/// For impacts and fast motion, and for smooth motion [s]. Beyond that, iterations cost what substeps save.
constexpr double kMaxPdSubstep = 1.0 / 600;
constexpr double kMaxSmoothSubstep = 1.0 / 240;
/// Stiffness over inertia beyond which the matrix's float entries swamp the mass.
constexpr double kMaxPdStiffness = 2e4;
constexpr double kPdTolerance = 0.5;
/// A patch helps if its boundary is this much stiffer than its inertia. Each level halves that ratio.
constexpr double kStiffnessForPatches = 200;

/// Of a substep's parts, relative to each other, as measured on the CPU.
struct Costs {
  double vbd_overhead, sweep, pd_overhead, linear_iteration;
};
constexpr Costs kLinearCosts = {3, 1.3, 12, 1.2};
constexpr Costs kCurvedCosts = {5, 2.2, 13, 1.2};  ///< For a membrane that stiffens or has friction.

/// A cloth's stiffnesses over mass [1/s^2], and its damping time.
struct Demand {
  double membrane, bending, damping;
  /// With strain limits at their steepest. Sweeps must converge even then: the error that they leave acts as
  /// a mass, and one that comes and goes with a yarn's strain feeds the cloth energy.
  double hardest_membrane;
  double stuck_membrane;  ///< What internal friction adds, which is not damped. That of bending is.

  /// Turns a stiffness into a multiple of the inertia in one substep.
  [[nodiscard]] double scaled(double damped, double stuck, double substep) const {
    return substep * (damped * (substep + damping) + stuck * substep);
  }
};

template <class Value>
double quantile(const Cloth& cloth, const Value& value) {
  std::vector<double> values;
  for (const VertexMaterial& vertex : cloth.material) {
    if (vertex.mass > 0) values.push_back(value(vertex));
  }
  const auto place = values.begin() + static_cast<std::ptrdiff_t>(kFractionOfVertices *
                                                                  static_cast<double>(values.size() - 1));
  std::nth_element(values.begin(), place, values.end());
  return *place;
}

Demand demand_of(const Cloth& cloth) {
  const auto membrane = [&](double steepness) {
    return quantile(cloth,
                    [=](const VertexMaterial& v) { return (v.membrane + steepness * v.limited) / v.mass; });
  };
  const double unloaded = membrane(1);
  const double bending = quantile(cloth, [](const VertexMaterial& v) { return v.bending / v.mass; });
  return {unloaded, bending * (1 + bend_sticking(cloth)),
          quantile(cloth, [](const VertexMaterial& v) { return v.damping; }),
          membrane(std::pow(1.0 - scalar::kSteepestFraction, -2)), membrane(0) * stretch_sticking(cloth)};
}

class Planner {
 public:
  Planner(const muslin_world_def& settings, const Scene& scene) : settings_(settings) {
    for (const Cloth& cloth : scene.cloths) {
      demands_.push_back(demand_of(cloth));
      const auto is_curved = [](const Fabric& fabric) { return membrane_of(fabric, 1).is_curved(); };
      if (std::ranges::any_of(cloth.fabrics, is_curved)) costs_ = kCurvedCosts;
    }
  }

  [[nodiscard]] Schedule descent() const {
    Schedule best{Method::kVbd, settings_.fixed_substep, static_cast<int>(settings_.iterations)};
    const auto longest = [&](int sweeps) {
      return longest_substep(kMaxSubstepForFrozenContact,
                             [&](double h) { return sweep_error(h, sweeps) <= kErrorWanted; });
    };
    if (best.substep == 0 && best.iterations == 0) {
      for (int sweeps = 1; sweeps <= kMaxChosenSweeps; ++sweeps) {
        const Schedule other{Method::kVbd, longest(sweeps), sweeps};
        if (sweeps == 1 || cost(other) < cost(best)) best = other;
      }
    } else if (best.substep == 0) {
      best.substep = longest(best.iterations);
    } else if (best.iterations == 0) {
      // Sweeps cannot take out the bending's part of the error, so stop when little else is left.
      const double wanted =
          std::max(kErrorWanted, sweep_error(best.substep, kMaxSweepsForFixedSubstep) + 0.05);
      for (best.iterations = 1; sweep_error(best.substep, best.iterations) > wanted;) ++best.iterations;
    }
    best.converges = sweep_error(best.substep, best.iterations) <= kMaxErrorCarried;
    const Schedule other = projective();
    best.tolerance = other.tolerance;
    best.projective_substep = std::max(other.substep, best.substep);
    return best;
  }

  [[nodiscard]] Schedule projective() const {
    Schedule plan{Method::kProjective, settings_.fixed_substep, static_cast<int>(settings_.iterations),
                  static_cast<int>(settings_.linear_iterations),
                  settings_.tolerance > 0 ? settings_.tolerance : kPdTolerance};
    const auto keeps_mass = [&](double h) { return stiffness(h) <= kMaxPdStiffness; };
    if (plan.substep == 0 && plan.iterations == 0 && plan.linear_iterations == 0)
      plan.longest_substep = longest_substep(kMaxSmoothSubstep, keeps_mass);
    if (plan.substep == 0) plan.substep = longest_substep(kMaxPdSubstep, keeps_mass);
    while (plan.coarse_levels < kMaxCoarseLevels &&
           stiffness(plan.substep) > std::ldexp(kStiffnessForPatches, plan.coarse_levels)) {
      ++plan.coarse_levels;
    }
    plan.projective_substep = plan.substep;
    return plan;
  }

  /// Of a simulated second.
  [[nodiscard]] double cost(const Schedule& schedule) const {
    if (schedule.method == Method::kVbd)
      return (costs_.vbd_overhead + costs_.sweep * schedule.iterations) / schedule.substep;
    return (costs_.pd_overhead + costs_.linear_iteration * std::sqrt(stiffness(schedule.substep))) /
           schedule.substep;
  }

 private:
  template <class Fits>
  [[nodiscard]] double longest_substep(double bound, const Fits& fits) const {
    double substep = settings_.max_substep > 0 ? std::min(bound, settings_.max_substep) : bound;
    while (substep > kMinSubstep && !fits(substep)) substep *= 0.98;
    return substep;
  }

  [[nodiscard]] double sweep_error(double substep, int sweeps) const {
    double worst = 0;
    for (const Demand& demand : demands_) {
      worst = std::max(worst, scalar::contraction_factor(
                                  demand.scaled(demand.hardest_membrane, demand.stuck_membrane, substep),
                                  demand.scaled(demand.bending, 0, substep), sweeps));
    }
    return worst;
  }

  /// The greatest, over inertia.
  [[nodiscard]] double stiffness(double substep) const {
    double most = 0;
    for (const Demand& demand : demands_)
      most = std::max(most, demand.scaled(demand.membrane + demand.bending, demand.stuck_membrane, substep));
    return most;
  }

  const muslin_world_def& settings_;
  std::vector<Demand> demands_;
  Costs costs_ = kLinearCosts;
};

}  // namespace

Schedule plan_membrane(const muslin_world_def& settings, const Scene& scene) {
  const Planner planner(settings, scene);
  const Schedule descent = planner.descent();
  const Schedule projective = planner.projective();
  if (settings.solver != MUSLIN_SOLVER_AUTO)
    return settings.solver == MUSLIN_SOLVER_VBD ? descent : projective;
  // A count of iterations means a different thing to each solver, so the caller's counts pick theirs.
  if (settings.linear_iterations > 0) return projective;
  if (settings.iterations > 0) return descent;
  return descent.converges && planner.cost(descent) <= planner.cost(projective) ? descent : projective;
}

void check_schedule(const Schedule& schedule) {
  require_range("the schedule's method", static_cast<int>(schedule.method), 0,
                static_cast<int>(Method::kPositionVerlet));
  for (const double time : {schedule.substep, schedule.projective_substep})
    require_range("a time of the schedule", time, kMinTime / 2, 1);
  require_range("the schedule's longest substep", schedule.longest_substep, 0, 1);
  require_range("the schedule's iterations", schedule.iterations, schedule.method == Method::kVbd ? 1 : 0,
                10000);
  require_range("the schedule's linear iterations", schedule.linear_iterations, 0, 10000);
  require_range("the schedule's levels", schedule.coarse_levels, 0, kMaxCoarseLevels);
}

}  // namespace muslin
