#pragma once

#include <array>
#include <cstddef>
#include <numbers>

namespace muslin::tools {

/// The directions in which test strips are cut.
enum Cut : size_t { kWarp, kWeft, kBias };

inline constexpr std::array<const char*, 3> kCutNames{"warp", "weft", "bias"};
inline constexpr std::array<double, 3> kCutAngles{0, std::numbers::pi / 2, std::numbers::pi / 4};

}  // namespace muslin::tools
