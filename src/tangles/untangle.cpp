#include <algorithm>

#include "src/tangles/escapes.h"
#include "src/tangles/loosen.h"
#include "src/tangles/settle.h"
#include "src/tangles/tangles.h"

namespace muslin {
namespace {

using namespace tangles;

/// What is left of a tangle is tried again as a smaller one.
constexpr int kPasses = 3;

// The work of a pass is shared among the tangled points, so that a scene which is tangled all over takes
// seconds too. It is counted in steps and not by the clock, to keep the result the same on every machine.
constexpr int kLoosenWork = 300'000, kMinSteps = 8, kMaxSteps = 600;
constexpr int kSettleWork = 20'000, kMaxSweeps = 30;

std::vector<Fault> with_touches(const SceneIndex& index, std::vector<Fault> faults) {
  for_each_vertex(index.scene, [&](int t, int corner) { add_touch_fault(index, t, corner, faults); });
  return faults;
}

/// Returns whether any tangle was improved.
bool run_pass(Workspace& work, const std::vector<Fault>& faults) {
  const std::vector<std::vector<int>> all = group_into_tangles(work, faults);
  std::vector<bool> held(work.scene.points.size());  // one tangle's patch does not move another tangle
  const auto hold = [&](const std::vector<int>& tangle, bool holding) {
    for (const int point : tangle) held[point] = holding;
  };
  for (const std::vector<int>& tangle : all) hold(tangle, true);
  const int tangled = static_cast<int>(std::ranges::count(held, true));

  bool improved = false;
  for (const std::vector<int>& tangle : all) {
    hold(tangle, false);
    Patch patch(work, tangle, held);
    if (loosen(patch, std::clamp(kLoosenWork / tangled, kMinSteps, kMaxSteps))) {
      settle(patch, std::clamp(kSettleWork / tangled, 1, kMaxSweeps));
      improved = true;
    } else {
      hold(tangle, true);
    }
  }
  return improved;
}

}  // namespace

Crossings untangle(TangleScene& scene) {
  SceneIndex index(scene);
  std::vector<Fault> faults = find_faults(index);
  Crossings before = crossings_of(faults);
  faults = with_touches(index, std::move(faults));
  if (faults.empty()) return before;
  Workspace work(scene, index);
  for (int pass = 0; pass < kPasses && !faults.empty() && run_pass(work, faults); ++pass) {
    faults = with_touches(index, find_faults(index));
  }
  return before;
}

}  // namespace muslin
