#include "tools/formats/mesh_file.h"

#include "tools/formats/gltf_screen.h"
#include "tools/formats/obj.h"
#include "tools/formats/text_file.h"
#include "tools/formats/triangulator.h"
#include "tools/formats/usd.h"
#include "tools/meshes/gltf.h"
#include "tools/meshes/ply.h"
#include "tools/meshes/stl.h"

namespace muslin::tools {
namespace {

enum class MeshFormat { kObj, kGltf, kPly, kStl, kUsd };

MeshFormat format_of(const std::filesystem::path& path, const MeshOptions& options) {
  const std::string extension = lowercase(path.extension().string());
  const auto is_one_of = [&](const std::vector<std::string_view>& extensions) {
    return std::ranges::count(extensions, std::string_view(extension)) > 0;
  };
  if (is_one_of({".usd", ".usda", ".usdc", ".usdz"})) return MeshFormat::kUsd;
  if (is_one_of({".gltf", ".glb"})) return MeshFormat::kGltf;
  if (extension == ".fbx") {
    throw InputError(
        path.string(), ": ", extension,
        " files are not supported by this version; export the mesh as OBJ, glTF, PLY, STL or USD");
  }
  if (!options.prim.empty())
    throw InputError(path.string(), ": only a USD file or a glTF file has prims to choose from");
  if (extension == ".ply") return MeshFormat::kPly;
  return extension == ".stl" ? MeshFormat::kStl : MeshFormat::kObj;
}

/// Binary files stay as they are, and text becomes plain UTF-8.
std::string decoded(std::string bytes, MeshFormat format, const std::string& file) {
  if ((format == MeshFormat::kGltf && is_glb(bytes)) ||
      (format == MeshFormat::kPly && is_binary_ply(bytes)) ||
      (format == MeshFormat::kStl && is_binary_stl(bytes))) {
    return bytes;
  }
  std::string text = decode_text(std::move(bytes), file);
  if (format != MeshFormat::kGltf) simplify_typography(text);
  return text;
}

MeshFile parse_content(std::string bytes, MeshFormat format, const std::string& file,
                       const std::optional<std::filesystem::path>& folder, const MeshOptions& options,
                       Warnings& warnings) {
  const std::string content = decoded(std::move(bytes), format, file);
  if (format == MeshFormat::kObj) return parse_obj(content, file, options, warnings);
  const MeshLimits& limits = options.limits;
  Polygons polygons = format == MeshFormat::kGltf
                          ? parse_gltf(content, file, folder, options.prim, limits, warnings)
                      : format == MeshFormat::kPly ? parse_ply(content, file, limits)
                                                   : parse_stl(content, file, limits);
  MeshFile result = triangulate(std::move(polygons), file, options.unit.value_or(1), options, warnings);
  result.unit = options.unit;
  result.prim = options.prim;
  if (format == MeshFormat::kGltf) result.format_up = UpAxis::kY;
  return result;
}

MeshFile concluded(MeshFile mesh, const std::string& file, const MeshOptions& options, Warnings& warnings) {
  if (options.up) mesh.up = options.up;
  if (const FaultCount& stray = mesh.stray_lines; stray.count > 0) {
    warnings.push_back(concat(file, ": skipped ", count_of(stray.count, "stray line"), " (first is line ",
                              stray.first_origin, ")"));
  }
  return mesh;
}

}  // namespace

MeshFile read_mesh_file(const std::filesystem::path& path, const MeshOptions& options, Warnings& warnings) {
  const MeshFormat format = format_of(path, options);
  const std::string file = path.string();
  if (format == MeshFormat::kUsd)
    return concluded(read_usd(path, options, warnings), file, options, warnings);
  std::error_code error;  // reading reports it
  if (const uintmax_t size = std::filesystem::file_size(path, error); !error)
    options.limits.check_bytes(file, size);
  return concluded(parse_content(read_whole_file(path), format, file, path.parent_path(), options, warnings),
                   file, options, warnings);
}

MeshFile read_mesh_content(std::string_view content, const std::filesystem::path& name,
                           const MeshOptions& options, Warnings& warnings) {
  const std::string file = name.string();
  const MeshFormat format = format_of(name, options);
  if (format == MeshFormat::kUsd) throw InputError(file, ": USD is read only from files");
  options.limits.check_bytes(file, content.size());
  return concluded(parse_content(std::string(content), format, file, std::nullopt, options, warnings), file,
                   options, warnings);
}

FaultCount find_unused_vertices(const MeshFile& file) {
  std::vector<bool> used(file.mesh.positions.size());
  for (const Triangle& triangle : file.mesh.triangles) {
    for (const uint32_t vertex : triangle) used[vertex] = true;
  }
  FaultCount unused;
  for (size_t vertex = 0; vertex < used.size(); ++vertex) {
    if (!used[file.welded_to.empty() ? vertex : file.welded_to[vertex]]) unused.add(vertex);
  }
  return unused;
}

Mesh to_scene_axes(const MeshFile& file) {
  const bool y_up = file.up.value_or(file.format_up) == UpAxis::kY;
  Mesh mesh = file.mesh;
  for (Vector3& p : mesh.positions) p = (y_up ? Vector3{p.x(), -p.z(), p.y()} : p) * file.metres();
  return mesh;
}

}  // namespace muslin::tools
