// Gusts: a few plane waves of velocity, frozen into the air and carried along by the wind.
#pragma once

#include <vector>

#include "src/records.h"

namespace muslin {

/// Adds velocity * sin(2 pi (wave . x + rate * t + phase)) to the wind at the place x and the time t.
struct GustWave {
  Vector3 velocity, wave;
  double rate, phase;
};

/// None without wind or gusts; else kGustCount.
std::vector<GustWave> gust_waves(const muslin_environment& environment);

Vector3 wind_at(const muslin_environment& environment, const Vector3& place, double time);

/// Fills in a command's air for kernels whose coordinates start at `origin`, and whose clock at `epoch`. It
/// keeps Air::given.
void plan_air(Job& job, const muslin_environment& environment, const Vector3& origin, double epoch);

}  // namespace muslin
