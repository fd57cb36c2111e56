// Colours are linear RGB, from 0 to 1.
#pragma once

#include <cstdint>

#include "src/geometry/algebra.h"

namespace muslin::tools {

inline const Vector3 kBackground{0.88, 0.87, 0.85};
inline const Vector3 kBodyColour{0.52, 0.36, 0.20};
inline const Vector3 kBackdropColour{0.76, 0.75, 0.73};
inline const Vector3 kPinColour{0.90, 0.56, 0.02};

/// Default colours by index. Each palette repeats after a few.
Vector3 cloth_colour(size_t cloth);
Vector3 gripper_colour(size_t gripper);

/// From blue at 0 or less, through green and yellow, to dark red at 1 or more.
Vector3 ramp_colour(double fraction);

inline Vector3 mix(const Vector3& a, const Vector3& b, double fraction_of_b) {
  return a + (b - a) * fraction_of_b;
}

/// Between a colour and the three bytes of a pixel.
void to_srgb(const Vector3& colour, uint8_t* rgb);
Vector3 from_srgb(const uint8_t* rgb);

}  // namespace muslin::tools
