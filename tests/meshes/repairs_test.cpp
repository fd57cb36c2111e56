#include "src/geometry/topology.h"
#include "src/io/meshes/unit_hint.h"
#include "src/io/scene/scene_file.h"
#include "tests/meshes/samples.h"

namespace muslin::tools {
namespace {

using Repairs = MeshReading;

TEST_F(Repairs, SplitSeamsAreWeldedDespiteRounding) {
  const Mesh clean = grid(4, 0.05);
  Mesh split = clean;
  const std::vector<uint32_t> originals = split_off(split, 8, 16);
  for (size_t copy = 25; copy < split.positions.size(); ++copy)
    split.positions[copy] += Vector3{1e-6, -1e-6, 1e-6};
  const MeshFile file = load("a.obj", as_obj(split));
  EXPECT_TRUE(are_near(file.mesh.positions, split.positions));
  EXPECT_EQ(file.mesh.triangles, clean.triangles);
  EXPECT_TRUE(std::ranges::equal(std::span(file.welded_to).subspan(25), originals));
  EXPECT_EQ(find_unused_vertices(file).count, 0);
  ASSERT_EQ(warnings.size(), 1);
  EXPECT_TRUE(mentions(warnings[0], {"welded 10 duplicate vertices", "vertex 25, a copy of 5"}));
}

TEST_F(Repairs, BackOfADoubleSidedMeshIsDropped) {
  const Mesh clean = grid(2, 0.1);
  Mesh doubled = clean;
  for (const auto& [a, b, c] : clean.triangles) doubled.triangles.push_back({c, b, a});
  split_off(doubled, 8, 16);
  EXPECT_EQ(load("a.obj", as_obj(doubled)).mesh.triangles, clean.triangles);
  EXPECT_TRUE(mentions(warnings.at(1), {"8 repeated faces"}));
}

TEST_F(Repairs, NearLayersUnusedVerticesAndStitchedOnesStayApart) {
  Mesh mesh = grid(1, 1);
  mesh.triangles.push_back({0, 1, 2});
  split_off(mesh, 2, 3);
  mesh.positions[6].y() = 5e-5;
  mesh.positions.emplace_back(0, 0, 0);
  options.stitched = {{5, 1}};
  EXPECT_EQ(load("a.obj", as_obj(mesh)).welded_to, (std::vector<uint32_t>{0, 1, 2, 3, 0, 5, 6, 7}));
}

TEST_F(Repairs, CollapsedFacesAlongASideLeaveNoSlit) {
  // The upper triangle meets three below it along y = 0, through two faces without area.
  const Mesh mesh = load("a.obj",
                         "v 0 0 0\nv 3 0 0\nv 1 2 0\nv 1 0 0\nv 2 0 0\nv 1 -2 0\nvt 0 0\nvt 3 0\nvt 1 2\nvt "
                         "1 0\nvt 2 0\nvt 1 -2\n"
                         "f 1/1 2/2 3/3\nf 1 4 2\nf 4 5 2\nf 1/1 6/6 4/4\nf 4/4 6/6 5/5\nf 5/5 6/6 2/2\n")
                        .mesh;
  ASSERT_EQ(mesh.triangles.size(), 6);
  ASSERT_EQ(find_openings(mesh).size(), 1);
  EXPECT_EQ(find_openings(mesh)[0].size(), 4);
  for (size_t t = 0; t < 6; ++t) {
    const std::array<Vector3, 3> corners = mesh.corners(mesh.triangles[t]);
    EXPECT_DOUBLE_EQ(area_normal(corners).z(), 2);
    EXPECT_TRUE(are_near({mesh.uv.at(t).begin(), mesh.uv[t].end()}, {corners.begin(), corners.end()}));
  }
  EXPECT_TRUE(mentions(warnings.at(1), {"slit", "2 collapsed faces", "line 14"}));
}

TEST_F(Repairs, StrayLinesAreReportedButNotThoseOfTheFormat) {
  load("a.obj", concat("mtllib gone.mtl\nvn 0 \\\n0 1\nv0.5 1 2\ns off\n", kSquareObj, "l 1 2\nof File\n"));
  ASSERT_EQ(warnings.size(), 1);
  EXPECT_TRUE(mentions(warnings[0], {"2 stray lines", "line 4"}));
}

TEST_F(Repairs, ASceneTellsOfPiecesUnusedVerticesAndTheLikelyUnit) {
  write("a.obj", "v 9 9 9\nv 0 0 0\nv 700 0 0\nv 0 700 0\nv 0 0 9\nv 700 0 9\nv 0 700 9\nf 2 3 4\nf 5 6 7\n");
  const auto warnings_with = [&](const std::string& keys) {
    return load_scene(write("a.json", R"({"duration": 1, "cloths": [{"mesh": "a.obj")" + keys + "}]}"), {})
        .warnings;
  };
  const Warnings all = warnings_with("");
  ASSERT_EQ(all.size(), 3);
  EXPECT_TRUE(mentions(all[0], {"cloths[0]", "700 m across", R"(likely "mm", which makes it 0.7 m)"}));
  EXPECT_TRUE(mentions(all[1], {"1 unused vertex", "vertex 0"}));
  EXPECT_TRUE(mentions(all[2], {"2 pieces"}));
  EXPECT_EQ(warnings_with(R"(, "unit": "mm", "stitches": [[1, 4]])"), Warnings{all[1]});
}

TEST(UnitHint, NamesTheUnitThatGivesAUsualSize) {
  const auto cloth = [](double extent, double unit = 1, bool is_chosen = false) {
    return unit_warning(extent, unit, is_chosen, MeshUse::kCloth).value_or("none");
  };
  EXPECT_EQ(cloth(0.1), "none");
  EXPECT_EQ(cloth(2.5), "none");
  EXPECT_EQ(cloth(20, 1, true), "none");  // a sail
  EXPECT_TRUE(mentions(cloth(7), {R"(likely "dm")"}));
  EXPECT_TRUE(mentions(cloth(70), {R"(likely "cm")"}));
  EXPECT_TRUE(mentions(cloth(28), {R"("cm")", R"("in")"}));
  EXPECT_TRUE(mentions(cloth(0.7, 0.01), {R"(likely "m")"}));  // USD that states no unit
  EXPECT_TRUE(mentions(cloth(0.7, 0.001, true), {R"(likely "m")"}));
  EXPECT_TRUE(mentions(cloth(1e6), {"no usual unit"}));
  EXPECT_TRUE(mentions(unit_warning(60, 1, false, MeshUse::kBody).value_or(""), {R"(likely "mm")"}));
}

}  // namespace
}  // namespace muslin::tools
