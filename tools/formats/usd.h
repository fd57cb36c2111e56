#pragma once

#include "tools/formats/mesh_file.h"

namespace muslin::tools {

/// See read_mesh_file. The mesh has its prim's transforms applied. OpenUSD does the reading, in a Python
/// process: MUSLIN_USD_PYTHON if that is set, else the environment that the set-up scripts install, else
/// python3.
MeshFile read_usd(const std::filesystem::path& path, const MeshOptions& options, Warnings& warnings);

}  // namespace muslin::tools
