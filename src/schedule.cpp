#include "src/schedule.h"

#include <algorithm>

#include "kernels/physics/convergence.h"

namespace muslin {
namespace {

/// Leaves room below kMostErrorCarried for the stiffness of contacts.
constexpr double kErrorWanted = 0.3;
/// This share of a fabric's vertices must meet that. The rest, such as slivers, are stable but sluggish.
constexpr double kShareOfVertices = 0.9;
/// Soft fabrics would allow longer substeps, but contacts would then give way visibly [s].
constexpr double kLongestSubstep = 1.0 / 1200;
constexpr double kShortestSubstep = 1e-7;
/// Shorter substeps do not make contacts harder, so that a fabric's stiffness does not change them [s].
constexpr double kShortestContactTime = 1.0 / 3000;
/// What the rest of a substep costs, in sweeps.
constexpr double kOverhead = 2;
constexpr int kMostChosenSweeps = 8;
constexpr int kMostSweepsForFixedSubstep = 1000;

/// A fabric's stiffnesses over mass [1/s^2], and its damping time.
struct Demand {
  double membrane, bending, damping;
};

double quantile(std::vector<float>& values) {
  const auto place =
      values.begin() + static_cast<std::ptrdiff_t>(kShareOfVertices * static_cast<double>(values.size() - 1));
  std::nth_element(values.begin(), place, values.end());
  return *place;
}

std::vector<Demand> demands_of(const Materials& materials) {
  std::vector<std::vector<float>> membrane(materials.rates.size());
  std::vector<std::vector<float>> bending(materials.rates.size());
  for (size_t node = 0; node < materials.vertices.size(); ++node) {
    if (materials.vertices[node].y == 0) continue;  // padding
    membrane[materials.fabric_of[node]].push_back(materials.vertices[node].y);
    bending[materials.fabric_of[node]].push_back(materials.vertices[node].z);
  }
  std::vector<Demand> demands;
  for (size_t fabric = 0; fabric < membrane.size(); ++fabric) {
    if (membrane[fabric].empty()) continue;
    demands.push_back({quantile(membrane[fabric]), quantile(bending[fabric]), materials.rates[fabric].x});
  }
  return demands;
}

double worst_error(const std::vector<Demand>& demands, double substep, int sweeps) {
  double worst = 0;
  for (const Demand& demand : demands) {
    const double scale = substep * (substep + demand.damping);
    worst = std::max(worst, scalar::error_left(demand.membrane * scale, demand.bending * scale, sweeps));
  }
  return worst;
}

double longest_substep(const std::vector<Demand>& demands, int sweeps, double bound) {
  double substep = bound;
  while (substep > kShortestSubstep && worst_error(demands, substep, sweeps) > kErrorWanted) substep *= 0.98;
  return substep;
}

}  // namespace

Schedule choose_schedule(const muslin_world_def& settings, const Materials& materials) {
  const std::vector<Demand> demands = demands_of(materials);
  const auto bounded = [&](double substep) {
    return settings.max_substep > 0 ? std::min(substep, settings.max_substep) : substep;
  };
  Schedule best{bounded(settings.fixed_substep), static_cast<int>(settings.iterations)};
  if (best.substep == 0 && best.sweeps == 0) {
    for (int sweeps = 1; sweeps <= kMostChosenSweeps; ++sweeps) {
      const double substep = longest_substep(demands, sweeps, bounded(kLongestSubstep));
      if (substep / (kOverhead + sweeps) > best.substep / (kOverhead + best.sweeps)) best = {substep, sweeps};
    }
  } else if (best.substep == 0) {
    best.substep = longest_substep(demands, best.sweeps, bounded(kLongestSubstep));
  } else if (best.sweeps == 0) {
    // Sweeps cannot take out the bending's share of the error, so stop when little else is left.
    const double wanted =
        std::max(kErrorWanted, worst_error(demands, best.substep, kMostSweepsForFixedSubstep) + 0.05);
    for (best.sweeps = 1; worst_error(demands, best.substep, best.sweeps) > wanted;) ++best.sweeps;
  }
  best.converges = worst_error(demands, best.substep, best.sweeps) <= scalar::kMostErrorCarried;
  return best;
}

double contact_time(const Schedule& schedule) { return std::max(schedule.substep, kShortestContactTime); }

}  // namespace muslin
