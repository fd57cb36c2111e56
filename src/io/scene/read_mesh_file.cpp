#include "src/io/meshes/unit_hint.h"
#include "src/io/scene/readers.h"
#include "src/support/names.h"

namespace muslin::io {
namespace {

/// The stitches of a cloth that give both ends by number. read_cloth reports any that are wrong.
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

using Holders = std::vector<std::pair<double, std::string>>;

/// The vertices that a cloth's pins and grippers give by number, each with a name for its holder.
Holders numbered_holders(const JsonField& cloth) {
  Holders holders;
  const auto hold = [&](const JsonField& holder, const std::string& name) {
    const std::optional<JsonField> listed = holder.find("vertices");
    if (!listed || listed->is_text()) return;
    for (const JsonField& field : listed->is_number() ? std::vector{*listed} : listed->elements()) {
      if (field.is_number()) holders.emplace_back(field.number(), name);
    }
  };
  for (const JsonField& pin : cloth.elements_of("pins")) hold(pin, "pin on " + pin.text_or_empty("body"));
  for (const JsonField& gripper : cloth.top().elements_of("grippers")) {
    const std::string name = gripper.text_or_empty("cloth");
    if (name.empty() || !cloth.find("name") || name == cloth.text_or_empty("name"))
      hold(gripper, gripper.place());
  }
  return holders;
}

/// Whether copies of one vertex have different holders. The scene then means them to part.
bool holds_copies_apart(const Holders& holders, const std::vector<uint32_t>& welded_to) {
  std::map<uint32_t, std::pair<double, std::string>> first_holders;
  return std::ranges::any_of(holders, [&](const auto& holder) {
    if (holder.first < 0 || holder.first >= static_cast<double>(welded_to.size())) return false;
    const auto& [copy, name] =
        first_holders.try_emplace(welded_to[static_cast<size_t>(holder.first)], holder).first->second;
    return copy != holder.first && name != holder.second;
  });
}

void warn_of_unlikely_size(const JsonField& object, const MeshFile& file, MeshUse use, Warnings& warnings) {
  const Vector3 size = file.mesh.bounds().sizes();
  const bool is_chosen = object.find("unit").has_value();
  if (const auto doubt =
          unit_warning(std::max({size.x(), size.y(), size.z()}), file.frame.unit, is_chosen, use)) {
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
  const Holders holders =
      use == MeshUse::kCloth && !object.find("weld") ? numbered_holders(object) : Holders();
  MeshFile file;
  try {
    const Polygons polygons = read_polygons(path, options, warnings);
    Warnings repairs;
    file = repair_mesh(polygons, path.string(), options, repairs);
    if (holds_copies_apart(holders, file.welded_to)) {
      repairs = {object.place() +
                 R"(: left unwelded, as copies of one vertex have different holders; "weld" decides that)"};
      options.weld = false;
      file = repair_mesh(polygons, path.string(), options, repairs);
    }
    warnings.insert(warnings.end(), repairs.begin(), repairs.end());
  } catch (const InputError& error) {
    field.fail(error.what());
  }
  warn_of_unlikely_size(object, file, use, warnings);
  return file;
}

}  // namespace muslin::io
