// Gusts: a few plane waves of velocity, frozen into the air and carried along by the wind.
#pragma once

#include <muslin/muslin.h>

#include <vector>

#include "src/geometry/algebra.h"

namespace muslin {

/// Adds velocity * sin(2 pi (wave . x + rate * t + phase)) to the wind at the place x and the time t.
struct GustWave {
  Vector3 velocity, wave;
  double rate, phase;
};

inline constexpr int kGustWaveCount = 8;

/// None without wind or gusts.
std::vector<GustWave> gust_waves(const muslin_environment& environment);

Vector3 wind_at(const muslin_environment& environment, const Vector3& place, double time);

}  // namespace muslin
