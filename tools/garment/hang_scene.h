// The files that muslin hang writes.
#pragma once

#include "tools/garment/garment.h"

namespace muslin::tools {

/// Writes a scene and its motion file into the folder, and returns the scene's path. A different file of
/// either name, which the user may have edited, is first renamed to end in ".old", with a warning.
/// Throws InputError.
std::filesystem::path write_hang_scene(const std::filesystem::path& folder, const Garment& garment,
                                       const HangerFit& hanger, const std::string& fabric,
                                       Warnings& warnings);

}  // namespace muslin::tools
