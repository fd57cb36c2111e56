#include "src/fabric_presets.h"

#include <array>

#include "src/error.h"

namespace muslin {
namespace {

constexpr std::array kPresets = {
    FabricPreset{kDefaultFabric,
                 "measured ranges of a T-shirt interlock",
                 {.struct_size = sizeof(muslin_fabric),
                  .reserved = 0,
                  .density = 0.19,
                  .thickness = 0.001,
                  .stretch_warp = 69,
                  .stretch_weft = 33,
                  .shear = MUSLIN_DERIVED,
                  .poisson = 0,
                  .bend_warp = 6e-6,
                  .bend_weft = 4e-6,
                  .bend_bias = MUSLIN_DERIVED,
                  .damping = 1e-3,
                  .friction = 0.5,
                  .strain_limit = 0}},
};

}  // namespace

std::span<const FabricPreset> fabric_presets() { return kPresets; }

muslin_fabric fabric_preset(std::string_view name) {
  std::string known;
  for (const FabricPreset& preset : kPresets) {
    if (preset.name == name) return preset.fabric;
    known.append(known.empty() ? "" : ", ").append(preset.name);
  }
  reject("there is no fabric called '", name, "'; the presets are: ", known);
}

}  // namespace muslin
