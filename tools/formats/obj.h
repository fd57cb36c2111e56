#pragma once

#include "tools/formats/mesh_file.h"

namespace muslin::tools {

/// See read_mesh_file. `unit` [m] wins over one that the file states.
MeshFile read_obj(const std::filesystem::path& path, Warnings& warnings, std::optional<double> unit = {});

}  // namespace muslin::tools
