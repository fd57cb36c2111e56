// Named fabrics. docs/guide/fabrics.md gives the sources of their figures in full.
#pragma once

#include <muslin/muslin.h>

#include <span>
#include <string_view>

namespace muslin {

inline constexpr const char* kDefaultFabric = "cotton_jersey";

struct FabricPreset {
  const char* name;
  const char* source;
  muslin_fabric fabric;
};

std::span<const FabricPreset> fabric_presets();

/// Throws if there is none of that name.
muslin_fabric fabric_preset(std::string_view name);

}  // namespace muslin
