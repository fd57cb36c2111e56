// `muslin export`, read back by OpenUSD, TinyGLTF and tinyobjloader.
#include <tiny_gltf.h>
#include <tiny_obj_loader.h>

#include "src/support/process.h"
#include "tests/view/runs.h"

namespace muslin::tools {
namespace {

class Export : public Runs {
 protected:
  /// Five frames of a sewn shirt that sways, and of a box that circles with its body. In the last two, the
  /// shirt's first triangle has torn off.
  void SetUp() override {
    Runs::SetUp();
    scene_ = load(R"({"duration": 0.4, "fps": 10,
        "cloths": [{"name": "1 \"shirt\"\nv 9 9 9\\", "mesh": {"generator": "tshirt", "cell": 0.055}}],
        "bodies": [{"name": "a b", "shapes": [{"type": "box", "center": [1, 0, 0], "size": [0.1, 0.1, 0.1]}]},
                   {"name": "a_b", "shapes": [{"type": "plane"}]}, {"name": "bare"}]})");
    const Frame start = Simulation(scene_).take_frame();
    auto torn = std::make_shared<Topology>(*start.topology);
    for (size_t k = 0; k < 3; ++k) {
      torn->parents.push_back(torn->triangles[k]);
      torn->triangles[k] = static_cast<uint32_t>(torn->parents.size() - 1);
    }
    for (int index = 0; index < 5; ++index) {
      Frame& frame = frames_.emplace_back(start);
      frame.time = index / 10.0;
      frame.poses[0] = {{0, 0, frame.time}, rotation_about({0, 0, 1}, 0.5 * index)};
      if (index >= 3) frame.topology = torn;
      frame.positions.clear();
      for (const size_t parent : frame.topology->parents) {
        const Vector3 p = load_vector(&start.positions[3 * parent]);
        const double fall = frame.positions.size() < start.positions.size() ? 0 : frame.time;
        for (const double value : {p.x() + frame.time * std::sin(5 * p.z()), p.y(), p.z() - fall})
          frame.positions.push_back(static_cast<float>(value));
      }
    }
    record("run", scene_, frames_);
  }

  [[nodiscard]] Vector3 corner_position(size_t frame, size_t corner) const {
    return load_vector(&frames_[frame].positions[size_t{3} * frames_[frame].topology->triangles[corner]]);
  }

  [[nodiscard]] Vector3 corner_pattern(size_t corner) const {
    return {scene_.cloths[0].mesh.pattern[2 * corner], scene_.cloths[0].mesh.pattern[2 * corner + 1], 0};
  }

  [[nodiscard]] Vector3 box_center(size_t frame) const { return frames_[frame].poses[0].to_world({1, 0, 0}); }

  /// Null without OpenUSD.
  nlohmann::json through_usd(const std::string& name, Arguments options = {}) {
    const auto trial = run_process({usd_python(), "-c", "from pxr import UsdValidation"});
    if (!trial || trial->status != 0) return nullptr;
    options.insert(options.begin(), {"export", "run", "--out", name});
    expect_done(options);
    nlohmann::json usd = nlohmann::json::parse(
        run_process({usd_python(), MUSLIN_CHECK_USD, path(name), "0", "0.1", "0.2", "0.3", "0.4"})->output);
    EXPECT_GT(usd["validators"], 10);
    EXPECT_EQ(usd["complaints"].dump(), "[]");
    return usd;
  }

  Scene scene_;
  std::vector<Frame> frames_;
};

Vector3 vector_of(const nlohmann::json& row) {
  return {row[0], row[1], row.size() > 2 ? row[2].get<double>() : 0};
}

TEST_F(Export, UsdPassesTheCheckerAndHoldsTheRun) {
  const nlohmann::json usd = through_usd("run.usd");
  if (usd.is_null()) GTEST_SKIP() << "no OpenUSD; run tools/scripts/install-usd";
  EXPECT_EQ(usd["unit"], 1);
  EXPECT_EQ(usd["up"], "Z");
  EXPECT_EQ(usd["end"], 0.4);
  ASSERT_EQ(usd["meshes"].size(), 3);
  EXPECT_TRUE(usd["meshes"].contains("/Run/Bodies/a_b_2/shapes"));
  for (size_t index = 0; index < frames_.size(); ++index) {
    const nlohmann::json& shirt = usd["meshes"].back()[index];
    std::vector<float> positions;
    for (const nlohmann::json& point : shirt["points"])
      positions.insert(positions.end(), point.begin(), point.end());
    EXPECT_EQ(positions, frames_[index].positions) << index;
    ASSERT_EQ(shirt["corners"], frames_[index].topology->triangles);
    for (size_t corner = 0; corner < shirt["corners"].size(); ++corner)
      ASSERT_EQ((vector_of(shirt["pattern"].at(corner)) - corner_pattern(corner)).norm(), 0);
    Bounds box;
    for (const nlohmann::json& point : usd["meshes"].at("/Run/Bodies/a_b/shapes")[index]["points"])
      box.extend(vector_of(point));
    EXPECT_LT((box.center() - box_center(index)).norm(), 1e-6);
  }
}

TEST_F(Export, AQuiltInAUsdzPassesTheChecker) {
  const nlohmann::json usd = through_usd("run.usdz", {"--quilt", "0.1", "--subdivide", "1", "--no-bodies"});
  if (usd.is_null()) GTEST_SKIP() << "no OpenUSD; run tools/scripts/install-usd";
  ASSERT_EQ(usd["meshes"].size(), 1);
  const nlohmann::json& samples = usd["meshes"].front();
  EXPECT_NE(samples[0]["corners"].size(), samples[4]["corners"].size());
  for (const nlohmann::json& sample : samples) EXPECT_EQ(sample["pattern"].size(), sample["corners"].size());
}

TEST_F(Export, WithoutOpenUsdItSaysWhatToDo) {
  set_variable("MUSLIN_USD_PYTHON", "/bin/false");
  expect_refused({"export", "run"}, {"run.usd", "OpenUSD", "pip install usd-core", ".glb"});
  EXPECT_FALSE(std::filesystem::exists(path("run.usd")));
}

/// Plays a glTF file by the specification, at the times of its keys.
struct GltfPlayer {
  const tinygltf::Model& model;
  double seconds;

  template <class Value>
  [[nodiscard]] std::vector<Value> values(int accessor) const {
    const tinygltf::Accessor& source = model.accessors.at(accessor);
    const tinygltf::BufferView& view = model.bufferViews.at(source.bufferView);
    std::vector<Value> result(source.count * tinygltf::GetNumComponentsInType(source.type));
    std::memcpy(result.data(), &model.buffers.at(view.buffer).data.at(view.byteOffset + source.byteOffset),
                result.size() * sizeof(Value));
    return result;
  }

  /// A node's property: its latest key if it is animated, else its own value, else the default.
  [[nodiscard]] std::vector<double> property(int node, const std::string& name,
                                             const std::vector<double>& own,
                                             const std::vector<double>& fallback) const {
    const tinygltf::Animation& animation = model.animations.at(0);
    for (const tinygltf::AnimationChannel& channel : animation.channels) {
      if (channel.target_node != node || channel.target_path != name) continue;
      const std::vector<float> times = values<float>(animation.samplers.at(channel.sampler).input);
      const std::vector<float> keys = values<float>(animation.samplers.at(channel.sampler).output);
      const auto key =
          std::max<ptrdiff_t>(std::ranges::upper_bound(times, seconds + 1e-6) - times.begin() - 1, 0);
      const ptrdiff_t width = std::ssize(keys) / std::ssize(times);
      return {keys.begin() + key * width, keys.begin() + (key + 1) * width};
    }
    return own.empty() ? fallback : own;
  }

  [[nodiscard]] Eigen::Affine3d placement(int index) const {
    const tinygltf::Node& node = model.nodes.at(index);
    return Eigen::Translation3d(
               load_vector(property(index, "translation", node.translation, {0, 0, 0}).data())) *
           Quaternion(property(index, "rotation", node.rotation, {0, 0, 0, 1}).data()) *
           Eigen::Scaling(load_vector(property(index, "scale", node.scale, {1, 1, 1}).data()));
  }

  /// Of a child of the root, with Z up again. Nothing while the node is scaled away.
  [[nodiscard]] Mesh mesh(int node) const {
    const Eigen::Affine3d to_world = placement(0) * placement(node);
    if (to_world.linear().determinant() == 0) return {};
    const tinygltf::Primitive& source = model.meshes.at(model.nodes.at(node).mesh).primitives.at(0);
    std::vector<float> points = values<float>(source.attributes.at("POSITION"));
    const std::vector<double> weights = property(node, "weights", {}, {});
    for (size_t k = 0; k < weights.size(); ++k) {
      const std::vector<float> offsets = values<float>(source.targets.at(k).at("POSITION"));
      for (size_t i = 0; i < points.size(); ++i) points[i] += offsets.at(i) * static_cast<float>(weights[k]);
    }
    Mesh result = from_arrays(points, values<uint32_t>(source.indices));
    for (Vector3& point : result.positions) {
      const Vector3 placed = to_world * point;
      point = {placed.x(), -placed.z(), placed.y()};
    }
    if (!source.attributes.contains("TEXCOORD_0")) return result;
    const std::vector<float> flat = values<float>(source.attributes.at("TEXCOORD_0"));
    const auto uv = [&](size_t vertex) {
      return Vector3(flat.at(2 * vertex), 1 - flat.at(2 * vertex + 1), 0);
    };
    for (const auto& [a, b, c] : result.triangles) result.uv.push_back({uv(a), uv(b), uv(c)});
    return result;
  }
};

/// The objects of an OBJ file. Each has all the file's vertices.
std::vector<Mesh> read_obj_objects(const std::filesystem::path& path) {
  tinyobj::ObjReader reader;
  EXPECT_TRUE(reader.ParseFromFile(path.string())) << reader.Error();
  const tinyobj::attrib_t& attributes = reader.GetAttrib();
  std::vector<Mesh> meshes;
  for (const tinyobj::shape_t& shape : reader.GetShapes()) {
    std::vector<uint32_t> corners;
    std::vector<float> uv;
    for (const tinyobj::index_t& index : shape.mesh.indices) {
      corners.push_back(index.vertex_index);
      if (index.texcoord_index >= 0)
        std::copy_n(&attributes.texcoords.at(size_t{2} * index.texcoord_index), 2, std::back_inserter(uv));
    }
    meshes.push_back(from_arrays(attributes.vertices, corners, uv));
  }
  return meshes;
}

TEST_F(Export, GltfPlaysTheRun) {
  for (const std::string name : {"run.glb", "run.gltf"}) {
    expect_done({"export", "run", "--out", name});
    tinygltf::Model model;
    tinygltf::TinyGLTF loader;
    std::string error, warning;
    ASSERT_TRUE(name.ends_with(".glb") ? loader.LoadBinaryFromFile(&model, &error, &warning, path(name))
                                       : loader.LoadASCIIFromFile(&model, &error, &warning, path(name)))
        << error;
    ASSERT_EQ(model.animations.size(), 1);
    const std::vector<int>& nodes = model.nodes.at(0).children;
    ASSERT_EQ(nodes.size(), 5);  // the shirt before and after it tears, and three bodies
    for (size_t index = 0; index < frames_.size(); ++index) {
      SCOPED_TRACE(concat(name, ", frame ", index));
      const GltfPlayer player{model, frames_[index].time};
      EXPECT_TRUE(player.mesh(nodes[index < 3 ? 1 : 0]).triangles.empty());
      const Mesh shirt = player.mesh(nodes[index < 3 ? 0 : 1]);
      ASSERT_EQ(shirt.uv.size(), scene_.cloths[0].mesh.triangle_count());
      for (size_t corner = 0; corner < 3 * shirt.triangles.size(); ++corner) {
        ASSERT_LT((shirt.positions[shirt.triangles[corner / 3][corner % 3]] - corner_position(index, corner))
                      .norm(),
                  1e-6)
            << "corner " << corner;
        ASSERT_LT((shirt.uv[corner / 3][corner % 3] - corner_pattern(corner)).norm(), 1e-6);
      }
      EXPECT_LT((player.mesh(nodes[2]).bounds().center() - box_center(index)).norm(), 1e-6);
    }
  }
}

TEST_F(Export, ObjFramesHoldTheRunAndNamesStayNames) {
  expect_done({"export", "run", "--out", "frames/###.obj"});
  for (size_t index = 0; index < frames_.size(); ++index) {
    const std::vector<Mesh> meshes = read_obj_objects(path(concat("frames/00", index, ".obj")));
    ASSERT_EQ(meshes.size(), 3);
    const Mesh& shirt = meshes[0];
    ASSERT_EQ(shirt.uv.size(), scene_.cloths[0].mesh.triangle_count());
    for (size_t corner = 0; corner < 3 * shirt.triangles.size(); ++corner) {
      ASSERT_LT(
          (shirt.corners(shirt.triangles[corner / 3])[corner % 3] - corner_position(index, corner)).norm(),
          1e-6);
      ASSERT_LT((shirt.uv[corner / 3][corner % 3] - corner_pattern(corner)).norm(), 1e-6);
    }
    EXPECT_LT((meshes[1].bounds().center() - box_center(index)).norm(), 1e-6);
  }
  expect_done({"export", "run", "--out", "last.obj"});
  EXPECT_EQ(read("last.obj"), read("frames/004.obj"));
}

TEST_F(Export, APieceThatTearsOffIsSubdividedOnItsOwn) {
  expect_done({"export", "run", "--out", "fine.obj", "--subdivide", "1", "--no-bodies"});
  const Mesh shirt = read_obj_objects(path("fine.obj")).at(0);
  ASSERT_EQ(shirt.triangles.size(), 4 * scene_.cloths[0].mesh.triangle_count());
  for (size_t k = 0; k < 3; ++k)
    EXPECT_LT((shirt.positions[shirt.triangles[k][k]] - corner_position(4, k)).norm(), 1e-6);
  expect_done({"render", "run", "--at", "0.2,0.25,0.4", "--style", "shaded,translucent,threads,stretch,force",
               "--draft", "--size", "100x100"});
}

}  // namespace
}  // namespace muslin::tools
