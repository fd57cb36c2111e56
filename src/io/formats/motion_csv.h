#pragma once

#include <filesystem>

#include "src/io/formats/motion.h"
#include "src/support/diagnostics.h"

namespace muslin::io {

/// Reads a table with the columns t, x, y, z and optionally qw, qx, qy, qz. Throws InputError.
Motion read_motion_csv(const std::filesystem::path& path, Warnings& warnings);

/// The same from a file's bytes. `file` is for messages.
Motion parse_motion_csv(std::string_view bytes, const std::string& file, Warnings& warnings);

}  // namespace muslin::io
