#include "src/tangles/loosen.h"

#include <algorithm>

#include "src/tangles/contours.h"
#include "src/tangles/escapes.h"
#include "src/tangles/shape_limits.h"

namespace muslin::tangles {
namespace {

struct Tactic {
  double locality;   ///< See `contour_directions`.
  double stride;     ///< The longest step, in local edge lengths.
  double smoothing;  ///< How far a tangled point is drawn to the middle of its neighbours in a step.
};

/// The tactics, from the gentlest. Contour minimisation alone stalls in crumpled cloth, where smoothing opens
/// the folds.
constexpr std::array<Tactic, 6> kTactics{
    {{0, 0.05, 0}, {0.5, 0.08, 0.05}, {0.5, 0.04, 0.2}, {1, 0.08, 0.1}, {0, 0.15, 0.3}, {1, 0.03, 0.5}}};

/// A tactic is dropped after this many steps without a new low in the number of faults.
constexpr int kPatience = 30;

/// Random motion removes a few faults from any tangle, so an attempt must undo this fraction to count.
constexpr double kMinFractionUndone = 0.75;

struct Tally {
  explicit Tally(const std::vector<Fault>& faults)
      : all(std::ssize(faults)),
        of_cloth(std::ranges::count(faults, Fault::Kind::kClothThroughCloth, &Fault::kind)),
        with_bodies(all - of_cloth - std::ranges::count(faults, Fault::Kind::kOnBody, &Fault::kind)) {}
  std::ptrdiff_t all, of_cloth, with_bodies;
};

std::vector<bool> tangled_slots(const Patch& patch, const std::vector<Fault>& faults) {
  std::vector<bool> tangled(patch.points().size());
  for (const Fault& fault : faults) {
    for (const int point : points_of(patch.work.scene, fault)) {
      if (patch.slot(point) >= 0) tangled[patch.slot(point)] = true;
    }
  }
  return tangled;
}

/// The longest of the pushes out of bodies, for each free point.
std::vector<Vector3> escape_moves(const Patch& patch, const std::vector<Fault>& faults) {
  std::vector<Vector3> moves(patch.points().size(), Vector3::Zero());
  for (const Fault& fault : faults) {
    for (const Push& push : escape_pushes(patch.work, fault)) {
      const int k = patch.slot(push.point);
      if (k >= 0 && push.by.squaredNorm() > moves[k].squaredNorm()) moves[k] = push.by;
    }
  }
  return moves;
}

void take_step(Patch& patch, const std::vector<Fault>& faults, const Tactic& tactic, int step) {
  const Workspace& work = patch.work;
  std::vector<Vector3> positions = patch.positions();
  const std::vector<Vector3> escapes = escape_moves(patch, faults);
  for (std::size_t k = 0; k < positions.size(); ++k) positions[k] += escapes[k];
  // The way out of a body is known, and takes most of the piercings with it, so it is tried alone first.
  if (step < 2 && positions != patch.positions()) return move_within_limits(patch, positions);

  const std::vector<Vector3> directions = contour_directions(patch, faults, tactic.locality);
  const std::vector<bool> tangled = tangled_slots(patch, faults);
  const double stride =
      tactic.stride * std::min(1.0, (step + 1) / 6.0);  // short at first, for shallow crossings
  for (std::size_t k = 0; k < positions.size(); ++k) {
    const int point = patch.points()[k];
    const double fraction = 1 / static_cast<double>(work.neighbours(point).size());
    Vector3 direction = directions[k], to_middle = Vector3::Zero();
    bool near_tangle = tangled[k];
    for (const int neighbour : work.neighbours(point)) {
      to_middle += fraction * (work.scene.points[neighbour] - work.scene.points[point]);
      if (patch.slot(neighbour) < 0) continue;
      direction += fraction * directions[patch.slot(neighbour)];
      near_tangle = near_tangle || tangled[patch.slot(neighbour)];
    }
    if (!near_tangle) continue;
    positions[k] += stride * work.edge_length(point) * direction / 2 + tactic.smoothing * to_middle;
  }
  move_within_limits(patch, positions);
}

/// Whether each fault involves a point that was tangled at first.
bool confined(const Patch& patch, const std::vector<Fault>& faults, const std::vector<bool>& tangled) {
  return std::ranges::all_of(faults, [&](const Fault& fault) {
    return std::ranges::any_of(points_of(patch.work.scene, fault), [&](int point) {
      return patch.slot(point) >= 0 && tangled[patch.slot(point)];
    });
  });
}

}  // namespace

bool loosen(Patch& patch, int steps) {
  const std::vector<Vector3> start = patch.positions();
  const std::vector<Fault> first_faults = patch.faults();
  if (first_faults.empty()) return false;
  const std::vector<bool> tangled = tangled_slots(patch, first_faults);
  const Tally first(first_faults);
  std::vector<Vector3> best = start;
  auto max_allowed = static_cast<std::ptrdiff_t>((1 - kMinFractionUndone) * static_cast<double>(first.all));

  for (const Tactic& tactic : kTactics) {
    std::vector<Fault> faults = first_faults;
    std::ptrdiff_t lowest = first.all;
    for (int step = 0, give_up = kPatience; step < give_up && steps > 0 && max_allowed >= 0;
         ++step, --steps) {
      take_step(patch, faults, tactic, step);
      faults = patch.faults();
      const Tally now(faults);
      if (now.all < lowest) give_up = step + kPatience;
      lowest = std::min(lowest, now.all);
      if (now.all <= max_allowed && now.of_cloth <= first.of_cloth && now.with_bodies <= first.with_bodies &&
          confined(patch, faults, tangled) && in_shape(patch.work, patch.triangles())) {
        best = patch.positions();
        max_allowed = now.all - 1;
      }
    }
    patch.move_to(start);
  }
  patch.move_to(best);
  return best != start;
}

}  // namespace muslin::tangles
