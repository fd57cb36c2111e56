#include "tools/formats/mesh_file.h"

#include "tools/formats/obj.h"
#include "tools/formats/usd.h"

namespace muslin::tools {
namespace {

MeshFile read_by_extension(const std::filesystem::path& path, const MeshOptions& options,
                           Warnings& warnings) {
  const std::string extension = lowercase(path.extension().string());
  const auto is_one_of = [&](const std::vector<std::string_view>& extensions) {
    return std::ranges::count(extensions, std::string_view(extension)) > 0;
  };
  if (is_one_of({".usd", ".usda", ".usdc", ".usdz"})) return read_usd(path, options, warnings);
  if (is_one_of({".gltf", ".glb", ".ply", ".stl", ".fbx"})) {
    throw InputError(path.string(), ": ", extension,
                     " files are not supported by this version; export the mesh as OBJ or USD");
  }
  if (!options.prim.empty()) throw InputError(path.string(), ": only a USD file has prims to choose from");
  return read_obj(path, warnings, options.unit);
}

}  // namespace

MeshFile read_mesh_file(const std::filesystem::path& path, const MeshOptions& options, Warnings& warnings) {
  MeshFile file = read_by_extension(path, options, warnings);
  if (options.up) file.up = options.up;
  return file;
}

Mesh to_scene_axes(const MeshFile& file) {
  const bool y_up = file.up.value_or(file.format_up) == UpAxis::kY;
  Mesh mesh = file.mesh;
  for (Vec3& p : mesh.positions) p = (y_up ? Vec3{p.x, -p.z, p.y} : p) * file.metres();
  return mesh;
}

}  // namespace muslin::tools
