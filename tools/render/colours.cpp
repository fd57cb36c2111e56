#include "tools/render/colours.h"

#include <array>

namespace muslin::tools {

Vector3 cloth_colour(size_t cloth) {
  static const std::array<Vector3, 4> kCloths{
      {{0.13, 0.33, 0.60}, {0.72, 0.22, 0.16}, {0.22, 0.48, 0.26}, {0.78, 0.56, 0.14}}};
  return kCloths[cloth % kCloths.size()];
}

Vector3 gripper_colour(size_t gripper) {
  static const std::array<Vector3, 6> kGrippers{{{0.85, 0.03, 0.04},
                                                 {0.03, 0.60, 0.10},
                                                 {0.65, 0.04, 0.70},
                                                 {0.02, 0.70, 0.75},
                                                 {0.02, 0.02, 0.03},
                                                 {1.00, 0.35, 0.50}}};
  return kGrippers[gripper % kGrippers.size()];
}

Vector3 ramp_colour(double fraction) {
  static const std::array<Vector3, 5> kStops{
      {{0.08, 0.16, 0.46}, {0.08, 0.48, 0.48}, {0.82, 0.74, 0.16}, {0.85, 0.24, 0.03}, {0.42, 0.01, 0.03}}};
  const double place = fraction > 0 ? std::min(fraction, 1.0) * (kStops.size() - 1) : 0;
  const size_t stop = std::min(static_cast<size_t>(place), kStops.size() - 2);
  return mix(kStops[stop], kStops[stop + 1], place - static_cast<double>(stop));
}

void to_srgb(const Vector3& colour, uint8_t* rgb) {
  constexpr int kSteps = 8192;
  static const auto kTable = [] {
    std::array<uint8_t, kSteps + 1> table{};
    for (int step = 0; step <= kSteps; ++step) {
      const double value = (step + 0.5) / kSteps;
      const double encoded = value > 0.0031308 ? 1.055 * std::pow(value, 1 / 2.4) - 0.055 : 12.92 * value;
      table[step] = static_cast<uint8_t>(std::lround(255 * encoded));
    }
    return table;
  }();
  for (const double linear : colour)
    *rgb++ = linear > 0 ? kTable[static_cast<size_t>(kSteps * std::min(linear, 1.0))] : 0;
}

Vector3 from_srgb(const uint8_t* rgb) {
  static const auto kTable = [] {
    std::array<double, 256> table{};
    for (int code = 0; code < 256; ++code) {
      const double encoded = code / 255.0;
      table[code] = encoded > 0.04045 ? std::pow((encoded + 0.055) / 1.055, 2.4) : encoded / 12.92;
    }
    return table;
  }();
  return {kTable[rgb[0]], kTable[rgb[1]], kTable[rgb[2]]};
}

}  // namespace muslin::tools
