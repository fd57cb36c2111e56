#pragma once

#include "tools/formats/mesh_file.h"

namespace muslin::tools {

/// See read_mesh_file. `text` is as decode_text gives it.
MeshFile parse_obj(std::string_view text, const std::string& file, const MeshOptions& options,
                   Warnings& warnings);

/// The same from a file, whatever its name.
MeshFile read_obj(const std::filesystem::path& path, Warnings& warnings, const MeshOptions& options = {});

}  // namespace muslin::tools
