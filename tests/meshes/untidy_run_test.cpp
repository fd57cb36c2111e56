// Untidy files run as the clean one does, and results keep their vertex order.
#include "src/support/mesh_arrays.h"
#include "tests/meshes/samples.h"
#include "tests/tools/command.h"

namespace muslin::tools {
namespace {

class UntidyRun : public Command {
 protected:
  /// Where the vertices are after swinging from the pinned ones for a while.
  std::vector<Vector3> swing(const Mesh& mesh, const std::string& pins = "0, 4",
                             const std::string& cloth_keys = "", const std::string& scene_keys = "") {
    write("sheet.obj", as_obj(mesh));
    const Outcome outcome =
        run(R"({"duration": 0.2, "fps": 5, "gravity": [2, 3, -9.81], "cloths": [{"mesh": "sheet.obj",
        "pins": [{"vertices": [)" +
                pins + "]}]" + cloth_keys + "}]" + scene_keys + "}",
            {"--threads", "1"});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    messages = outcome.err;
    const std::vector<float> values = array<float>("positions").values;
    return from_arrays(std::span(values).last(3 * mesh.positions.size()), {}).positions;
  }

  const Mesh clean = grid(4, 0.05);
  std::string messages;
};

TEST_F(UntidyRun, SplitSeamsMixedWindingAndUnusedVerticesChangeNothing) {
  std::vector<Vector3> expected = swing(clean);
  ASSERT_GT(expected.back().y(), 0.03);
  Mesh untidy = clean;
  const std::vector<uint32_t> originals = split_off(untidy, 0, 12);
  for (size_t t = 0; t < untidy.triangles.size(); t += 3) std::ranges::reverse(untidy.triangles[t]);
  untidy.triangles.push_back(untidy.triangles[20]);
  // The first seven vertices now have faces only on their copies, and so stay where they are.
  const std::vector<Vector3> moved = expected;
  for (const uint32_t original : originals) expected.push_back(moved[original]);
  std::copy_n(clean.positions.begin(), 7, expected.begin());
  const auto copy_of = [&](uint32_t vertex) {
    return 25 + (std::ranges::find(originals, vertex) - originals.begin());
  };
  // Another order of vertices is another order of sweeps, so this is the solver's error.
  EXPECT_TRUE(are_near(swing(untidy, concat(copy_of(0), ", ", copy_of(4))), expected, 2e-4));
  EXPECT_TRUE(mentions(messages, {"welded", "1 repeated face", "7 unused vertices"}));
}

TEST_F(UntidyRun, PinsAndGrippersReachAVertexThroughItsCopy) {
  const auto gripping = [](int vertex) {
    return concat(R"(, "grippers": [{"closed": [[0, 1]], "vertices": [)", vertex, "]}]");
  };
  std::vector<Vector3> expected = swing(clean, "5", "", gripping(6));
  Mesh split = clean;
  for (const uint32_t original : split_off(split, 8, 16)) expected.push_back(expected[original]);
  EXPECT_TRUE(are_near(swing(split, "25", "", gripping(26)), expected, 0));
  const std::vector<int32_t> held = array<int32_t>("held").values;
  EXPECT_EQ(std::ranges::count(std::span(held).last(35), 0), 2);
}

TEST_F(UntidyRun, PanelsStayApartIfAskedOrStitched) {
  Mesh split = grid(1, 0.1);
  split_off(split, 1, 2);  // 4 and 5 are copies of 0 and 3
  split.positions[2].y() = 0.05;
  EXPECT_LT(swing(split, "0, 1, 3", R"(, "weld": false)").at(4).z(), -0.1);
  EXPECT_TRUE(mentions(messages, {"2 pieces"}));
  EXPECT_GT(swing(split, "0, 1, 3", R"(, "stitches": [[0, 4], [5, 3]])").at(4).z(), -0.001);
  EXPECT_FALSE(mentions(messages, {"welded"}));
}

TEST_F(UntidyRun, PanelsStayApartIfTheirCopiesHaveDifferentHolders) {
  Mesh split = grid(1, 0.1);
  split_off(split, 1, 2);
  split.positions[2].y() = 0.05;
  const std::string gripper = R"(, "grippers": [{"closed": [[0, 1]], "vertices": 4}])";
  const std::vector<Vector3> expected = swing(split, "0, 1, 3", R"(, "weld": false)", gripper);
  EXPECT_TRUE(are_near(swing(split, "0, 1, 3", "", gripper), expected, 0));
  EXPECT_TRUE(mentions(messages, {"left unwelded"}));
}

TEST_F(UntidyRun, PocketOnCopiedVerticesStaysOn) {
  Mesh pocket = clean;
  pocket.positions.insert(pocket.positions.end(), {{0.05, 0.02, -0.1}, {0.1, 0.02, -0.1}});
  pocket.triangles.insert(pocket.triangles.end(), {{16, 17, 26}, {16, 26, 25}});
  Mesh split = pocket;
  split_off(split, 32, 34);
  const std::vector<Vector3> expected = swing(pocket);
  EXPECT_NEAR((expected[25] - expected[16]).norm(), std::hypot(0.02, 0.05), 1e-3);
  const std::vector<Vector3> found = swing(split);
  EXPECT_TRUE(are_near({found.begin() + 27, found.end()},
                       {expected[16], expected[17], expected[26], expected[25]}, 2e-4));
}

}  // namespace
}  // namespace muslin::tools
