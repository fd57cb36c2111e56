#include "src/io/run/contents.h"

#include <array>
#include <nlohmann/json.hpp>

#include "src/io/formats/json_file.h"
#include "src/io/formats/npy.h"

namespace muslin::io {
namespace {

using Json = nlohmann::ordered_json;
using Path = std::filesystem::path;

constexpr uint32_t kFormat = 1;
constexpr uint32_t kMaxCount = std::numeric_limits<int32_t>::max();
/// By muslin_shape_type.
constexpr std::array<std::string_view, 6> kShapeTypes{"sphere", "capsule",  "box",
                                                      "plane",  "cylinder", "mesh"};

/// Calls `visit(key, values)` for each field that the shape's type uses.
template <class Def, class Visit>
void for_each_field(Def& def, const Visit& visit) {
  const bool has_axis = def.type == MUSLIN_SHAPE_CAPSULE || def.type == MUSLIN_SHAPE_CYLINDER;
  if (has_axis) {
    visit("a", def.a);
    visit("b", def.b);
  } else if (def.type != MUSLIN_SHAPE_MESH) {
    visit("center", def.center);
  }
  if (has_axis || def.type == MUSLIN_SHAPE_SPHERE) visit("radius", def.radius);
  if (def.type == MUSLIN_SHAPE_PLANE) visit("normal", def.normal);
  if (def.type == MUSLIN_SHAPE_BOX) {
    visit("size", def.size);
    visit("orientation", def.orientation);
  }
}

/// Meshes, one after another.
struct MeshStack {
  std::vector<float> positions;
  std::vector<int32_t> triangles;

  void append_indices(std::vector<int32_t>& list, const std::vector<uint32_t>& of_next_mesh) const {
    for (const uint32_t vertex : of_next_mesh)
      list.push_back(static_cast<int32_t>(positions.size() / 3 + vertex));
  }

  void append(const MeshArrays& mesh, Json& description) {
    description["vertex_count"] = mesh.vertex_count();
    description["triangle_count"] = mesh.triangle_count();
    append_indices(triangles, mesh.triangles);
    positions.insert(positions.end(), mesh.positions.begin(), mesh.positions.end());
  }
};

Json write_cloths(const Path& folder, const std::vector<Cloth>& cloths) {
  Json list = Json::array();
  MeshStack stack;
  std::vector<float> pattern;
  std::vector<int32_t> stitches;
  for (const Cloth& cloth : cloths) {
    Json json;
    json["name"] = cloth.name;
    stack.append_indices(stitches, cloth.stitches);
    stack.append(cloth.mesh, json);
    pattern.insert(pattern.end(), cloth.mesh.pattern.begin(), cloth.mesh.pattern.end());
    pattern.resize(2 * stack.triangles.size());
    json["stitch_count"] = cloth.stitches.size() / 2;
    json["rest_shape"] = cloth.mesh.pattern.empty() ? "mesh" : "pattern";
    json["landmarks"] = Json::array();
    for (const auto& [name, vertex] : cloth.landmarks)
      json["landmarks"].push_back({{"name", name}, {"vertex", vertex}});
    list.push_back(std::move(json));
  }
  write_npy(folder / "rest_positions.npy", {3}, stack.positions);
  write_npy(folder / "triangles.npy", {3}, stack.triangles);
  write_npy(folder / "pattern.npy", {3, 2}, pattern);
  write_npy(folder / "stitches.npy", {2}, stitches);
  return list;
}

Json write_bodies(const Path& folder, const std::vector<Body>& bodies) {
  Json list = Json::array();
  MeshStack stack;
  for (const Body& body : bodies) {
    Json shapes = Json::array();
    for (const Shape& shape : body.shapes) {
      Json json{{"name", shape.name}, {"entry", shape.group}};
      json.update(describe_geometry(shape.def, "center"));
      if (shape.mesh) stack.append(*shape.mesh, json);
      shapes.push_back(std::move(json));
    }
    list.push_back({{"name", body.name}, {"shapes", std::move(shapes)}});
  }
  write_npy(folder / "shape_vertices.npy", {3}, stack.positions);
  write_npy(folder / "shape_triangles.npy", {3}, stack.triangles);
  return list;
}

/// Takes rows of vertex indices from a file in turn.
class IndexRows {
 public:
  IndexRows(const Path& path, const std::vector<size_t>& row_shape) : path_(path), file_(path, row_shape) {}

  /// Counted from `first_vertex`.
  std::vector<uint32_t> take(size_t rows, size_t first_vertex, size_t vertex_count) {
    std::vector<uint32_t> indices;
    for (const int32_t index : file_.read(taken_, rows)) {
      const size_t own = static_cast<size_t>(index) - first_vertex;
      if (own >= vertex_count)
        throw InputError(path_.string(), ": vertex ", index, " is not one of its mesh");
      indices.push_back(static_cast<uint32_t>(own));
    }
    taken_ += rows;
    return indices;
  }

  [[nodiscard]] size_t taken() const { return taken_; }

 private:
  Path path_;
  NpyReader<int32_t> file_;
  size_t taken_ = 0;
};

/// Undoes a MeshStack.
struct MeshSource {
  MeshSource(const Path& of_positions, const Path& of_triangles)
      : positions(of_positions, {3}), triangles(of_triangles, {3}) {}

  MeshArrays take(const JsonField& description) {
    const uint32_t vertex_count = description.at("vertex_count").whole_number(3, kMaxCount);
    const uint32_t triangle_count = description.at("triangle_count").whole_number(1, kMaxCount);
    MeshArrays mesh;
    mesh.place = description.place();
    mesh.positions = positions.read(vertices_taken, vertex_count);
    mesh.triangles = triangles.take(triangle_count, vertices_taken, vertex_count);
    vertices_taken += vertex_count;
    return mesh;
  }

  NpyReader<float> positions;
  IndexRows triangles;
  size_t vertices_taken = 0;
};

void read_cloths(const Path& folder, const JsonField& list, Scene& contents) {
  MeshSource meshes(folder / "rest_positions.npy", folder / "triangles.npy");
  const NpyReader<float> pattern(folder / "pattern.npy", {3, 2});
  IndexRows stitches(folder / "stitches.npy", {2});
  for (const JsonField& field : list.elements()) {
    Cloth& cloth = contents.cloths.emplace_back();
    cloth.name = field.at("name").text();
    const size_t first_vertex = meshes.vertices_taken, first_triangle = meshes.triangles.taken();
    cloth.mesh = meshes.take(field);
    if (field.at("rest_shape").choice({"mesh", "pattern"}) == "pattern")
      cloth.mesh.pattern = pattern.read(first_triangle, cloth.mesh.triangle_count());
    cloth.stitches = stitches.take(field.at("stitch_count").whole_number(0, kMaxCount), first_vertex,
                                   cloth.mesh.vertex_count());
    for (const JsonField& landmark : field.at("landmarks").elements()) {
      cloth.landmarks.push_back(
          {landmark.at("name").text(), landmark.at("vertex").whole_number(0, cloth.mesh.vertex_count() - 1)});
    }
  }
  if (contents.cloths.empty()) list.fail("a run has at least one cloth");
}

Shape read_shape(const JsonField& field, MeshSource& meshes) {
  Shape shape;
  shape.name = field.at("name").text();
  shape.group = field.at("entry").whole_number(0, kMaxCount);
  const std::string type = field.at("type").choice({kShapeTypes.begin(), kShapeTypes.end()});
  shape.def.type = static_cast<muslin_shape_type>(std::ranges::find(kShapeTypes, type) - kShapeTypes.begin());
  for_each_field(shape.def, [&](const char* key, auto& values) {
    if constexpr (std::is_array_v<std::remove_reference_t<decltype(values)>>) {
      field.at(key).numbers(values);
    } else {
      values = field.at(key).positive_number();
    }
  });
  if (shape.def.type == MUSLIN_SHAPE_MESH) shape.set_mesh(meshes.take(field));
  return shape;
}

}  // namespace

Json describe_geometry(const muslin_shape_def& def, const char* plane_key) {
  Json json{{"type", kShapeTypes.at(def.type)}};
  for_each_field(def, [&](const std::string& key, const auto& values) {
    json[def.type == MUSLIN_SHAPE_PLANE && key == "center" ? plane_key : key] = values;
  });
  return json;
}

void write_contents(const Path& folder, const Scene& scene) {
  Json json;
  json["format"] = kFormat;
  json["cloths"] = write_cloths(folder, scene.cloths);
  json["bodies"] = write_bodies(folder, scene.bodies);
  json["grippers"] = Json::array();
  for (const Gripper& gripper : scene.grippers) json["grippers"].push_back(gripper.name);
  write_npy(folder / "pinned.npy", {}, std::vector<int32_t>(scene.pinned.begin(), scene.pinned.end()));
  json["pinned_count"] = scene.pinned.size();
  replace_file(folder / kContentsName, json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
}

Scene read_contents(const Path& folder) {
  std::error_code ignored;
  if (!std::filesystem::is_directory(folder, ignored))
    throw InputError(folder.string(), ": is not a folder; give the one that muslin run --out wrote");
  if (!std::filesystem::exists(folder / kContentsName, ignored))
    throw InputError(folder.string(), ": has no ", kContentsName,
                     "; give a folder that muslin run --out wrote");
  const JsonField root = JsonField::read_file(folder / kContentsName);
  if (const JsonField format = root.at("format"); format.number() != kFormat)
    format.fail("this version of Muslin reads format ", kFormat, ", not ", format.number());

  Scene contents;
  read_cloths(folder, root.at("cloths"), contents);
  MeshSource meshes(folder / "shape_vertices.npy", folder / "shape_triangles.npy");
  for (const JsonField& field : root.at("bodies").elements()) {
    Body& body = contents.bodies.emplace_back();
    body.name = field.at("name").text();
    for (const JsonField& shape : field.at("shapes").elements())
      body.shapes.push_back(read_shape(shape, meshes));
  }
  for (const JsonField& name : root.at("grippers").elements())
    contents.grippers.emplace_back().name = name.text();
  contents.pinned = IndexRows(folder / "pinned.npy", {})
                        .take(root.at("pinned_count").whole_number(0, kMaxCount), 0, contents.vertex_count());
  return contents;
}

}  // namespace muslin::io
