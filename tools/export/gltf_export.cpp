// glTF cannot animate vertices, so each frame is a morph target. Nor can it change a mesh's triangles: each
// segment with the same ones is a node of its own, which is scaled to nothing before and after.
#include <tiny_gltf.h>

#include <numbers>

#include "src/support/output_file.h"
#include "tools/export/destination.h"
#include "tools/export/exporters.h"
#include "tools/render/colours.h"

namespace muslin::tools {
namespace {

constexpr size_t kMaxBufferBytes = size_t{1} << 30;

template <class Item>
int add_to(std::vector<Item>& list, Item item) {
  list.push_back(std::move(item));
  return static_cast<int>(list.size()) - 1;
}

/// The frames of a cloth that share one mesh.
struct Segment {
  int node = 0;
  size_t first_frame = 0;
  std::vector<Triangle> triangles;
  std::vector<float> pattern, positions, normals;  ///< Of the first frame.
};

/// glTF has one pattern coordinate for a vertex, so seams get a second row of vertices.
Segment split_at_seams(const Skin& skin) {
  FlatPattern flat = cut_along_seams(skin.mesh);
  std::vector<Vector3> positions, normals;
  for (const uint32_t vertex : flat.origins) {
    positions.push_back(skin.mesh.positions[vertex]);
    normals.push_back(skin.normals[vertex]);
  }
  for (Vector3& uv : flat.mesh.positions) uv.y() = 1 - uv.y();
  if (skin.mesh.uv.empty()) flat.mesh.positions.clear();
  return {0,
          0,
          std::move(flat.mesh.triangles),
          to_floats(flat.mesh.positions, 2),
          to_floats(positions),
          to_floats(normals)};
}

class GltfBuilder {
 public:
  explicit GltfBuilder(std::span<const double> times) {
    for (const double time : times) times_.push_back(static_cast<float>(time - times[0]));
    model_.asset.version = "2.0";
    model_.asset.generator = concat("Muslin ", muslin_version());
    model_.buffers.emplace_back();
    model_.scenes.emplace_back().nodes = {0};
    model_.defaultScene = 0;
    tinygltf::Node& root = model_.nodes.emplace_back();
    root.name = "Run";
    root.rotation = {-std::numbers::sqrt2 / 2, 0, 0, std::numbers::sqrt2 / 2};  // from Z up to Y up
    animation_.name = "Run";
  }

  int add_material(const std::string& name, const Vector3& colour) {
    tinygltf::Material material;
    material.name = printable(name);
    material.doubleSided = true;
    material.pbrMetallicRoughness.baseColorFactor = {colour.x(), colour.y(), colour.z(), 1};
    material.pbrMetallicRoughness.metallicFactor = 0;
    return add_to(model_.materials, std::move(material));
  }

  /// With no mesh if there are no triangles.
  int add_node(const std::string& name, const Segment& shape, int material) {
    tinygltf::Node node;
    node.name = printable(name);
    if (!shape.triangles.empty()) {
      tinygltf::Mesh mesh;
      mesh.name = node.name;
      tinygltf::Primitive& part = mesh.primitives.emplace_back();
      part.mode = TINYGLTF_MODE_TRIANGLES;
      part.material = material;
      part.indices = add_array(std::as_bytes(std::span(shape.triangles)),
                               TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT, 1, TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER);
      part.attributes = add_vertices(shape.positions, shape.normals);
      if (!shape.pattern.empty())
        part.attributes["TEXCOORD_0"] = add_floats(shape.pattern, 2, TINYGLTF_TARGET_ARRAY_BUFFER);
      node.mesh = add_to(model_.meshes, std::move(mesh));
    }
    const int index = add_to(model_.nodes, std::move(node));
    model_.nodes[0].children.push_back(index);
    return index;
  }

  void add_target(const Segment& segment, Segment frame) {
    for (size_t i = 0; i < frame.positions.size(); ++i) {
      frame.positions[i] -= segment.positions[i];
      frame.normals[i] -= segment.normals[i];
    }
    model_.meshes[model_.nodes[segment.node].mesh].primitives[0].targets.push_back(
        add_vertices(frame.positions, frame.normals));
  }

  void end_segment(const Segment& segment, size_t end_frame) {
    if (const size_t targets = end_frame - segment.first_frame - 1; targets > 0) {
      require_room(sizeof(float) * targets * (targets + 1));
      std::vector<float> weights(targets * (targets + 1));
      for (size_t target = 0; target < targets; ++target) weights[(target + 1) * targets + target] = 1;
      animate(segment.node, "weights", std::span(times_).subspan(segment.first_frame, targets + 1), weights,
              1);
    }
    if (segment.first_frame == 0 && end_frame == times_.size()) return;
    // Some readers cannot decompose a matrix of scale 0, and blend between steps. So the node starts
    // out merely tiny, and each step has a key in the frame before it.
    if (segment.first_frame > 0) model_.nodes[segment.node].scale.assign(3, 1e-6);
    std::vector<float> times, scales;
    for (size_t frame = 0; frame < times_.size() && frame <= end_frame; ++frame) {
      if (frame > 0 && frame + 1 != segment.first_frame && frame != segment.first_frame &&
          frame + 1 < end_frame)
        continue;
      times.push_back(times_[frame]);
      scales.insert(scales.end(), 3, frame >= segment.first_frame && frame < end_frame ? 1 : 0);
    }
    animate(segment.node, "scale", times, scales, 3, "STEP");
  }

  void move_node(int node, std::span<const Pose> poses) {
    std::vector<Vector3> places;
    std::vector<float> rotations;
    for (const auto& [p, q] : poses) {
      places.push_back(p);
      for (const double value : {q.x(), q.y(), q.z(), q.w()}) rotations.push_back(static_cast<float>(value));
    }
    model_.nodes[node].translation = {places[0].x(), places[0].y(), places[0].z()};
    model_.nodes[node].rotation.assign(rotations.begin(), rotations.begin() + 4);
    if (poses.size() == 1) return;
    animate(node, "translation", times_, to_floats(places), 3);
    animate(node, "rotation", times_, rotations, 4);
  }

  std::string write(bool is_binary) && {
    if (!animation_.channels.empty()) model_.animations.push_back(std::move(animation_));
    std::ostringstream bytes;
    if (!tinygltf::TinyGLTF().WriteGltfSceneToStream(&model_, bytes, /*prettyPrint=*/false, is_binary) ||
        !bytes)
      throw std::bad_alloc();
    return std::move(bytes).str();
  }

 private:
  void require_room(size_t bytes) const {
    if (model_.buffers[0].data.size() + bytes > kMaxBufferBytes)
      throw InputError(
          "the glTF file would be over 1 GiB; export fewer frames with --fps, --from or --until");
  }

  int add_array(std::span<const std::byte> bytes, int component, size_t width, int target) {
    constexpr std::array kTypes{TINYGLTF_TYPE_SCALAR, TINYGLTF_TYPE_VEC2, TINYGLTF_TYPE_VEC3,
                                TINYGLTF_TYPE_VEC4};
    require_room(bytes.size());
    std::vector<unsigned char>& data = model_.buffers[0].data;
    tinygltf::BufferView view;
    view.buffer = 0;
    view.byteOffset = data.size();
    view.byteLength = bytes.size();
    view.target = target;
    const auto* first = reinterpret_cast<const unsigned char*>(bytes.data());
    data.insert(data.end(), first, first + bytes.size());
    tinygltf::Accessor accessor;
    accessor.bufferView = add_to(model_.bufferViews, std::move(view));
    accessor.componentType = component;
    accessor.type = kTypes.at(width - 1);
    accessor.count = bytes.size() / (4 * width);
    return add_to(model_.accessors, std::move(accessor));
  }

  int add_floats(std::span<const float> values, size_t width, int target = 0) {
    const int index = add_array(std::as_bytes(values), TINYGLTF_COMPONENT_TYPE_FLOAT, width, target);
    std::vector<double> low(width, kInfinity), high(width, -kInfinity);
    for (size_t i = 0; i < values.size(); ++i) {
      low[i % width] = std::min<double>(low[i % width], values[i]);
      high[i % width] = std::max<double>(high[i % width], values[i]);
    }
    model_.accessors[index].minValues = std::move(low);
    model_.accessors[index].maxValues = std::move(high);
    return index;
  }

  std::map<std::string, int> add_vertices(std::span<const float> positions, std::span<const float> normals) {
    return {{"POSITION", add_floats(positions, 3, TINYGLTF_TARGET_ARRAY_BUFFER)},
            {"NORMAL", add_floats(normals, 3, TINYGLTF_TARGET_ARRAY_BUFFER)}};
  }

  void animate(int node, const char* property, std::span<const float> times, std::span<const float> values,
               size_t width, const char* interpolation = "LINEAR") {
    tinygltf::AnimationSampler sampler;
    sampler.input = add_floats(times, 1);
    sampler.output = add_floats(values, width);
    sampler.interpolation = interpolation;
    tinygltf::AnimationChannel& channel = animation_.channels.emplace_back();
    channel.sampler = add_to(animation_.samplers, std::move(sampler));
    channel.target_node = node;
    channel.target_path = property;
  }

  std::vector<float> times_;  ///< From 0.
  tinygltf::Model model_;
  tinygltf::Animation animation_;
};

}  // namespace

void export_gltf(const Clip& clip, const std::filesystem::path& path) {
  const muslin_contents& contents = clip.stage.contents();
  GltfBuilder builder(clip.times);
  std::vector<Segment> segments(contents.cloth_count);
  for (size_t c = 0; c < segments.size(); ++c) builder.add_material(contents.cloths[c].name, cloth_colour(c));
  const std::vector<Skin> bodies = body_meshes(clip);
  std::vector<std::vector<Pose>> poses(bodies.size());

  for (size_t index = 0; index < clip.times.size(); ++index) {
    const FrameHandle frame = clip.recording.at(clip.times[index]);
    const std::vector<Skin> skins = clip.stage.cloths(*frame, clip.finish);
    for (size_t c = 0; c < skins.size(); ++c) {
      Segment next = split_at_seams(skins[c]);
      Segment& segment = segments[c];
      if (next.triangles == segment.triangles && next.pattern == segment.pattern) {
        builder.add_target(segment, std::move(next));
        continue;
      }
      if (index > 0) builder.end_segment(segment, index);
      segment = std::move(next);
      segment.first_frame = index;
      const std::string name = contents.cloths[c].name + (index > 0 ? concat(" from frame ", index) : "");
      segment.node = builder.add_node(name, segment, static_cast<int>(c));
    }
    for (size_t b = 0; b < bodies.size(); ++b) poses[b].push_back(from_library(frame->poses[b]));
    clip.progress(index + 1);
  }
  for (const Segment& segment : segments) builder.end_segment(segment, clip.times.size());
  const int material = bodies.empty() ? -1 : builder.add_material("bodies", kBodyColour);
  for (size_t b = 0; b < bodies.size(); ++b)
    builder.move_node(builder.add_node(contents.bodies[b].name, split_at_seams(bodies[b]), material),
                      poses[b]);
  replace_file(path, std::move(builder).write(extension_of(path) == ".glb"));
}

}  // namespace muslin::tools
