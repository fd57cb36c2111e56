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

/// Whether the scene gives copies of one vertex, by number, to different holders. It then means them to part.
bool holds_copies_apart(const JsonField& cloth, const std::vector<uint32_t>& welded_to) {
  std::map<uint32_t, std::pair<uint32_t, std::string>> holders;
  bool apart = false;
  const auto hold = [&](const JsonField& holder, const std::string& name) {
    const std::optional<JsonField> listed = holder.find("vertices");
    if (!listed || listed->is_text()) return;
    for (const JsonField& field : listed->is_number() ? std::vector{*listed} : listed->elements()) {
      if (!field.is_number() || field.number() < 0 || field.number() >= static_cast<double>(welded_to.size()))
        continue;
      const auto vertex = static_cast<uint32_t>(field.number());
      const auto& [copy, other] = holders.try_emplace(welded_to[vertex], vertex, name).first->second;
      apart |= copy != vertex && other != name;
    }
  };
  const auto text_at = [](const JsonField& object, std::string_view key) {
    const auto field = object.find(key);
    return field && field->is_text() ? field->text() : "";
  };
  for (const JsonField& pin : cloth.elements_of("pins")) hold(pin, "pin on " + text_at(pin, "body"));
  for (const JsonField& gripper : cloth.top().elements_of("grippers")) {
    const std::string name = text_at(gripper, "cloth");
    if (name.empty() || !cloth.find("name") || name == text_at(cloth, "name")) hold(gripper, gripper.place());
  }
  return apart;
}

void warn_of_unlikely_size(const JsonField& object, const MeshFile& file, MeshUse use, Warnings& warnings) {
  const Vector3 size = file.mesh.bounds().sizes();
  const bool is_chosen = object.find("unit").has_value();
  if (const auto doubt =
          doubt_unit(std::max({size.x(), size.y(), size.z()}), file.metres(), is_chosen, use)) {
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
  const auto read = [&] {
    try {
      return read_mesh_file(path, options, warnings);
    } catch (const InputError& error) {
      field.fail(error.what());
    }
  };
  const size_t earlier_warnings = warnings.size();
  MeshFile file = read();
  if (use == MeshUse::kCloth && !file.welded_to.empty() && !object.find("weld") &&
      holds_copies_apart(object, file.welded_to)) {
    warnings.resize(earlier_warnings);
    warnings.push_back(
        concat(object.place(),
               R"(: left unwelded, as copies of one vertex have different holders; "weld" decides that)"));
    options.weld = false;
    file = read();
  }
  warn_of_unlikely_size(object, file, use, warnings);
  return file;
}

}  // namespace muslin::tools
