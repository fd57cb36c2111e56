#include <algorithm>
#include <memory>

#include "tools/common/units.h"
#include "tools/formats/obj.h"
#include "tools/scene/pattern.h"
#include "tools/scene/readers.h"

namespace muslin::tools {
namespace {

/// A larger mesh [m] with no stated unit was probably drawn in a smaller one.
constexpr double kLargestLikelyCloth = 10;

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

ClothMesh generate(const JsonField& cloth) {
  for (const char* key : {"unit", "up", "pattern_unit"}) {
    if (const auto field = cloth.find(key)) field->fail("applies to mesh files, not to a generated mesh");
  }
  const JsonField field = cloth.at("mesh");
  const bool is_sheet = field.at("generator").choice({"tshirt", "sheet"}) == "sheet";
  const GeneratedMesh mesh = is_sheet ? generate_sheet(field) : generate_tshirt(field);
  muslin_cloth_def def = defaults(muslin_cloth_def_init);
  check(muslin_mesh_fill_cloth_def(mesh.get(), &def));
  return {.positions = {def.positions, def.positions + size_t{3} * def.vertex_count},
          .triangles = {def.triangles, def.triangles + size_t{3} * def.triangle_count},
          .pattern = {def.pattern, def.pattern + size_t{6} * def.triangle_count},
          .place = field.place()};
}

/// [m]
double read_unit(const JsonField& field) {
  if (field.is_number()) return field.positive_number();
  const std::optional<double> metres = metres_per(lowercase(field.text()));
  if (!metres)
    field.fail("unknown unit ", quote(field.text()), "; use m, dm, cm, mm, in, or a number of metres");
  return *metres;
}

MeshFile read_mesh_file(const JsonField& cloth, Warnings& warnings) {
  std::optional<double> unit;
  if (const auto unit_field = cloth.find("unit")) unit = read_unit(*unit_field);
  const JsonField field = cloth.at("mesh");
  const std::filesystem::path path = field.file_path();
  const std::string extension = lowercase(path.extension().string());
  for (const char* other : {".usd", ".usda", ".usdc", ".usdz", ".gltf", ".glb", ".ply", ".stl", ".fbx"}) {
    if (extension != other) continue;
    field.fail(path.string(), ": ", other,
               " files are not supported by this version; export the mesh as OBJ");
  }
  try {
    return read_obj(path, warnings, unit);
  } catch (const InputError& error) {
    field.fail(error.what());
  }
}

/// Turns the mesh into metres with Z up, and returns the unit that it had [m].
double convert(const JsonField& cloth, MeshFile& file, Warnings& warnings) {
  const auto up_field = cloth.find("up");
  const double unit = file.unit.value_or(1);
  const bool y_up = up_field && up_field->choice({"y", "z"}) == "y";
  for (Vec3& p : file.mesh.positions) p = (y_up ? Vec3{p.x, -p.z, p.y} : p) * unit;

  const Vec3 size = file.mesh.bounds().size();
  const double across = std::max({size.x, size.y, size.z});
  if (!file.unit && across > kLargestLikelyCloth) {
    warnings.push_back(concat(cloth.place(), ": the mesh is ", across,
                              " m across; if the file is not in metres, set \"unit\""));
  }
  return unit;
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

ClothMesh load(const JsonField& cloth, Warnings& warnings) {
  const JsonField field = cloth.at("mesh");
  MeshFile file = read_mesh_file(cloth, warnings);
  const double unit = convert(cloth, file, warnings);

  ClothMesh mesh;
  mesh.place = concat(field.place(), ": ", field.file_path().string());
  for (const Vec3& p : file.mesh.positions) {
    for (const double value : {p.x, p.y, p.z}) mesh.positions.push_back(static_cast<float>(value));
  }
  for (const Triangle& triangle : file.mesh.triangles) {
    mesh.triangles.insert(mesh.triangles.end(), triangle.begin(), triangle.end());
  }
  if (const std::optional<double> scale = pattern_unit(cloth, file.mesh, unit)) {
    for (const auto& corners : file.mesh.uv) {
      for (const Vec3& uv : corners) {
        for (const double value : {uv.x, uv.y}) mesh.pattern.push_back(static_cast<float>(value * *scale));
      }
    }
  }
  return mesh;
}

}  // namespace

ClothMesh read_cloth_mesh(const JsonField& cloth, Warnings& warnings) {
  return cloth.at("mesh").is_object() ? generate(cloth) : load(cloth, warnings);
}

}  // namespace muslin::tools
