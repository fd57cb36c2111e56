// A small scene with one of everything that has state, and handles for copies of it.
#pragma once

#include <algorithm>

#include "tests/solver/support/suite.h"

namespace muslin::test {

using Bits = std::vector<uint64_t>;
using Snapshot = std::unique_ptr<muslin_snapshot, void (*)(muslin_snapshot*)>;

Indices ids_of(const muslin_world* world, muslin_kind kind);
/// All that a caller can read of any world, for exact comparisons.
Bits bits_of(muslin_world* world);
std::vector<float> positions_of(muslin_world* world);

Snapshot snapshot_of(muslin_world* world);
std::string bytes_of(const Snapshot& snapshot);

/// Two sheets and a stitched patch slide on a floor with friction and land on each other. One hand has a
/// compliant gripper with a pad, and one has mass, a drive and a rigid gripper. A mesh under them can deform.
class Workshop {
 public:
  static constexpr double kStep = 1.0 / 300;

  explicit Workshop(const muslin_world_def& def);

  /// What a caller does to a copy of it before step `index`. `variant` changes the poses.
  void act(muslin_world* copy, int index, int variant = 0) const;
  /// The poses that `act` gives, for every body, as an exchange has them.
  static std::vector<float> poses(int index, int variant);
  void set_poses(muslin_world* copy, int index, int variant) const;
  /// Acts and steps from `first` up to `end`, and returns the bits after each.
  Bits play(muslin_world* copy, int first, int end, int variant = 0) const;

  World world;
  muslin_cloth_id lower = 0;
  muslin_gripper_id soft = 0, rigid = 0;

 private:
  Mesh skin_;
  Indices body_ids_;
  muslin_shape_id skin_shape_ = 0;
};

class Batch {
 public:
  Batch(muslin_world* model, uint32_t count);

  [[nodiscard]] muslin_batch* handle() const { return batch_.get(); }
  [[nodiscard]] muslin_world* operator[](uint32_t index) const;
  [[nodiscard]] std::vector<muslin_status> statuses() const;

 private:
  std::unique_ptr<muslin_batch, void (*)(muslin_batch*)> batch_{nullptr, muslin_batch_destroy};
  uint32_t count_;
};

}  // namespace muslin::test
