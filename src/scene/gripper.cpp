#include "src/scene/gripper.h"

namespace muslin {
namespace {

/// A stiffer spring would turn the rounding of positions into force [m/N].
constexpr double kMinCompliance = 1e-6;
constexpr double kFirstSoftCompliance = 0.01;

}  // namespace

Gripper::Gripper(muslin_gripper_id gripper_id, const muslin_gripper_def& definition)
    : id(gripper_id), def(definition) {
  checked_vector("point", def.point);
  require_positive("radius", def.radius);
  require_range("spacing", def.spacing, 0, kLargestValue);
  require_range("compliance", def.compliance, 0, kLargestValue);
  require_range("max_force", def.max_force, 0, kLargestValue);
}

Hold Gripper::first_hold() const {
  return {def.compliance < kMinCompliance ? 0 : static_cast<float>(1 / def.compliance),
          static_cast<float>(def.max_force)};
}

void Gripper::close() {
  state = MUSLIN_GRIPPER_CLOSED;
  hold = first_hold();
}

void Gripper::start_softening(double interval, int intervals) {
  state = MUSLIN_GRIPPER_SOFTENING;
  hold.stiffness = hold.stiffness == 0 ? static_cast<float>(1 / kFirstSoftCompliance) : hold.stiffness / 10;
  hold.interval = hold.wait = static_cast<float>(interval);
  hold.intervals_left = intervals;
}

}  // namespace muslin
