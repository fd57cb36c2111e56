// `muslin export`, read back by OpenUSD and by Assimp.
#include <assimp/scene.h>

#include <assimp/Importer.hpp>

#include "tests/view/runs.h"
#include "tools/formats/usd.h"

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

/// Plays what Assimp has read, at the times of its keys.
struct GltfPlayer {
  const aiScene& scene;
  double seconds;

  template <class Key>
  const Key& key_now(const Key* keys, unsigned count) const {
    while (count > 1 && keys[count - 1].mTime / scene.mAnimations[0]->mTicksPerSecond > seconds + 1e-6)
      --count;
    return keys[count - 1];
  }

  [[nodiscard]] aiMatrix4x4 transform(const aiNode& node) const {
    aiMatrix4x4 own = node.mTransformation;
    for (const aiNodeAnim* channel :
         std::span(scene.mAnimations[0]->mChannels, scene.mAnimations[0]->mNumChannels)) {
      if (channel->mNodeName != node.mName) continue;
      aiVector3D position;
      aiQuaternion rotation;
      aiVector3D scale(1, 1, 1);
      if (channel->mNumPositionKeys > 0)
        position = key_now(channel->mPositionKeys, channel->mNumPositionKeys).mValue;
      if (channel->mNumRotationKeys > 0)
        rotation = key_now(channel->mRotationKeys, channel->mNumRotationKeys).mValue;
      if (channel->mNumScalingKeys > 0)
        scale = key_now(channel->mScalingKeys, channel->mNumScalingKeys).mValue;
      own = {scale, rotation, position};
    }
    return node.mParent != nullptr ? transform(*node.mParent) * own : own;
  }

  /// With Z up again. Nothing while the node is scaled away.
  [[nodiscard]] Mesh mesh(const aiNode& node) const {
    if (transform(node).Determinant() == 0) return {};
    const aiMesh& source = *scene.mMeshes[node.mMeshes[0]];
    std::vector<aiVector3D> points(source.mVertices, source.mVertices + source.mNumVertices);
    const aiAnimation& animation = *scene.mAnimations[0];
    for (const aiMeshMorphAnim* channel :
         std::span(animation.mMorphMeshChannels, animation.mNumMorphMeshChannels)) {
      const aiMeshMorphKey& key = key_now(channel->mKeys, channel->mNumKeys);
      for (size_t k = 0; channel->mName == node.mName && k < key.mNumValuesAndWeights; ++k) {
        for (size_t v = 0; v < points.size(); ++v)
          points[v] += (source.mAnimMeshes[key.mValues[k]]->mVertices[v] - source.mVertices[v]) *
                       static_cast<float>(key.mWeights[k]);
      }
    }
    Mesh result;
    for (const aiVector3D& point : points) {
      const aiVector3D placed = transform(node) * point;
      result.positions.push_back({placed.x, -placed.z, placed.y});
    }
    for (const aiFace& face : std::span(source.mFaces, source.mNumFaces)) {
      result.triangles.push_back({face.mIndices[0], face.mIndices[1], face.mIndices[2]});
      if (!source.HasTextureCoords(0)) continue;
      const auto uv = [&](int k) { return load_vector(&source.mTextureCoords[0][face.mIndices[k]].x); };
      result.uv.push_back({uv(0), uv(1), uv(2)});
    }
    return result;
  }
};

TEST_F(Export, GltfPlaysTheRunInAnotherLibrary) {
  for (const char* name : {"run.glb", "run.gltf"}) {
    expect_done({"export", "run", "--out", name});
    Assimp::Importer importer;
    const aiScene* scene = importer.ReadFile(path(name).string(), 0);
    ASSERT_NE(scene, nullptr) << importer.GetErrorString();
    ASSERT_EQ(scene->mNumAnimations, 1);
    const std::span<aiNode*> nodes(scene->mRootNode->mChildren, scene->mRootNode->mNumChildren);
    ASSERT_EQ(nodes.size(), 5);  // the shirt before and after it tears, and three bodies
    for (size_t index = 0; index < frames_.size(); ++index) {
      SCOPED_TRACE(concat(name, ", frame ", index));
      const GltfPlayer player{*scene, frames_[index].time};
      EXPECT_TRUE(player.mesh(*nodes[index < 3 ? 1 : 0]).triangles.empty());
      const Mesh shirt = player.mesh(*nodes[index < 3 ? 0 : 1]);
      ASSERT_EQ(shirt.uv.size(), scene_.cloths[0].mesh.triangle_count());
      for (size_t corner = 0; corner < 3 * shirt.triangles.size(); ++corner) {
        ASSERT_LT((shirt.positions[shirt.triangles[corner / 3][corner % 3]] - corner_position(index, corner))
                      .norm(),
                  1e-6)
            << "corner " << corner;
        ASSERT_LT((shirt.uv[corner / 3][corner % 3] - corner_pattern(corner)).norm(), 1e-6);
      }
      EXPECT_LT((player.mesh(*nodes[2]).bounds().center() - box_center(index)).norm(), 1e-6);
    }
  }
}

TEST_F(Export, ObjFramesHoldTheRunAndNamesStayNames) {
  expect_done({"export", "run", "--out", "frames/###.obj"});
  for (size_t index = 0; index < frames_.size(); ++index) {
    Assimp::Importer importer;
    const aiScene* scene = importer.ReadFile(path(concat("frames/00", index, ".obj")).string(), 0);
    ASSERT_NE(scene, nullptr) << importer.GetErrorString();
    ASSERT_EQ(scene->mNumMeshes, 3);
    const aiMesh &shirt = *scene->mMeshes[0], &box = *scene->mMeshes[1];
    ASSERT_EQ(shirt.mNumFaces, scene_.cloths[0].mesh.triangle_count());
    for (size_t corner = 0; corner < size_t{3} * shirt.mNumFaces; ++corner) {
      const unsigned vertex = shirt.mFaces[corner / 3].mIndices[corner % 3];
      ASSERT_LT((load_vector(&shirt.mVertices[vertex].x) - corner_position(index, corner)).norm(), 1e-6);
      ASSERT_LT((load_vector(&shirt.mTextureCoords[0][vertex].x) - corner_pattern(corner)).norm(), 1e-6);
    }
    Bounds bounds;
    for (const aiVector3D& point : std::span(box.mVertices, box.mNumVertices))
      bounds.extend(load_vector(&point.x));
    EXPECT_LT((bounds.center() - box_center(index)).norm(), 1e-6);
  }
  expect_done({"export", "run", "--out", "last.obj"});
  EXPECT_EQ(read("last.obj"), read("frames/004.obj"));
}

TEST_F(Export, APieceThatTearsOffIsSubdividedOnItsOwn) {
  expect_done({"export", "run", "--out", "fine.obj", "--subdivide", "1", "--no-bodies"});
  Assimp::Importer importer;
  const aiScene* scene = importer.ReadFile(path("fine.obj").string(), 0);
  ASSERT_NE(scene, nullptr) << importer.GetErrorString();
  const aiMesh& shirt = *scene->mMeshes[0];
  ASSERT_EQ(shirt.mNumFaces, 4 * scene_.cloths[0].mesh.triangle_count());
  for (size_t k = 0; k < 3; ++k)
    EXPECT_LT((load_vector(&shirt.mVertices[shirt.mFaces[k].mIndices[k]].x) - corner_position(4, k)).norm(),
              1e-6);
  expect_done({"render", "run", "--at", "0.2,0.25,0.4", "--style", "shaded,translucent,threads,stretch,force",
               "--draft", "--size", "100x100"});
}

}  // namespace
}  // namespace muslin::tools
