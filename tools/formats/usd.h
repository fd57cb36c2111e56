#pragma once

#include "tools/formats/mesh_file.h"

namespace muslin::tools {

/// The Python that is expected to have OpenUSD: MUSLIN_USD_PYTHON if that is set, else the environment that
/// the set-up scripts install, else python3.
std::string usd_python();

/// See read_mesh_file. The mesh has its prim's transforms applied.
MeshFile read_usd(const std::filesystem::path& path, const MeshOptions& options, Warnings& warnings);

}  // namespace muslin::tools
