// Each of these replaces a file only once the new one is whole.
#pragma once

#include <filesystem>

#include "tools/export/clip.h"

namespace muslin::tools {

/// .usd, .usda, .usdc or .usdz, through OpenUSD. Throws InputError if that is missing.
void export_usd(const Clip& clip, const std::filesystem::path& path);

/// .glb, or .gltf with its data inside.
void export_gltf(const Clip& clip, const std::filesystem::path& path);

/// A file for each time; see `numbered`.
void export_obj(const Clip& clip, const std::filesystem::path& path);

}  // namespace muslin::tools
