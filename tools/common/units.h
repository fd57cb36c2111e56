#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace muslin::tools {

struct LengthUnit {
  std::string_view symbol;
  double metres;
};

inline constexpr std::array<LengthUnit, 5> kLengthUnits{
    {{"m", 1}, {"dm", 0.1}, {"cm", 0.01}, {"mm", 0.001}, {"in", 0.0254}}};

inline std::optional<double> metres_per(std::string_view symbol) {
  for (const LengthUnit& unit : kLengthUnits) {
    if (unit.symbol == symbol) return unit.metres;
  }
  return std::nullopt;
}

}  // namespace muslin::tools
