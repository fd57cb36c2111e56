// The part of a run folder that does not change: what was simulated, with no need of the scene's files.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "src/io/run/file_names.h"
#include "src/io/scene/scene.h"

namespace muslin::io {

/// The values of a pose in poses.npy.
inline constexpr size_t kPoseSize = 7;

/// A shape's type, and the fields that the type uses. A plane's point gets the key `plane_key`.
nlohmann::ordered_json describe_geometry(const muslin_shape_def& def, const char* plane_key);

/// Writes contents.json and the arrays that it describes. Throws std::system_error.
void write_contents(const std::filesystem::path& folder, const Scene& scene);

/// There is at least one cloth. Throws InputError for anything that is missing or damaged.
Scene read_contents(const std::filesystem::path& folder);

}  // namespace muslin::io
