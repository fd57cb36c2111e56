#include "tests/meshes/samples.h"

namespace muslin::tools {
namespace {

/// A quad and a triangle, after a vertex that neither uses.
const std::vector<Vector3> kHouse{{9, 9, 9}, {0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {0.5, 1.5, -0.25}};
const std::vector<Triangle> kHouseTriangles{{1, 2, 3}, {1, 3, 4}, {4, 3, 5}};
const std::string kHousePly =
    "ply\nformat ascii 1.0\ncomment a house\nelement vertex 6\nproperty float x\nproperty float y\nproperty "
    "float z\n"
    "element face 2\nproperty list uchar int vertex_indices\nend_header\n"
    "9 9 9\n0 0 0\n1 0 0\n1 1 0\n0 1 0\n0.5 1.5 -0.25\n4 1 2 3 4\n3 4 3 5\n";

/// With doubles, a colour between the coordinates, and elements before and after the mesh.
std::string binary_house(std::endian order) {
  std::string bytes =
      concat("ply\r\nformat binary_", order == std::endian::big ? "big" : "little",
             "_endian 1.0\r\nelement camera 1\r\nproperty list uchar short lens\r\nelement vertex "
             "6\r\nproperty float64 x\r\n"
             "property uchar red\r\nproperty double z\r\nproperty double y\r\nelement face 2\r\n"
             "property list uchar uint vertex_index\r\nproperty uchar flags\r\nelement edge 1\r\nproperty "
             "int a\r\nend_header\r\n");
  bytes += '\n' + std::string(20, '\r');
  for (const Vector3& p : kHouse) bytes += packed({p.x()}, order) + '\n' + packed({p.z(), p.y()}, order);
  return bytes + '\4' + packed({1, 2, 3, 4}, order) + "!\3" + packed({4, 3, 5}, order) + '!' +
         packed({7}, order);
}

using Ply = MeshReading;

TEST_F(Ply, EverySpellingKeepsTheVertexOrder) {
  for (const std::string& content :
       {kHousePly, "\ufeff" + with(kHousePly, "\n", "\r\n\r\n"), with(kHousePly, " ", "\t "),
        with(kHousePly, ".5", ",5"), with(kHousePly, "3 4 3 5\n", "3.0 4 3 5"),
        with(kHousePly, "1.5", "+.15E1"), binary_house(std::endian::little),
        binary_house(std::endian::big)}) {
    const MeshFile file = load("a.PLY", content);
    EXPECT_TRUE(are_near(in_scene_axes(file).positions, kHouse)) << content;
    EXPECT_EQ(file.mesh.triangles, kHouseTriangles);
    EXPECT_EQ(warnings, Warnings());
  }
}

TEST_F(Ply, TextureCoordinatesBelongToVerticesOrToCorners) {
  const std::string start =
      "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n";
  const std::string faces = "element face 2\nproperty list uchar int vertex_indices\n";
  const Mesh by_vertex =
      load("a.ply", start + "property float s\nproperty float t\n" + faces +
                        "end_header\n0 0 0 5 6\n1 0 0 7 6\n1 1 0 7 8\n0 1 0 5 8\n3 0 1 2\n3 0 2 3\n")
          .mesh;
  EXPECT_TRUE(
      are_near({by_vertex.uv.at(1).begin(), by_vertex.uv[1].end()}, {{5, 6, 0}, {7, 8, 0}, {5, 8, 0}}));
  const Mesh by_corner =
      load("a.ply", start + faces +
                        "property list uchar float texcoord\nend_header\n0 0 0\n1 0 0\n1 1 0\n0 1 0\n"
                        "3 0 1 2 6 0 0 1 0 1 1\n3 0 2 3 6 5 6 7 8 5 8\n")
          .mesh;
  EXPECT_TRUE(
      are_near({by_corner.uv.at(0).begin(), by_corner.uv[0].end()}, {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}}));
  EXPECT_TRUE(
      are_near({by_corner.uv.at(1).begin(), by_corner.uv[1].end()}, {{5, 6, 0}, {7, 8, 0}, {5, 8, 0}}));
}

TEST_F(Ply, MistakesAreNamed) {
  expect_refusals(
      "a.ply",
      {{"", {"not a PLY file"}},
       {with(kHousePly, "3 4 3 5\n", ""), {"cut short", "1 of its 2"}},
       {with(kHousePly, "4 3 5", "4 3 6"), {"line 18", "no vertex 6"}},
       {with(kHousePly, "4 3 5", "4 3 -1"), {"line 18", "-1"}},
       {with(kHousePly, "1.5", "nan"), {"line 16", "nan"}},
       {with(kHousePly, " -0.25", ""), {"line 16", "fewer numbers"}},
       {with(kHousePly, "vertex 6", "vertex 7"), {"line 17", "more numbers"}},
       {with(kHousePly, "face 2", "face 1"), {"goes on after"}},
       {with(kHousePly, "face 2", "face 0"), {"no faces"}},
       {with(kHousePly, "float z", "real z"), {"line 7", "real"}},
       {with(kHousePly, "float z", "float w"), {"x, y or z"}},
       {with(kHousePly, "vertex 6", "vertex 4000000000"), {"4000000000 vertices", "limit is 20000000"}},
       {with(binary_house(std::endian::big), "vertex 6", "vertex 20000000"), {"cut short"}}});
  expect_damage_is_survived("a.ply", binary_house(std::endian::little));
}

const std::vector<Vector3> kTetrahedron{{0, 0, 0}, {0, 2, 0}, {1, 0, 0}, {0, 0, 0.5}};
const std::vector<Triangle> kTetrahedronFaces{{0, 1, 2}, {0, 2, 3}, {0, 3, 1}, {2, 1, 3}};

std::string text_stl() {
  std::string text = "solid my part\n";
  for (const Triangle& triangle : kTetrahedronFaces) {
    text += "  facet normal nan 0 0\n    outer loop\n";
    for (const uint32_t vertex : triangle) {
      const Vector3& p = kTetrahedron[vertex];
      text += concat("      vertex ", p.x(), ' ', p.y(), ' ', p.z(), '\n');
    }
    text += "    endloop\n  endfacet\n";
  }
  return text + "endsolid my part\n";
}

std::string binary_stl(const std::string& title) {
  std::string bytes = title + std::string(80 - title.size(), ' ') + packed({4});
  for (const Triangle& triangle : kTetrahedronFaces) {
    bytes += packed<float>({0, 0, 0});
    for (const uint32_t vertex : triangle) {
      const Vector3& p = kTetrahedron[vertex];
      bytes += packed({static_cast<float>(p.x()), static_cast<float>(p.y()), static_cast<float>(p.z())});
    }
    bytes += packed<uint16_t>({0});
  }
  return bytes;
}

using Stl = MeshReading;

TEST_F(Stl, EverySpellingGivesOneClosedSurface) {
  for (const std::string& content :
       {text_stl(), "\ufeff" + with(with(text_stl(), "\n", "\r\n"), "vertex", "VERTEX"),
        with(text_stl(), "endfacet\n  facet", "endfacet\nendsolid\nsolid next\nfacet"), binary_stl("a part"),
        binary_stl("solid from a CAD program"), binary_stl("") + "\r\n"}) {
    const Mesh mesh = load("a.stl", content).mesh;
    EXPECT_TRUE(are_near(mesh.positions, kTetrahedron)) << content;
    EXPECT_EQ(mesh.triangles, kTetrahedronFaces);
    EXPECT_EQ(warnings, Warnings());
  }
}

TEST_F(Stl, MistakesAreNamed) {
  expect_refusals("a.stl", {{"", {"no faces"}},
                            {with(text_stl(), "endsolid my part\n", ""), {"cut short"}},
                            {with(text_stl(), "vertex 0 2 0", "vertex 0 2x 0"), {"line 5", "2x"}},
                            {with(text_stl(), "vertex 0 2 0", ""), {"line 8", "3 vertices"}},
                            {binary_stl("solid").substr(0, 200), {"4 triangles", "holds 2"}},
                            {with(binary_stl(""), packed({0.5F}), packed({NAN})), {"face 1", "not finite"}},
                            {with(binary_stl(""), packed({4}), packed({1 << 30})), {"limit is 20000000"}}});
  expect_damage_is_survived("a.stl", binary_stl("a part"));
}

using MeshSize = MeshReading;

TEST_F(MeshSize, EachLimitAdmitsItsCountAndNoMore) {
  struct Sample {
    std::string name, content;
    size_t vertices, triangles;
  };
  for (const Sample& sample : {Sample{"a.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 \\\n3 4\n", 4, 2},
                               Sample{"a.ply", kHousePly, 6, 3}, Sample{"a.stl", text_stl(), 4, 4}}) {
    const MeshLimits exact{sample.content.size(), sample.vertices, sample.triangles};
    options.limits = exact;
    EXPECT_EQ(load(sample.name, sample.content).mesh.triangles.size(), sample.triangles);
    for (const auto& [limit, noun] :
         {std::pair(&MeshLimits::bytes, " bytes"), std::pair(&MeshLimits::vertices, " vertices"),
          std::pair(&MeshLimits::triangles, " triangles")}) {
      options.limits = exact;
      const size_t most = --(options.limits.*limit);
      expect_refusals(sample.name, {{sample.content, {concat(noun, ", and the limit is ", most)}}});
    }
  }
}

}  // namespace
}  // namespace muslin::tools
