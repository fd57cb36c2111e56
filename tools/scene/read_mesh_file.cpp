#include "tools/scene/names.h"
#include "tools/scene/readers.h"

namespace muslin::tools {
namespace {

/// A mesh with no stated unit that lies outside these sizes [m] was probably drawn in another one.
constexpr double kSmallestLikelyUsdMesh = 0.05;
constexpr double kLargestLikelyMesh = 10;

void warn_of_unlikely_size(const JsonField& object, const MeshFile& file, Warnings& warnings) {
  const Vec3 size = file.mesh.bounds().size() * file.metres();
  const double across = std::max({size.x, size.y, size.z});
  const bool is_usd = !file.prim.empty();
  if (across <= kLargestLikelyMesh && (!is_usd || across >= kSmallestLikelyUsdMesh)) return;
  warnings.push_back(concat(object.place(), ": the mesh is ", across, " m across; if the file is not in ",
                            is_usd ? "centimetres, as USD assumes" : "metres", ", set \"unit\""));
}

}  // namespace

double read_unit(const JsonField& field) {
  return field.is_number() ? field.positive_number() : unit_named(field.text(), field.place());
}

MeshFile read_mesh_file(const JsonField& object, std::string_view key, Warnings& warnings) {
  MeshOptions options;
  if (const auto unit = object.find("unit")) options.unit = read_unit(*unit);
  if (const auto up = object.find("up")) options.up = up_axis_named(up->text(), up->place());
  if (const auto prim = object.find("prim")) options.prim = prim->text();
  const JsonField field = object.at(key);
  const std::filesystem::path path = field.file_path();
  try {
    MeshFile file = read_mesh_file(path, options, warnings);
    if (!file.unit) warn_of_unlikely_size(object, file, warnings);
    return file;
  } catch (const InputError& error) {
    field.fail(error.what());
  }
}

}  // namespace muslin::tools
