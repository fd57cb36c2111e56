// USD files, through OpenUSD. The tests that need it skip themselves where it is not installed.
#include "src/support/process.h"

#include "src/io/scene/scene_file.h"
#include "tests/meshes/samples.h"
#include "tests/tools/scratch.h"

namespace muslin::tools {
namespace {

constexpr const char* kMetresZUp = "metersPerUnit = 1\nupAxis = \"Z\"";

/// A quad and a triangle, which share the edge from point 1 to point 2.
constexpr const char* kGeometry = R"(
    point3f[] points = [(0, 0, 0), (1, 0, 0), (1, 2, 0), (0, 2, 0), (3, 0, 0)]
    int[] faceVertexCounts = [4, 3]
    int[] faceVertexIndices = [0, 1, 2, 3, 1, 4, 2]
)";

std::string mesh_prim(const std::string& name, const std::string& more = "",
                      const std::string& geometry = kGeometry) {
  return concat("def Mesh \"", name, "\" {\n", geometry, more, "\n}\n");
}

std::string usda(const std::string& prims, const std::string& metadata = kMetresZUp) {
  return concat("#usda 1.0\n(\n", metadata, "\n)\n", prims);
}

class Usd : public Scratch {
 protected:
  void SetUp() override {
    Scratch::SetUp();
    if (!python("import pxr")) GTEST_SKIP() << "no OpenUSD; run tools/scripts/install-usd";
  }

  bool python(const std::string& code) {
    const auto result =
        run_process({usd_python(), "-c", "import os, sys; os.chdir(sys.argv[1]); " + code, path("")});
    return result && result->status == 0;
  }

  MeshFile load(const std::string& text, const MeshOptions& options = {}) {
    return read_mesh_file(write("garment.usda", text), options, warnings_);
  }

  Warnings warnings_;
};

TEST_F(Usd, TransformsUnitAndUpAxisApplyInTextAndBinary) {
  const std::string scaled = mesh_prim("cloth", R"(float3 xformOp:scale = (10, 10, 10)
      uniform token[] xformOpOrder = ["xformOp:scale"])");
  const MeshFile text = load(usda(R"(def Xform "root" {
      double3 xformOp:translate = (0, 100, 50)
      float xformOp:rotateZ = 90
      uniform token[] xformOpOrder = ["xformOp:translate", "xformOp:rotateZ"]
      )" + scaled + "}",
                                  "metersPerUnit = 0.01\nupAxis = \"Y\""));
  ASSERT_TRUE(python("from pxr import Sdf; Sdf.Layer.FindOrOpen('garment.usda').Export('binary.usd')"));
  ASSERT_TRUE(read("binary.usd").starts_with("PXR-USDC"));

  for (const MeshFile& file : {text, read_mesh_file(path("binary.usd"), {}, warnings_)}) {
    EXPECT_EQ(file.prim, "/root/cloth");
    EXPECT_EQ(file.mesh.triangles, (std::vector<Triangle>{{0, 1, 2}, {0, 2, 3}, {1, 4, 2}}));
    // (1, 2, 0) is scaled to (10, 20, 0), turned to (-20, 10, 0) and moved to (-20, 110, 50) cm with Y up.
    EXPECT_LT((in_scene_axes(file).positions.at(2) - Vector3{-0.2, -0.5, 1.1}).norm(), 1e-9);
  }
}

TEST_F(Usd, UnstatedUnitAndAxisAreTheFormatsAndTheUserWins) {
  const std::string bare = usda(mesh_prim("cloth"), "");
  EXPECT_LT((in_scene_axes(load(bare)).positions.at(2) - Vector3{0.01, 0, 0.02}).norm(), 1e-9);
  const MeshFile told = load(usda(mesh_prim("cloth")), {.unit = 0.5, .up = MUSLIN_UP_Y, .prim = ""});
  EXPECT_LT((in_scene_axes(told).positions.at(2) - Vector3{0.5, 0, 1}).norm(), 1e-9);
}

TEST_F(Usd, EveryLayoutOfStGivesTheSamePattern) {
  const std::vector<std::string> layouts{
      R"(texCoord2f[] primvars:st = [(0, 0), (1000, 0), (1000, 2000), (0, 2000), (1000, 0), (3000, 0),
         (1000, 2000)] (interpolation = "faceVarying"))",
      R"(float2[] primvars:st = [(3000, 0), (0, 0), (1000, 0), (1000, 2000), (0, 2000)] (interpolation = "faceVarying")
         int[] primvars:st:indices = [1, 2, 3, 4, 2, 0, 3])",
      R"(texCoord2f[] primvars:UVMap = [(0, 0), (1000, 0), (1000, 2000), (0, 2000), (3000, 0)] (interpolation = "vertex"))",
      R"(texCoord2f[] primvars:st = [(3000, 0), (0, 0), (1000, 0), (1000, 2000), (0, 2000)] (interpolation = "vertex")
         int[] primvars:st:indices = [1, 2, 3, 4, 0])"};
  for (const std::string& layout : layouts) {
    write("garment.usda", usda(mesh_prim("cloth", layout)));
    const Scene scene =
        load_scene(write("scene.json", R"({"duration": 0, "cloths": [{"mesh": "garment.usda"}]})"));
    EXPECT_EQ(scene.cloths.at(0).mesh.pattern,
              (std::vector<float>{0, 0, 1, 0, 1, 2, 0, 0, 1, 2, 0, 2, 1, 0, 3, 0, 1, 2}))
        << layout;
  }
}

TEST_F(Usd, SubsetsAreGroupsAndHolesAreLeftOut) {
  const std::string subset = R"(def GeomSubset "front" {
      uniform token elementType = "face"
      int[] indices = [0]
  })";
  EXPECT_EQ(load(usda(mesh_prim("cloth", subset))).groups, (TriangleGroups{{"front", {0, 1}}}));
  EXPECT_EQ(load(usda(mesh_prim("cloth", "int[] holeIndices = [0]"))).mesh.triangles,
            (std::vector<Triangle>{{1, 4, 2}}));
}

TEST_F(Usd, OneOfSeveralMeshesMustBeChosen) {
  const std::string text = usda(mesh_prim("shirt") + "def Xform \"avatar\" {\n" + mesh_prim("skin") + "}");
  const auto chosen = [&](const std::string& prim) { return load(text, {{}, {}, prim}).prim; };
  EXPECT_TRUE(mentions(refusal([&] { chosen(""); }), {"garment.usda", "--prim", "/shirt, /avatar/skin"}));
  EXPECT_TRUE(mentions(refusal([&] { chosen("/hat"); }), {"/hat", "/shirt, /avatar/skin"}));
  EXPECT_EQ(chosen("shirt"), "/shirt");
  EXPECT_EQ(chosen("/avatar"), "/avatar/skin");
}

TEST_F(Usd, FaultsAreNamed) {
  const auto changed = [](std::string_view from, std::string_view to) {
    std::string geometry = kGeometry;
    replace_all(geometry, from, to);
    return usda(mesh_prim("cloth", "", geometry));
  };
  const std::vector<std::pair<std::string, std::string>> faults{
      {"v 0 0 0\n", "OpenUSD cannot read it"},
      {usda(""), "no Mesh prim"},
      {changed("1, 4, 2]", "1, 5, 2]"), "no point 5"},
      {changed("[4, 3]", "[4, 4]"), "faceVertexCounts"},
      {changed("(3, 0, 0)", "(nan, 0, 0)"), "points[4]"},
      {usda(mesh_prim("cloth", R"(texCoord2f[] primvars:st = [(0, 0)] (interpolation = "vertex"))")),
       "primvars:st"}};
  for (const auto& fault : faults) {
    EXPECT_TRUE(mentions(refusal([&] { load(fault.first); }), {"garment.usda: ", fault.second}));
  }
}

TEST_F(Usd, TextMayComeFromWindows) {
  std::string text = "\ufeff" + usda(mesh_prim("cloth"));
  replace_all(text, "\n", "\r\n");
  EXPECT_EQ(load(text).mesh.triangles.size(), 3);
}

}  // namespace
}  // namespace muslin::tools
