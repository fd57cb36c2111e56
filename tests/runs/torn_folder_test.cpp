// Run folders of torn cloth, with frames that are made by hand.
#include "capi/io/views.h"
#include "src/io/run/run_folder.h"
#include "src/io/scene/scene_file.h"
#include "tests/tools/command.h"
#include "tools/measure/survey.h"
#include "tools/render/picture.h"

namespace muslin::tools {
namespace {

using Numbers = std::vector<uint32_t>;

/// Two squares of two triangles each, with vertices 0 to 3 and 4 to 7.
class TornFolder : public Command {
 protected:
  /// The second square parts along its diagonal in frame 1, and the first at one end of it in frame 3. The
  /// loose triangle rises by 0.1 m a frame, held at one corner.
  void SetUp() override {
    Command::SetUp();
    write("square.obj", kSquareObj);
    scene = load_scene(write("scene.json", R"({"duration": 1, "grippers": [{"name": "hand", "closed": []}],
        "cloths": [{"mesh": "square.obj"}, {"mesh": "square.obj", "position": [0.2, 0, 0]}]})"));
    const auto parted = std::make_shared<const Topology>(
        Topology{{0, 1, 2, 0, 2, 3, 4, 5, 6, 8, 9, 7}, {0, 1, 2, 3, 4, 5, 6, 7, 4, 6}});
    const auto nicked = std::make_shared<const Topology>(
        Topology{{10, 1, 2, 0, 2, 3, 4, 5, 6, 8, 9, 7}, {0, 1, 2, 3, 4, 5, 6, 7, 4, 6, 0}});
    RunFolder folder(path("out"), scene);
    for (const auto& topology : {whole_topology(scene.cloths), parted, parted, nicked}) {
      Frame frame;
      frame.time = static_cast<double>(frames.size());
      frame.topology = topology;
      for (uint32_t vertex = 0; vertex < topology->parents.size(); ++vertex) {
        const size_t parent = topology->parents[vertex];
        const Cloth& cloth = scene.cloths[parent / 4];
        const Vector3 p = cloth.pose.to_world(load_vector(&cloth.mesh.positions[3 * (parent % 4)]));
        const double z = vertex >= 7 && vertex <= 9 ? 0.1 * frame.time : 0;
        for (const double value : {p.x(), p.y(), z}) frame.positions.push_back(static_cast<float>(value));
        frame.held.push_back(vertex == 9 ? 0 : -1);
      }
      frame.contact_forces.resize(scene.vertex_count());
      folder.append(frame);
      frames.push_back(frame);
    }
  }

  Scene scene;
  std::vector<Frame> frames;
};

TEST_F(TornFolder, OldArraysKeepTheirShapesAndNewOnesListWhatChanged) {
  EXPECT_EQ(array<float>("positions").shape, (std::vector<size_t>{4, 8, 3}));
  EXPECT_EQ(array<int32_t>("held").shape, (std::vector<size_t>{4, 8}));
  EXPECT_EQ(array<int32_t>("triangles").values, (std::vector{0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7}));
  EXPECT_EQ(array<int32_t>("torn_vertices").values, (std::vector{1, 4, 1, 6, 3, 0}));
  EXPECT_EQ(array<int32_t>("torn_corners").values, (std::vector{1, 3, 0, 8, 1, 3, 1, 9, 3, 0, 0, 10}));
  EXPECT_EQ(array<float>("torn_positions").shape, (std::vector<size_t>{2 + 2 + 3, 3}));
  EXPECT_EQ(array<int32_t>("torn_held").values, (std::vector{-1, 0, -1, 0, -1, 0, -1}));
}

TEST_F(TornFolder, FramesComeBackWholeInAnyOrder) {
  const Recording recording(path("out"));
  for (const size_t index : {3, 0, 2, 1, 3}) {
    const Frame frame = recording.frame(index);
    EXPECT_EQ(frame.positions, frames[index].positions);
    EXPECT_EQ(frame.held, frames[index].held);
    EXPECT_EQ(frame.topology->triangles, frames[index].topology->triangles);
    EXPECT_EQ(frame.topology->parents, frames[index].topology->parents);
  }
  const Frame earlier = recording.frame(1);
  EXPECT_EQ(recording.frame(2).topology, earlier.topology);
}

TEST_F(TornFolder, BetweenFramesNewVerticesLeaveFromTheirCorners) {
  const Frame frame = Recording(path("out")).at(0.5);
  EXPECT_EQ(frame.topology->triangles, frames[1].topology->triangles);
  ASSERT_EQ(frame.held.size(), 10);
  EXPECT_LT((load_vector(&frame.positions.at(3 * 9)) - Vector3{0.3, 0.1, 0.05}).norm(), 1e-7);
}

TEST_F(TornFolder, RowsOfAFrameThatAKillCutShortDoNotCount) {
  write_npy<double>(path("out/times.npy"), {}, {0, 1, 2});
  EXPECT_EQ(Recording(path("out")).at(2).positions, frames[2].positions);
}

TEST_F(TornFolder, GoingOnFromAnyFrameGivesTheSameFiles) {
  const auto files = [&] {
    std::string bytes;
    for (const char* name : {"times.npy", "positions.npy", "held.npy", kTornVerticesName, kTornCornersName,
                             kTornPositionsName, kTornHeldName}) {
      bytes += read(concat("out/", name));
    }
    return bytes;
  };
  const std::string expected = files();
  for (size_t kept = 1; kept <= frames.size(); ++kept) {
    Report so_far;
    so_far.frames = kept;
    RunFolder folder(Recording(path("out")), scene, so_far);
    EXPECT_EQ(Recording(path("out")).times().size(), kept);
    EXPECT_EQ(std::filesystem::exists(path("out") / kTornVerticesName), kept > 1);
    for (size_t index = kept; index < frames.size(); ++index) folder.append(frames[index]);
    EXPECT_TRUE(files() == expected) << kept;
  }
}

TEST_F(TornFolder, MeasurementsFollowTheTornMesh) {
  const Survey survey = survey_run(path("out"));
  const auto last = [&](const char* key) { return find_topic(survey.cloths[1].series, key)->values.back(); };
  // Untorn, two of its edges would have grown from 0.1 m to 0.32 m.
  EXPECT_NEAR(last("stretch/greatest"), 0, 1e-6);
  EXPECT_NEAR(last("height"), 0.3, 1e-6);
  EXPECT_EQ(last("crossings/between_cloths"), 0);
  EXPECT_EQ(survey.cloths[1].moments.at(0).holds.at(0).vertices, Numbers{5});
  EXPECT_EQ(survey.cloths[0].moments.at(0).holds.at(0).vertices, Numbers{});
  EXPECT_TRUE(mentions(survey.warnings.at(0), {"torn from 1 s on", "leave the tears out"}));
}

TEST_F(TornFolder, PictureIsThatOfTheSamePiecesCutApart) {
  const Frame& frame = frames[1];
  Scene cut = scene;
  cut.cloths[1].mesh.positions.resize(3 * 6);
  cut.cloths[1].mesh.triangles = {0, 1, 2, 4, 5, 3};
  Frame apart = frame;
  apart.topology = whole_topology(cut.cloths);
  EXPECT_TRUE(draw_picture(ContentsView(scene), FrameView(frame)).rgb ==
              draw_picture(ContentsView(cut), FrameView(apart)).rgb);
}

TEST_F(TornFolder, DamageIsNamed) {
  const auto with = [&](const std::string& name, size_t width, const std::vector<int32_t>& values) {
    const std::string before = read("out/" + name);
    write_npy(path("out/" + name), {width}, values);
    std::string message = refusal([&] { survey_run(path("out")); });
    write("out/" + name, before);
    return message;
  };
  EXPECT_TRUE(mentions(with(kTornVerticesName, 2, {1, 8}), {kTornVerticesName, "vertex 8"}));
  EXPECT_TRUE(mentions(with(kTornVerticesName, 2, {2, 4, 1, 6}), {"row 1", "decrease"}));
  EXPECT_TRUE(mentions(with(kTornVerticesName, 2, {0, 4, 0, 6, 0, 0}), {kTornPositionsName, "needs 12"}));
  EXPECT_TRUE(mentions(with(kTornCornersName, 4, {1, 4, 0, 8}), {kTornCornersName, "no such triangle"}));
  EXPECT_TRUE(mentions(with(kTornCornersName, 4, {1, 0, 0, 10}), {"vertex 10"}));
  EXPECT_TRUE(mentions(with(kTornCornersName, 4, {1, 0, 0, 8}), {"vertex 8"}));
  EXPECT_TRUE(mentions(with(kTornCornersName, 4, {1, 0, -1, 8}), {"negative"}));
  std::filesystem::remove(path("out") / kTornVerticesName);
  EXPECT_TRUE(mentions(refusal([&] { survey_run(path("out")); }), {kTornVerticesName, "no such file"}));
}

TEST_F(TornFolder, NewRunRemovesTheTears) {
  const RunFolder again(path("out"), scene);
  for (const char* name : {kTornVerticesName, kTornCornersName, kTornPositionsName, kTornHeldName})
    EXPECT_FALSE(std::filesystem::exists(path("out") / name)) << name;
}

}  // namespace
}  // namespace muslin::tools
