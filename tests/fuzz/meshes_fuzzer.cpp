// Any bytes give a mesh that keeps its promises, or a message.
#include "src/io/meshes/mesh_file.h"
#include "tests/fuzz/choices.h"

namespace {

const char* name_for(std::string_view content) {
  if (content.starts_with("ply")) return "fuzz.ply";
  if (content.starts_with("solid")) return "fuzz.stl";
  if (content.starts_with("glTF")) return "fuzz.glb";
  return content.starts_with("{") ? "fuzz.gltf" : "fuzz.obj";
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data,
                                      size_t size) {  // NOLINT(readability-identifier-naming)
  using namespace muslin;
  using namespace muslin::io;
  using muslin::fuzz::require;
  const std::string_view content(reinterpret_cast<const char*>(data), size);
  MeshOptions options;
  options.limits.vertices = options.limits.triangles = 20'000;
  try {
    Warnings warnings;
    const muslin::Mesh mesh = read_mesh_content(content, name_for(content), options, warnings).mesh;
    require(!mesh.triangles.empty(), "a mesh has a triangle");
    for (const auto& triangle : mesh.triangles) {
      for (const uint32_t vertex : triangle) {
        require(vertex < mesh.positions.size(), "triangles use vertices that exist");
        require(muslin::is_coordinate(mesh.positions[vertex]), "positions are finite");
      }
    }
  } catch (const InputError& error) {
    require(std::string_view(error.what()).starts_with("fuzz."), "a message names the file");
  }
  return 0;
}
