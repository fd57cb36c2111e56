#include "tools/meshes/gltf.h"

#include <set>

#include "tools/meshes/gltf_model.h"

namespace muslin::tools {
namespace {

constexpr size_t kMostNamesListed = 20;
constexpr size_t kLongestGroupName = 1024;

/// The images of the axes and of the origin.
struct Placement {
  Basis axes{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  Vector3 origin = Vector3::Zero();

  [[nodiscard]] Vector3 apply(const Vector3& p) const { return origin + axes.to_world(p); }
  [[nodiscard]] Placement of_child(const Placement& own) const {
    return {{axes.to_world(own.axes.u), axes.to_world(own.axes.v), axes.to_world(own.axes.w)},
            apply(own.origin)};
  }
};

Placement own_placement(const GltfModel& model, int index) {
  const tinygltf::Node& node = model.nodes[index];
  const auto has = [&](const std::vector<double>& values, size_t count, std::string_view key) {
    if (!values.empty() && values.size() != count) {
      model.fail("nodes[", index, "].", key, ": expected ", count, " numbers, found ", values.size());
    }
    return !values.empty();
  };
  if (const double* m = node.matrix.data(); has(node.matrix, 16, "matrix")) {
    return {{load_vector(m), load_vector(m + 4), load_vector(m + 8)}, load_vector(m + 12)};
  }
  const Vector3 scale = has(node.scale, 3, "scale") ? load_vector(node.scale.data()) : Vector3{1, 1, 1};
  std::optional<Quaternion> turn = Quaternion::Identity();
  if (const std::vector<double>& q = node.rotation; has(q, 4, "rotation")) {
    turn = unit_quaternion(std::array{q[3], q[0], q[1], q[2]}.data());
  }
  if (!turn) model.fail("nodes[", index, "].rotation: must not be zero");
  return {
      {rotate(*turn, {scale.x(), 0, 0}), rotate(*turn, {0, scale.y(), 0}), rotate(*turn, {0, 0, scale.z()})},
      has(node.translation, 3, "translation") ? load_vector(node.translation.data()) : Vector3::Zero()};
}

/// A mesh in its place.
struct Instance {
  std::string_view node_name;
  const tinygltf::Mesh* mesh;
  Placement placement;
  bool is_wanted;
  bool is_posed;  ///< By a skin or by morph targets.
};

/// Those of the default scene, or else of the first, or else every node without a parent.
std::vector<int> root_nodes(const GltfModel& model) {
  if (!model.scenes.empty()) return model.at(model.scenes, std::max(model.defaultScene, 0), "scenes").nodes;
  std::set<int> children;
  for (const tinygltf::Node& node : model.nodes) children.insert(node.children.begin(), node.children.end());
  std::vector<int> roots;
  for (int node = 0; node < std::ssize(model.nodes); ++node) {
    if (!children.contains(node)) roots.push_back(node);
  }
  return roots;
}

std::vector<Instance> find_instances(const GltfModel& model, const std::string& wanted) {
  struct Visit {
    int node;
    Placement parent;
    bool is_wanted;
  };
  std::vector<Visit> pending;
  const auto push = [&](const std::vector<int>& nodes, const Placement& parent, bool is_wanted) {
    for (const int node : nodes) pending.push_back({node, parent, is_wanted});
    std::reverse(pending.end() - std::ssize(nodes), pending.end());
  };
  std::vector<Instance> instances;
  std::vector<bool> visited(model.nodes.size());
  for (push(root_nodes(model), {}, wanted.empty()); !pending.empty();) {
    const Visit visit = pending.back();
    pending.pop_back();
    const tinygltf::Node& node = model.at(model.nodes, visit.node, "nodes");
    if (visited[visit.node]) model.fail("nodes[", visit.node, "] has two parents, or lies under itself");
    visited[visit.node] = true;
    const Placement placement = visit.parent.of_child(own_placement(model, visit.node));
    const bool is_wanted = visit.is_wanted || node.name == wanted;
    push(node.children, placement, is_wanted);
    if (node.mesh < 0) continue;
    const tinygltf::Mesh& mesh = model.at(model.meshes, node.mesh, "meshes");
    const std::vector<double>& weights = node.weights.empty() ? mesh.weights : node.weights;
    const bool is_skinned = node.skin >= 0;  // glTF then ignores the node's place
    instances.push_back({node.name, &mesh, is_skinned ? Placement{} : placement,
                         is_wanted || mesh.name == wanted,
                         is_skinned || std::ranges::count(weights, 0.0) < std::ssize(weights)});
  }
  if (model.nodes.empty()) {
    for (const tinygltf::Mesh& mesh : model.meshes)
      instances.push_back({{}, &mesh, {}, wanted.empty() || mesh.name == wanted, false});
  }
  return instances;
}

std::string names_of(const std::vector<Instance>& instances) {
  std::string names;
  for (const Instance& instance : std::span(instances).first(std::min(instances.size(), kMostNamesListed))) {
    names += (names.empty() ? "" : ", ") +
             quote(instance.node_name.empty() ? instance.mesh->name : instance.node_name);
  }
  return instances.size() > kMostNamesListed
             ? concat(names, " and ", instances.size() - kMostNamesListed, " more")
             : names;
}

/// An accessor's index, or -1.
int attribute_of(const tinygltf::Primitive& primitive, const std::string& name) {
  const auto found = primitive.attributes.find(name);
  return found == primitive.attributes.end() ? -1 : found->second;
}

/// None for points and lines.
size_t count_triangles(const GltfModel& model, const tinygltf::Primitive& primitive) {
  const int positions = attribute_of(primitive, "POSITION");
  if (positions < 0 || primitive.mode < TINYGLTF_MODE_TRIANGLES) return 0;
  if (primitive.mode > TINYGLTF_MODE_TRIANGLE_FAN)
    model.fail(primitive.mode, " is not a mode of a primitive");
  const size_t count = model.count_in(primitive.indices >= 0 ? primitive.indices : positions);
  if (primitive.mode != TINYGLTF_MODE_TRIANGLES) return std::max<size_t>(count, 2) - 2;
  if (count % 3 != 0) model.fail("a list of triangles has ", count, " corners, which is no multiple of 3");
  return count / 3;
}

/// Instances and shared accessors make a mesh far larger than its file, so it is counted before it is built.
/// Returns how many primitives have no triangles.
size_t check_gltf_size(const GltfModel& model, const std::vector<Instance>& instances,
                       const std::string& file, const MeshLimits& limits) {
  size_t vertices = 0;
  size_t triangles = 0;
  size_t uv = 0;
  size_t skipped = 0;
  for (const Instance& instance : instances) {
    std::set<int> positions;
    std::set<int> textures;
    for (const tinygltf::Primitive& primitive : instance.mesh->primitives) {
      const size_t count = count_triangles(model, primitive);
      if (count == 0) {
        if (++skipped > limits.triangles) model.fail("has over ", limits.triangles, " primitives");
        continue;
      }
      const int position = attribute_of(primitive, "POSITION");
      const int texture = attribute_of(primitive, "TEXCOORD_0");
      if (positions.insert(position).second)
        limits.check_vertices(file, vertices += model.count_in(position));
      limits.check_triangles(file, triangles += count);
      if (texture >= 0 && textures.insert(texture).second)
        limits.check_texture_coordinates(file, uv += model.count_in(texture));
    }
  }
  if (triangles == 0) model.fail("has no triangles in its scene");
  return skipped;
}

class InstanceReader {
 public:
  InstanceReader(const GltfModel& model, const Instance& instance, Polygons& polygons)
      : model_(model), instance_(instance), polygons_(polygons) {}

  void add(const tinygltf::Primitive& primitive) {
    const size_t count = count_triangles(model_, primitive);
    if (count == 0) return;
    const int position = attribute_of(primitive, "POSITION");
    const int texture = attribute_of(primitive, "TEXCOORD_0");
    const size_t vertex_count = model_.count_in(position);
    const bool has_uv = texture >= 0 && model_.count_in(texture) == vertex_count;
    const int64_t first_vertex = add_positions(position);
    const int64_t first_uv = has_uv ? add_uv(texture) : 0;
    const std::vector<double> indices =
        primitive.indices >= 0 ? model_.numbers(primitive.indices, 1) : std::vector<double>();
    const uint32_t grouping = grouping_of(primitive);
    for (size_t t = 0; t < count; ++t) {
      for (const size_t corner : corners_of(primitive.mode, t)) {
        const double index = indices.empty() ? static_cast<double>(corner) : indices[corner];
        if (!(index >= 0 && index < static_cast<double>(vertex_count))) {
          model_.fail("accessors[", primitive.indices, "]: there is no vertex ", index,
                      "; the primitive has ", vertex_count, ", counted from 0");
        }
        const auto vertex = static_cast<int64_t>(index);
        polygons_.corners.push_back({first_vertex + vertex, has_uv ? first_uv + vertex : -1});
      }
      polygons_.faces.push_back({3, grouping, polygons_.faces.size()});
    }
  }

 private:
  static std::array<size_t, 3> corners_of(int mode, size_t t) {
    if (mode == TINYGLTF_MODE_TRIANGLE_STRIP) return {t, t + 1 + t % 2, t + 2 - t % 2};
    if (mode == TINYGLTF_MODE_TRIANGLE_FAN) return {0, t + 1, t + 2};
    return {3 * t, 3 * t + 1, 3 * t + 2};
  }

  /// These return where the accessor's values start. Primitives that share one share its vertices.
  int64_t add_positions(int accessor) {
    const auto [entry, is_new] = first_vertex_.try_emplace(accessor, std::ssize(polygons_.positions));
    const std::vector<double> xyz = is_new ? model_.numbers(accessor, 3) : std::vector<double>();
    for (size_t i = 0; i < xyz.size(); i += 3)
      polygons_.positions.push_back(instance_.placement.apply(load_vector(&xyz[i])));
    return entry->second;
  }

  int64_t add_uv(int accessor) {
    const auto [entry, is_new] = first_uv_.try_emplace(accessor, std::ssize(polygons_.uv));
    const std::vector<double> uv = is_new ? model_.numbers(accessor, 2) : std::vector<double>();
    for (size_t i = 0; i < uv.size(); i += 2)
      polygons_.uv.push_back({uv[i], 1 - uv[i + 1], 0});  // glTF's v runs down
    return entry->second;
  }

  uint32_t grouping_of(const tinygltf::Primitive& primitive) {
    std::vector<std::string_view> names{instance_.node_name, instance_.mesh->name};
    if (primitive.material >= 0 && primitive.material < std::ssize(model_.materials)) {
      names.emplace_back(model_.materials[primitive.material].name);
    }
    std::vector<uint32_t> groups;
    for (const std::string_view name : names) {
      if (!name.empty())
        groups.push_back(polygons_.groupings.number_of(std::string(name.substr(0, kLongestGroupName))));
    }
    return polygons_.groupings.add(std::move(groups));
  }

  const GltfModel& model_;
  const Instance& instance_;
  Polygons& polygons_;
  std::map<int, int64_t> first_vertex_, first_uv_;
};

}  // namespace

Polygons parse_gltf(std::string_view content, const std::string& file,
                    const std::optional<std::filesystem::path>& folder, const std::string& wanted,
                    const MeshLimits& limits, Warnings& warnings) {
  const GltfModel model(content, file, folder, limits);
  std::vector<Instance> instances = find_instances(model, wanted);
  const std::string names = names_of(instances);
  if (std::erase_if(instances, [](const Instance& instance) { return !instance.is_wanted; }) > 0 &&
      instances.empty()) {
    model.fail("has no node or mesh named ", quote(wanted), "; it has ", names);
  }
  const size_t skipped = check_gltf_size(model, instances, file, limits);

  Polygons polygons;
  polygons.origin_words = "is triangle";
  for (const Instance& instance : instances) {
    InstanceReader reader(model, instance, polygons);
    for (const tinygltf::Primitive& primitive : instance.mesh->primitives) reader.add(primitive);
  }
  if (wanted.empty() && instances.size() > 1) {
    warnings.push_back(concat(file, ": took its ", instances.size(),
                              " meshes as one; \"prim\" or --prim chooses among ", names));
  }
  if (skipped > 0)
    warnings.push_back(concat(file, ": skipped ", count_of(skipped, "primitive"), " without triangles"));
  if (std::ranges::any_of(instances, &Instance::is_posed)) {
    warnings.push_back(
        concat(file, ": ignored its skins and morph targets, so the mesh is in its rest pose"));
  }
  return polygons;
}

}  // namespace muslin::tools
