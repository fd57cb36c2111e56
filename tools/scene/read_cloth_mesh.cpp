#include <memory>

#include "tools/scene/pattern.h"
#include "tools/scene/readers.h"

namespace muslin::tools {
namespace {

using GeneratedMesh = std::unique_ptr<muslin_mesh, decltype(&muslin_mesh_destroy)>;

GeneratedMesh generate_sheet(const JsonField& field) {
  field.allow_keys({"generator", "width", "length", "cell"});
  muslin_sheet_def def = defaults(muslin_sheet_def_init);
  field.read("width", def.width);
  field.read("length", def.length);
  field.read("cell", def.cell);
  muslin_mesh* mesh = nullptr;
  check_input(muslin_mesh_create_sheet(&def, &mesh), field.place());
  return {mesh, muslin_mesh_destroy};
}

GeneratedMesh generate_tshirt(const JsonField& field) {
  field.allow_keys({"generator", "body_width", "body_length", "sleeve_length", "sleeve_width", "neck_width",
                    "neck_depth", "shoulder_slope", "cell"});
  muslin_tshirt_def def = defaults(muslin_tshirt_def_init);
  field.read("body_width", def.body_width);
  field.read("body_length", def.body_length);
  field.read("sleeve_length", def.sleeve_length);
  field.read("sleeve_width", def.sleeve_width);
  field.read("neck_width", def.neck_width);
  field.read("neck_depth", def.neck_depth);
  field.read("shoulder_slope", def.shoulder_slope);
  field.read("cell", def.cell);
  muslin_mesh* mesh = nullptr;
  check_input(muslin_mesh_create_tshirt(&def, &mesh), field.place());
  return {mesh, muslin_mesh_destroy};
}

ClothSource generate(const JsonField& cloth) {
  for (const char* key : {"prim", "unit", "up", "pattern_unit"}) {
    if (const auto field = cloth.find(key)) field->fail("applies to mesh files, not to a generated mesh");
  }
  const JsonField field = cloth.at("mesh");
  const bool is_sheet = field.at("generator").choice({"tshirt", "sheet"}) == "sheet";
  const GeneratedMesh mesh = is_sheet ? generate_sheet(field) : generate_tshirt(field);
  muslin_cloth_def def = defaults(muslin_cloth_def_init);
  check(muslin_mesh_fill_cloth_def(mesh.get(), &def));
  const size_t corners = size_t{3} * def.triangle_count;
  return {from_arrays({def.positions, size_t{3} * def.vertex_count}, {def.triangles, corners},
                      {def.pattern, 2 * corners}),
          1,
          {},
          field.place()};
}

/// The pattern's unit [m], or nothing if rest lengths are to come from the mesh.
std::optional<double> pattern_unit(const JsonField& cloth, const Mesh& mesh, double mesh_unit) {
  const auto field = cloth.find("pattern_unit");
  if (!field) return recognise_pattern(mesh, mesh_unit);
  if (field->is_text() && lowercase(field->text()) == "none") return std::nullopt;
  const double unit = read_unit(*field);
  if (mesh.uv.empty()) field->fail("the mesh does not have texture coordinates on every face");
  return unit;
}

ClothSource load(const JsonField& cloth, Warnings& warnings) {
  const JsonField field = cloth.at("mesh");
  MeshFile file = read_mesh_file(cloth, "mesh", warnings);
  Mesh mesh = to_scene_axes(file);
  const std::optional<double> scale = pattern_unit(cloth, mesh, file.metres());
  return {std::move(mesh), scale, std::move(file.groups),
          concat(field.place(), ": ", field.file_path().string())};
}

}  // namespace

ClothSource read_cloth_mesh(const JsonField& cloth, Warnings& warnings) {
  return cloth.at("mesh").is_object() ? generate(cloth) : load(cloth, warnings);
}

}  // namespace muslin::tools
