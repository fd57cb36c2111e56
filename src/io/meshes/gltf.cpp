#include <functional>
#include <set>

#include "src/io/meshes/gltf_document.h"
#include "src/io/meshes/parsers.h"

namespace muslin::io {
namespace {

constexpr size_t kMaxNamesListed = 20;
constexpr size_t kMaxGroupNameBytes = 1024;
/// A primitive's mode. Lower ones are points and lines.
constexpr size_t kTriangleList = 4, kTriangleStrip = 5, kTriangleFan = 6;

using Placement = Eigen::Affine3d;

Placement own_placement(const JsonField& node) {
  if (const auto matrix = node.find("matrix")) {
    Eigen::Matrix4d values;  // by columns, as in glTF
    matrix->numbers({values.data(), 16});
    return Placement(values);
  }
  std::array<double, 3> scale{1, 1, 1}, translation{};
  std::array<double, 4> q{0, 0, 0, 1};
  node.read("scale", scale);
  node.read("translation", translation);
  node.read("rotation", q);
  const std::optional<Quaternion> rotation = unit_quaternion(std::array{q[3], q[0], q[1], q[2]}.data());
  if (!rotation) node.at("rotation").fail("must not be zero");
  return Eigen::Translation3d(load_vector(translation.data())) * *rotation *
         load_vector(scale.data()).asDiagonal();
}

std::string name_of(const JsonField& object) {
  return object.text_or_empty("name").substr(0, kMaxGroupNameBytes);
}

/// A mesh in its place.
struct Instance {
  std::string node_name, mesh_name;
  size_t mesh;
  Placement placement;
  bool is_wanted;
  bool is_posed;  ///< By a skin or by morph targets.
};

/// The roots of the default scene, or else of the first scene, or else every node without a parent.
std::vector<size_t> root_nodes(GltfDocument& document) {
  std::vector<size_t> roots;
  if (!document.list("scenes").empty()) {
    const JsonField& scene = document.item("scenes", gltf_integer(document.root(), "scene").value_or(0));
    for (const JsonField& node : scene.elements_of("nodes")) roots.push_back(gltf_integer(node));
    return roots;
  }
  std::set<size_t> children;
  for (const JsonField& node : document.list("nodes")) {
    for (const JsonField& child : node.elements_of("children")) children.insert(gltf_integer(child));
  }
  for (size_t node = 0; node < document.list("nodes").size(); ++node) {
    if (!children.contains(node)) roots.push_back(node);
  }
  return roots;
}

std::vector<Instance> find_instances(GltfDocument& document, const std::string& wanted) {
  struct Visit {
    size_t node;
    Placement parent;
    bool is_wanted;
  };
  std::vector<Visit> pending;
  for (const size_t node : root_nodes(document))
    pending.push_back({node, Placement::Identity(), wanted.empty()});
  std::ranges::reverse(pending);
  std::vector<Instance> instances;
  std::set<size_t> visited;
  while (!pending.empty()) {
    const Visit visit = pending.back();
    pending.pop_back();
    const JsonField& node = document.item("nodes", visit.node);
    if (!visited.insert(visit.node).second) node.fail("has two parents, or lies under itself");
    const Placement placement = visit.parent * own_placement(node);
    const bool is_wanted = visit.is_wanted || name_of(node) == wanted;
    const ptrdiff_t siblings = std::ssize(pending);
    for (const JsonField& child : node.elements_of("children"))
      pending.push_back({gltf_integer(child), placement, is_wanted});
    std::reverse(pending.begin() + siblings, pending.end());

    const std::optional<size_t> index = gltf_integer(node, "mesh");
    if (!index) continue;
    const JsonField& mesh = document.item("meshes", *index);
    const bool is_skinned = node.find("skin").has_value();  // glTF then ignores the node's place
    const bool is_morphed = std::ranges::any_of((node.find("weights") ? node : mesh).elements_of("weights"),
                                                [](const JsonField& weight) { return weight.number() != 0; });
    instances.push_back({name_of(node), name_of(mesh), *index, is_skinned ? Placement::Identity() : placement,
                         is_wanted || name_of(mesh) == wanted, is_skinned || is_morphed});
  }
  for (size_t mesh = 0; document.list("nodes").empty() && mesh < document.list("meshes").size(); ++mesh) {
    const std::string name = name_of(document.item("meshes", mesh));
    instances.push_back({"", name, mesh, Placement::Identity(), wanted.empty() || name == wanted, false});
  }
  return instances;
}

std::string names_of(const std::vector<Instance>& instances) {
  std::string names;
  for (const Instance& instance : std::span(instances).first(std::min(instances.size(), kMaxNamesListed)))
    names += (names.empty() ? "" : ", ") +
             quote(instance.node_name.empty() ? instance.mesh_name : instance.node_name);
  if (instances.size() > kMaxNamesListed)
    names += concat(" and ", instances.size() - kMaxNamesListed, " more");
  return names;
}

/// A primitive that has triangles. Its attributes are accessors.
struct Primitive {
  size_t mode, triangle_count, positions;
  std::optional<size_t> uv, indices;
  std::string material;

  [[nodiscard]] std::array<size_t, 3> corners_of(size_t t) const {
    if (mode == kTriangleStrip) return {t, t + 1 + t % 2, t + 2 - t % 2};
    if (mode == kTriangleFan) return {0, t + 1, t + 2};
    return {3 * t, 3 * t + 1, 3 * t + 2};
  }
};

/// Nothing for points and lines.
std::optional<Primitive> read_primitive(GltfDocument& document, const JsonField& field) {
  const std::optional<size_t> positions = gltf_integer(field.at("attributes"), "POSITION");
  const size_t mode = field.find("mode") ? field.at("mode").whole_number(0, kTriangleFan) : kTriangleList;
  if (!positions || mode < kTriangleList) return std::nullopt;
  const std::optional<size_t> indices = gltf_integer(field, "indices");
  const size_t corners = document.element_count(indices.value_or(*positions));
  if (mode == kTriangleList && corners % 3 != 0)
    field.fail("has ", corners, " corners, which is no multiple of 3");
  if (corners < 3) return std::nullopt;

  Primitive primitive{mode, mode == kTriangleList ? corners / 3 : corners - 2, *positions, {}, indices, {}};
  const std::optional<size_t> uv = gltf_integer(field.at("attributes"), "TEXCOORD_0");
  if (uv && document.element_count(*uv) == document.element_count(*positions)) primitive.uv = uv;
  if (const auto material = gltf_integer(field, "material");
      material && *material < document.list("materials").size())
    primitive.material = name_of(document.item("materials", *material));
  return primitive;
}

/// The primitives of a mesh, and what each instance of it adds to the result.
struct GltfMesh {
  std::vector<Primitive> primitives;
  std::map<size_t, size_t> first_vertex,
      first_uv;  ///< By accessor. Primitives that share one share its values.
  size_t vertex_count = 0, uv_count = 0, triangle_count = 0, skipped = 0;

  GltfMesh(GltfDocument& document, size_t index) {
    for (const JsonField& field : document.item("meshes", index).elements_of("primitives")) {
      const std::optional<Primitive> primitive = read_primitive(document, field);
      if (!primitive) {
        ++skipped;
        continue;
      }
      const size_t count = document.element_count(primitive->positions);
      if (first_vertex.try_emplace(primitive->positions, vertex_count).second) vertex_count += count;
      if (primitive->uv && first_uv.try_emplace(*primitive->uv, uv_count).second) uv_count += count;
      triangle_count += primitives.emplace_back(*primitive).triangle_count;
    }
  }
};

void add_vertices(GltfDocument& document, const Instance& instance, const GltfMesh& mesh,
                  Polygons& polygons) {
  const size_t vertex_base = polygons.positions.size(), uv_base = polygons.uv.size();
  polygons.positions.resize(vertex_base + mesh.vertex_count);
  polygons.uv.resize(uv_base + mesh.uv_count);
  for (const auto& [accessor, first] : mesh.first_vertex) {
    const std::vector<double> xyz = document.numbers(accessor, 3);
    for (size_t i = 0; 3 * i < xyz.size(); ++i)
      polygons.positions[vertex_base + first + i] = instance.placement * load_vector(&xyz[3 * i]);
  }
  for (const auto& [accessor, first] : mesh.first_uv) {
    const std::vector<double> uv = document.numbers(accessor, 2);
    for (size_t i = 0; 2 * i < uv.size(); ++i)
      polygons.uv[uv_base + first + i] = {uv[2 * i], 1 - uv[2 * i + 1], 0};  // glTF's v runs down
  }
}

void add_instance(GltfDocument& document, const Instance& instance, const GltfMesh& mesh,
                  Polygons& polygons) {
  const size_t vertex_base = polygons.positions.size(), uv_base = polygons.uv.size();
  add_vertices(document, instance, mesh, polygons);
  for (const Primitive& primitive : mesh.primitives) {
    std::vector<uint32_t> groups;
    for (const std::string& name : {instance.node_name, instance.mesh_name, primitive.material}) {
      if (!name.empty()) groups.push_back(polygons.groupings.number_of(name));
    }
    const uint32_t grouping = polygons.groupings.add(std::move(groups));
    const size_t vertex_count = document.element_count(primitive.positions);
    const auto first_vertex = static_cast<int64_t>(vertex_base + mesh.first_vertex.at(primitive.positions));
    const auto first_uv = static_cast<int64_t>(primitive.uv ? uv_base + mesh.first_uv.at(*primitive.uv) : 0);
    const std::vector<double> indices =
        primitive.indices ? document.numbers(*primitive.indices, 1) : std::vector<double>();
    for (size_t t = 0; t < primitive.triangle_count; ++t) {
      for (const size_t corner : primitive.corners_of(t)) {
        const double index = indices.empty() ? static_cast<double>(corner) : indices[corner];
        if (!(index >= 0 && index < static_cast<double>(vertex_count))) {
          document.item("accessors", primitive.indices.value_or(0))
              .fail("there is no vertex ", index, "; the primitive has ", vertex_count, ", counted from 0");
        }
        const auto vertex = static_cast<int64_t>(index);
        polygons.corners.push_back({first_vertex + vertex, primitive.uv ? first_uv + vertex : -1});
      }
      polygons.faces.push_back({3, grouping, polygons.faces.size()});
    }
  }
}

}  // namespace

Polygons parse_gltf(std::string_view bytes, const std::string& file,
                    const std::optional<std::filesystem::path>& folder, const std::string& wanted,
                    const MeshLimits& limits, Warnings& warnings) {
  GltfDocument document(bytes, file, folder, limits);
  std::vector<Instance> instances = find_instances(document, wanted);
  const std::string names = names_of(instances);
  if (std::erase_if(instances, std::not_fn(&Instance::is_wanted)) > 0 && instances.empty())
    throw InputError(file, ": has no node or mesh named ", quote(wanted), "; it has ", names);

  // Instances make a mesh far larger than its file, so it is counted before it is built.
  std::map<size_t, GltfMesh> meshes;
  size_t vertices = 0, triangles = 0, uv = 0, skipped = 0;
  for (const Instance& instance : instances) {
    const GltfMesh& mesh = meshes.try_emplace(instance.mesh, document, instance.mesh).first->second;
    limits.check_vertices(file, vertices += mesh.vertex_count);
    limits.check_triangles(file, triangles += mesh.triangle_count);
    limits.check_texture_coordinates(file, uv += mesh.uv_count);
    skipped += mesh.skipped;
  }
  if (triangles == 0) throw InputError(file, ": has no triangles in its scene");

  Polygons polygons;
  polygons.origin_words = "is triangle";
  polygons.frame.up = MUSLIN_UP_Y;
  polygons.prim = wanted;
  for (const Instance& instance : instances)
    add_instance(document, instance, meshes.at(instance.mesh), polygons);
  if (wanted.empty() && instances.size() > 1) {
    warnings.push_back(concat(file, ": took its ", instances.size(),
                              " meshes as one; \"prim\" or --prim chooses among ", names));
  }
  if (skipped > 0)
    warnings.push_back(concat(file, ": skipped ", count_of(skipped, "primitive"), " without triangles"));
  if (std::ranges::any_of(instances, &Instance::is_posed))
    warnings.push_back(file + ": ignored its skins and morph targets, so the mesh is in its rest pose");
  return polygons;
}

}  // namespace muslin::io
