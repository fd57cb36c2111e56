#include <memory>

#include "src/geometry/topology.h"
#include "src/io/scene/readers.h"
#include "src/support/pattern.h"

namespace muslin::io {
namespace {

using GeneratedMesh = std::unique_ptr<muslin_mesh, decltype(&muslin_mesh_destroy)>;

GeneratedMesh generate_sheet(const JsonField& field) {
  field.allow_keys({"generator", "width", "length", "cell", "columns", "rows"});
  muslin_sheet_def def = defaults(muslin_sheet_def_init);
  field.read("width", def.width);
  field.read("length", def.length);
  if (field.find("columns") || field.find("rows")) {
    constexpr uint32_t kMaxGridSide = 1001;
    refuse_keys(field, {"cell"}, R"(does not go with "columns" and "rows")");
    def.columns = field.at("columns").whole_number(2, kMaxGridSide);
    def.rows = field.at("rows").whole_number(2, kMaxGridSide);
  }
  field.read("cell", def.cell);
  muslin_mesh* mesh = nullptr;
  check_input(muslin_mesh_create_sheet(&def, &mesh), field.place());
  return {mesh, muslin_mesh_destroy};
}

void read_tshirt_style(const JsonField& field, muslin_tshirt_def& def) {
  if (const auto posture = field.find("posture")) {
    def.posture =
        posture->choice({"upright", "flat"}) == "flat" ? MUSLIN_POSTURE_FLAT : MUSLIN_POSTURE_UPRIGHT;
  }
  if (const auto layers = field.find("layers")) def.layers = layers->whole_number(1, 2);
  if (const auto neck = field.find("neck")) {
    def.neck = neck->choice({"round", "notch"}) == "notch" ? MUSLIN_NECK_NOTCH : MUSLIN_NECK_ROUND;
  }
  if (const auto seams = field.find("seams")) {
    def.seams =
        seams->choice({"shared", "stitched"}) == "stitched" ? MUSLIN_SEAMS_STITCHED : MUSLIN_SEAMS_SHARED;
  }
}

GeneratedMesh generate_tshirt(const JsonField& field) {
  field.allow_keys({"generator", "body_width", "body_length", "sleeve_length", "sleeve_width", "neck_width",
                    "neck_depth", "shoulder_slope", "cell", "posture", "layers", "neck", "seams",
                    "layer_gap"});
  muslin_tshirt_def def = defaults(muslin_tshirt_def_init);
  field.read("body_width", def.body_width);
  field.read("body_length", def.body_length);
  field.read("sleeve_length", def.sleeve_length);
  field.read("sleeve_width", def.sleeve_width);
  field.read("neck_width", def.neck_width);
  field.read("neck_depth", def.neck_depth);
  field.read("shoulder_slope", def.shoulder_slope);
  field.read("layer_gap", def.layer_gap);
  read_tshirt_style(field, def);
  field.read("cell", def.cell);
  muslin_mesh* mesh = nullptr;
  check_input(muslin_mesh_create_tshirt(&def, &mesh), field.place());
  return {mesh, muslin_mesh_destroy};
}

std::vector<Landmark> landmarks_of(const muslin_mesh* mesh) {
  uint32_t count = 0;
  check(muslin_mesh_get_landmark_count(mesh, &count));
  std::vector<Landmark> landmarks(count);
  for (uint32_t index = 0; index < count; ++index) {
    const char* name = nullptr;
    check(muslin_mesh_get_landmark(mesh, index, &name, &landmarks[index].vertex));
    landmarks[index].name = name;
  }
  return landmarks;
}

ClothSource generate(const JsonField& cloth) {
  refuse_keys(cloth, {"prim", "unit", "up", "weld", "pattern_unit"},
              "applies to mesh files, not to a generated mesh");
  const JsonField field = cloth.at("mesh");
  const bool is_sheet = field.at("generator").choice({"tshirt", "sheet"}) == "sheet";
  const GeneratedMesh mesh = is_sheet ? generate_sheet(field) : generate_tshirt(field);
  muslin_cloth_def def = defaults(muslin_cloth_def_init);
  check(muslin_mesh_fill_cloth_def(mesh.get(), &def));
  return {mesh_of(def),
          1,
          {},
          field.place(),
          {def.stitches, def.stitches + size_t{2} * def.stitch_count},
          landmarks_of(mesh.get())};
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

/// Warns of unused vertices and separate pieces. They need no repair, but may surprise the user.
void warn_of_loose_parts(const JsonField& cloth, const MeshFile& file, Warnings& warnings) {
  const std::string name = cloth.at("mesh").file_path().string();
  if (const FaultCount unused = find_unused_vertices(file); unused.count > 0) {
    warnings.push_back(concat(name, ": left ", unused.count,
                              unused.count == 1 ? " unused vertex" : " unused vertices",
                              " in place (first is vertex ", unused.first_origin, ", counted from 0)"));
  }
  if (const uint32_t pieces = find_pieces(file.mesh).count; pieces > 1 && !cloth.find("stitches")) {
    warnings.push_back(
        concat(name, ": has ", pieces, R"( pieces, which will move apart unless "stitches" join them)"));
  }
}

ClothSource load(const JsonField& cloth, Warnings& warnings) {
  const JsonField field = cloth.at("mesh");
  MeshFile file = read_mesh_file(cloth, "mesh", warnings);
  warn_of_loose_parts(cloth, file, warnings);
  Mesh mesh = to_scene_axes(file.mesh, file.frame);
  const std::optional<double> scale = pattern_unit(cloth, mesh, file.frame.unit);
  std::vector<Landmark> landmarks = find_shirt_landmarks(mesh, field.place());
  return {std::move(mesh),
          scale,
          std::move(file.groups),
          concat(field.place(), ": ", field.file_path().string()),
          {},
          std::move(landmarks),
          std::move(file.welded_to)};
}

}  // namespace

ClothSource read_cloth_mesh(const JsonField& cloth, Warnings& warnings) {
  return cloth.at("mesh").is_object() ? generate(cloth) : load(cloth, warnings);
}

}  // namespace muslin::io
