#include "tests/meshes/samples.h"

namespace muslin::tools {
namespace {

/// A square whose positions and texture coordinates are interleaved, its indices, and a sparse change.
const std::string kSquareBytes =
    packed<float>({0, 0, 0, 0, 1, 1, 0, 0, 1, 1, 1, 2, 0, 1, -1, 0, 2, 0, 0, -1}) +
    packed<uint16_t>({0, 1, 2, 0, 2, 3, 3, 0}) + packed<float>({-1, 3, 0});
const std::vector<Vector3> kSquare{{0, 0, 0}, {1, 0, 0}, {1, 2, 0}, {0, 2, 0}};
const std::string kSquareGltf = R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
  "nodes": [{"name": "cloth", "mesh": 0}],
  "meshes": [{"name": "square", "primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "indices": 2, "material": 0}]}],
  "materials": [{"name": "silk", "normalTexture": {"index": 0}}], "textures": [{"source": 0}], "images": [{"uri": "gone.png"}],
  "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
    {"bufferView": 0, "byteOffset": 12, "componentType": 5126, "count": 4, "type": "VEC2"},
    {"bufferView": 1, "componentType": 5123, "count": 6, "type": "SCALAR"}],
  "bufferViews": [{"buffer": 0, "byteLength": 80, "byteStride": 20}, {"buffer": 0, "byteOffset": 80, "byteLength": 28}],
  "buffers": [{"byteLength": 108}]})";

std::string glb(std::string json, const std::string& chunk = kSquareBytes) {
  json.resize((json.size() + 3) / 4 * 4, ' ');
  const auto size = [](size_t count) { return packed({static_cast<uint32_t>(count)}); };
  return "glTF" + size(2) + size(28 + json.size() + chunk.size()) + size(json.size()) + "JSON" + json +
         size(chunk.size()) + std::string("BIN\0", 4) + chunk;
}

std::string base64(const std::string& bytes) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (size_t at = 0; at + 2 < bytes.size(); at += 3) {
    uint32_t group = 0;
    for (const char byte : bytes.substr(at, 3)) group = group << 8U | static_cast<uint8_t>(byte);
    for (const unsigned shift : {18U, 12U, 6U, 0U}) text += kDigits[group >> shift & 63U];
  }
  return text;
}

std::string gltf_with_uri(const std::string& uri) {
  return with(kSquareGltf, "108}", R"(108, "uri": ")" + uri + "\"}");
}
std::string changed_glb(std::string_view from, std::string_view to) {
  return glb(with(kSquareGltf, from, to));
}

using Gltf = MeshReading;

TEST_F(Gltf, EveryContainerAndModeGivesTheSameMeshInMetresWithYUp) {
  write("my data.bin", kSquareBytes);
  for (const std::string& content :
       {glb(kSquareGltf), "\ufeff" + gltf_with_uri("my%20data.bin"),
        gltf_with_uri("data:application/octet-stream;base64," + base64(kSquareBytes)),
        changed_glb(R"("indices": 2)", R"("mode": 6)"), changed_glb(R"("scenes": [{"nodes": [0]}],)", "")}) {
    const MeshFile file = load("a.gltf", content);
    EXPECT_TRUE(are_near(in_scene_axes(file).positions, {{0, 0, 0}, {1, 0, 0}, {1, 0, 2}, {0, 0, 2}}));
    EXPECT_EQ(file.mesh.triangles, (std::vector<Triangle>{{0, 1, 2}, {0, 2, 3}}));
    EXPECT_TRUE(
        are_near({file.mesh.uv.at(0).begin(), file.mesh.uv[0].end()}, {kSquare[0], kSquare[1], kSquare[2]}));
    EXPECT_EQ(file.groups, (TriangleGroups{{"cloth", {0, 1}}, {"silk", {0, 1}}, {"square", {0, 1}}}));
    EXPECT_EQ(warnings, Warnings());
  }
  EXPECT_EQ(load("a.glb", changed_glb(R"("indices": 2)", R"("mode": 5)")).mesh.triangles,
            (std::vector<Triangle>{{0, 1, 2}, {1, 3, 2}}));
}

TEST_F(Gltf, NodesPlaceTheirMeshesAndANameChoosesAmongThem) {
  const std::string content = changed_glb(
      R"([{"name": "cloth", "mesh": 0}])",
      R"([{"name": "root", "translation": [10, 0, 0], "rotation": [0, 0, 1, 1], "scale": [2, 1, 1], "children": [2, 1]},
          {"name": "back", "mesh": 0, "matrix": [1,0,0,0, 0,1,0,0, 0,0,1,0, 1,0,5,1]}, {"name": "front", "mesh": 0}])");
  // x is doubled, a quarter turn takes (x, y) to (-y, x), and then x grows by 10.
  const std::vector<Vector3> back{{10, 2, 5}, {10, 4, 5}, {8, 4, 5}, {8, 2, 5}};
  std::vector<Vector3> both{{10, 0, 0}, {10, 2, 0}, {8, 2, 0}, {8, 0, 0}};
  both.insert(both.end(), back.begin(), back.end());
  EXPECT_TRUE(are_near(load("a.glb", content).mesh.positions, both));
  EXPECT_TRUE(mentions(warnings.at(0), {"2 meshes", "prim", R"("front", "back")"}));
  options.prim = "back";
  EXPECT_TRUE(are_near(load("a.glb", content).mesh.positions, back));
  options.prim = "side";
  expect_refusals("a.glb", {{content, {R"("side")", R"("front", "back")"}}});
}

TEST_F(Gltf, PrimitivesShareVerticesAndLinesAreSkipped) {
  const MeshFile file = load(
      "a.glb",
      changed_glb(
          R"("material": 0})",
          R"("material": 0}, {"attributes": {"POSITION": 0}, "indices": 2}, {"attributes": {"POSITION": 0}, "mode": 1})"));
  EXPECT_TRUE(are_near(file.mesh.positions, kSquare));
  ASSERT_EQ(warnings.size(), 2);
  EXPECT_TRUE(mentions(warnings[0], {"skipped 1 primitive"}));
  EXPECT_TRUE(mentions(warnings[1], {"2 repeated faces"}));
}

TEST_F(Gltf, SparseAndQuantizedAccessorsAreDecoded) {
  const std::string sparse = R"("VEC3", "sparse": {"count": 1, "values": {"bufferView": 1, "byteOffset": 16},
      "indices": {"bufferView": 1, "byteOffset": 12, "componentType": 5123}})";
  EXPECT_TRUE(are_near(load("a.glb", changed_glb(R"("VEC3")", sparse)).mesh.positions,
                       {kSquare[0], kSquare[1], kSquare[2], {-1, 3, 0}}));
  std::string bytes = kSquareBytes;
  bytes.replace(0, 6, packed<int16_t>({-32768, -32767, 32767}));
  bytes.replace(20, 6, packed<int16_t>({32767, 0, 0}));
  bytes.replace(40, 6, packed<int16_t>({0, 32767, 0}));
  bytes.replace(60, 6, packed<int16_t>({0, 0, -32767}));
  const std::string json = with(kSquareGltf, R"(5126, "count": 4, "type": "VEC3")",
                                R"(5122, "normalized": true, "count": 4, "type": "VEC3")");
  EXPECT_TRUE(are_near(load("a.glb", glb(json, bytes)).mesh.positions,
                       {{-1, -1, 1}, {1, 0, 0}, {0, 1, 0}, {0, 0, -1}}));
}

TEST_F(Gltf, MistakesAreNamed) {
  expect_refusals(
      "a.gltf",
      {{"", {"not valid glTF"}},
       {kSquareGltf.substr(0, 100), {"line 2"}},
       {std::string(100'000, '['), {"limit of 64 levels"}},
       {gltf_with_uri("gone.bin"), {"gone.bin"}},
       {changed_glb("2.0", "1.0"), {"glTF 2"}},
       {changed_glb(R"("scenes")", R"("extensionsRequired": ["KHR_draco_mesh_compression"], "scenes")"),
        {"draco", "without compression"}},
       {changed_glb(R"("mesh": 0)", R"("mesh": 3)"), {"no meshes[3]"}},
       {changed_glb(R"("mesh": 0)", R"("mesh": 0, "children": [0])"), {"nodes[0]", "under itself"}},
       {changed_glb(R"("mesh": 0)", R"("mesh": 0, "scale": 2)"), {"nodes[0].scale"}},
       {changed_glb(R"("mesh": 0)", R"("mesh": 0, "scale": [1, "2", 1])"), {"nodes[0].scale[1]"}},
       {changed_glb(R"("indices": 2)", R"("indices": "2")"), {"primitives[0].indices"}},
       {changed_glb(R"("count": 4)", R"("count": 3)"), {"no vertex 3"}},
       {changed_glb(R"("count": 4)", R"("count": 5)"), {"past the end of bufferViews[0]"}},
       {changed_glb(R"("byteLength": 28)", R"("byteLength": 32)"), {"bufferViews[1]", "past the end"}},
       {changed_glb(R"("count": 4)", R"("count": 2000000000)"), {"vertices, and the limit is 20000000"}},
       {changed_glb(R"("count": 6)", R"("count": 900000000)"), {"triangles, and the limit is 20000000"}},
       {changed_glb("108", "2000000000"), {"bytes, and the limit"}},
       {glb(kSquareGltf, with(kSquareBytes, packed({2.0F}), packed({NAN}))), {"vertex 2", "not finite"}}});
  expect_damage_is_survived("a.glb", glb(kSquareGltf));
}

}  // namespace
}  // namespace muslin::tools
