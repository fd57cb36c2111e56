#pragma once

#include <algorithm>
#include <vector>

#include "src/geometry/algebra.h"

namespace muslin::io {

/// A body's path. It has at least one key, and the keys' times increase.
struct Motion {
  struct Key {
    double time = 0;  ///< [s]
    Pose pose;
  };
  std::vector<Key> keys;
  bool is_from_file = false;

  [[nodiscard]] auto first_key_after(double time) const {
    return std::ranges::upper_bound(keys, time, {}, &Key::time);
  }

  /// Interpolates between keys, and holds the first and the last.
  [[nodiscard]] Pose pose_at(double time) const {
    const auto next = first_key_after(time);
    if (next == keys.begin()) return next->pose;
    const Key& last = *(next - 1);
    if (next == keys.end()) return last.pose;
    const double fraction = (time - last.time) / (next->time - last.time);
    return {last.pose.position + (next->pose.position - last.pose.position) * fraction,
            slerp(last.pose.orientation, next->pose.orientation, fraction)};
  }
};

}  // namespace muslin::io
