#pragma once

#include <filesystem>
#include <optional>

#include "src/io/scene/scene.h"

namespace muslin::io {

/// Settings that win over the scene file's.
struct SceneOverrides {
  std::optional<double> duration{};
  std::optional<muslin_solver> solver{};
  muslin_backend backend = MUSLIN_BACKEND_AUTO;
  uint32_t thread_count = 0;
  double pace = 1;  ///< Divides the file's duration, and the times of its bodies and grippers.
};

/// Reads a scene and the files that it names. Throws InputError. The ranges of physical values are the
/// library's to check, when the world is built.
Scene load_scene(const std::filesystem::path& path, const SceneOverrides& overrides = {});

/// The same from bytes in memory. `path` is for messages, and for the files that they name.
Scene parse_scene(std::string_view bytes, const std::filesystem::path& path,
                  const SceneOverrides& overrides = {});

}  // namespace muslin::io
