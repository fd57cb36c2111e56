// TinyGLTF decodes images, recurses without a bound and passes over values of the wrong type. So it is given
// only the parts of a file that describe geometry, once they have been checked here.
#pragma once

#include <string>
#include <string_view>

#include "tools/meshes/limits.h"

namespace muslin::tools {

/// The URI that the screened document gives to the binary chunk of a GLB file.
inline constexpr std::string_view kGlbChunkUri = "<chunk>";

struct ScreenedGltf {
  std::string json;
  std::string_view chunk;  ///< Points into the content.
};

inline bool is_glb(std::string_view bytes) { return bytes.starts_with("glTF"); }

/// Takes glTF or GLB. Throws InputError, naming `file`.
ScreenedGltf screen_gltf(std::string_view content, const std::string& file, const MeshLimits& limits);

}  // namespace muslin::tools
