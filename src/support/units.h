#pragma once

#include <muslin/io.h>

#include <array>
#include <cmath>
#include <optional>
#include <string_view>

namespace muslin {

struct LengthUnit {
  std::string_view symbol;
  double metres;
};

inline constexpr std::array<LengthUnit, 5> kLengthUnits{
    {{"m", 1}, {"dm", 0.1}, {"cm", 0.01}, {"mm", 0.001}, {"in", 0.0254}}};

/// The unit and the up axis of a mesh file. Where neither the user nor the file states them, they are the
/// format's defaults.
struct MeshFrame {
  double unit = 1;  ///< [m]
  muslin_up_axis up = MUSLIN_UP_Z;
  bool is_unit_stated = false;
  bool is_up_stated = false;
};

inline std::optional<double> metres_per(std::string_view symbol) {
  for (const LengthUnit& unit : kLengthUnits) {
    if (unit.symbol == symbol) return unit.metres;
  }
  return std::nullopt;
}

/// Nothing if no usual unit is that long.
inline std::optional<std::string_view> symbol_of(double metres) {
  for (const LengthUnit& unit : kLengthUnits) {
    if (std::abs(unit.metres / metres - 1) < 1e-6) return unit.symbol;
  }
  return std::nullopt;
}

}  // namespace muslin
