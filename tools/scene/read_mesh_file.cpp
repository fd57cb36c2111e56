#include "tools/meshes/unit_hint.h"
#include "tools/scene/names.h"
#include "tools/scene/readers.h"

namespace muslin::tools {
namespace {

/// Those of a cloth's stitches that give both ends by number. Their faults are found later.
std::vector<VertexPair> numbered_stitches(const JsonField& cloth) {
  std::vector<VertexPair> pairs;
  for (const JsonField& stitch : cloth.elements_of("stitches")) {
    const std::vector<JsonField> ends = stitch.elements();
    const auto is_vertex = [](const JsonField& end) {
      return end.is_number() && end.number() >= 0 && end.number() <= std::numeric_limits<uint32_t>::max();
    };
    if (ends.size() != 2 || !std::ranges::all_of(ends, is_vertex)) continue;
    pairs.push_back({static_cast<uint32_t>(ends[0].number()), static_cast<uint32_t>(ends[1].number())});
  }
  return pairs;
}

void warn_of_unlikely_size(const JsonField& object, const MeshFile& file, MeshUse use, Warnings& warnings) {
  const Vec3 size = file.mesh.bounds().size();
  const bool is_chosen = object.find("unit").has_value();
  if (const auto doubt = doubt_unit(std::max({size.x, size.y, size.z}), file.metres(), is_chosen, use)) {
    warnings.push_back(concat(object.place(), ": ", *doubt));
  }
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
  const MeshUse use = key == "mesh" ? MeshUse::kCloth : MeshUse::kBody;
  if (const auto weld = object.find("weld")) options.weld = weld->truth();
  options.stitched = numbered_stitches(object);
  const JsonField field = object.at(key);
  const std::filesystem::path path = field.file_path();
  try {
    MeshFile file = read_mesh_file(path, options, warnings);
    warn_of_unlikely_size(object, file, use, warnings);
    return file;
  } catch (const InputError& error) {
    field.fail(error.what());
  }
}

}  // namespace muslin::tools
