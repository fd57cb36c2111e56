// Orders a tree's features: each run of 2^k of them is sorted along its longest side, for falling k. That
// splits space as a k-d tree does, with one sort of the whole set for each k.
#pragma once

#include "kernels/search/tree.h"

namespace muslin::MUSLIN_TARGET {

struct TreeOrder {
  const Float4* position;
  const Feature* features;
  int count;
  int run_length;
  int* axes;  ///< For each run.
  uint64_t* keys;

  [[nodiscard]] MUSLIN_FN Vec3<float> centre(int slot) const {
    const Feature& feature = features[slot];
    return spread<float>(position[feature.node[0]]) + spread<float>(position[feature.node[2]]) +
           (spread<float>(position[feature.node[0]]) + spread<float>(position[feature.node[1]])) * 0.5F;
  }

  MUSLIN_FN void choose_axis(int run) const {
    constexpr int kSamples = 256;
    const int first = run * run_length;
    const int length = count - first < run_length ? count - first : run_length;
    Box box;
    for (int k = 0; k < length; k += 1 + length / kSamples) box.add(centre(first + k), centre(first + k));
    const Vec3<float> size = box.high - box.low;
    const int wider = size.y > size.x ? 1 : 0;
    axes[run] = size.z > max(size.x, size.y) ? 2 : wider;
  }

  MUSLIN_FN void make_key(int slot) const {
    const int run = slot / run_length;
    const Vec3<float> at = centre(slot);
    const float along[3] = {at.x, at.y, at.z};
    const uint32_t bits = bits_of(along[axes[run]]);
    const uint32_t rising = (bits >> 31U) != 0 ? ~bits : bits | 0x80000000U;
    keys[slot] = static_cast<uint64_t>(run) << 32U | rising;
  }
};

/// Calls sort_runs(run_length, run_count) for each k.
template <class SortRuns>
void for_each_run_length(int count, const SortRuns& sort_runs) {
  int length = 1;
  while (length < count) length *= 2;
  for (; length > kBlock / 2; length /= 2) sort_runs(length, (count + length - 1) / length);
}

}  // namespace muslin::MUSLIN_TARGET
