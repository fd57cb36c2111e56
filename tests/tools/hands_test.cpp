// Moves, landmarks, grippers and bodies with mass, from a scene's keys to its frames.
#include <numbers>

#include "tests/tools/play.h"
#include "tests/tools/scratch.h"

namespace muslin::tools {
namespace {

using std::numbers::pi;
using std::numbers::sqrt2;

constexpr double kGravity = 9.81;
constexpr const char* kWeightless = R"("gravity": [0, 0, 0], )";

class Hands : public Scratch {
 protected:
  /// A second in a vacuum, with a level sheet of 0.1 m and 2 g.
  Scene load(const std::string& scene_keys, const std::string& cloth_keys = "", double air_damping = 0) {
    return load_scene(write("scene.json", concat(R"({"duration": 1, "fps": 20, )", scene_keys,
                                                 R"(, "air": {"density": 0, "damping": )", air_damping,
                                                 R"(}, "cloths": [{"fabric": {"density": 0.2}, "mesh":
        {"generator": "sheet", "width": 0.1, "length": 0.1, "cell": 0.025})",
                                                 cloth_keys, "}]}")));
  }

  Play move(const std::string& body_keys, const std::string& cloth_keys = "") {
    return Play(load(concat(kWeightless, R"("bodies": [{)", body_keys, "}]"), cloth_keys));
  }

  Cloth shirt(const std::string& mesh_keys) {
    return load_scene(write("scene.json", R"({"duration": 0, "cloths": [{"mesh": {"generator": "tshirt", )" +
                                              mesh_keys + "}}]}"))
        .cloths.at(0);
  }
};

testing::AssertionResult is_at(const Vector3& found, const Vector3& expected, double tolerance = 1e-6) {
  if ((found - expected).norm() <= tolerance) return testing::AssertionSuccess();
  return testing::AssertionFailure() << concat("at ", found.x(), ", ", found.y(), ", ", found.z(),
                                               " and not ", expected.x(), ", ", expected.y(), ", ",
                                               expected.z());
}

Vector3 body_point(const Play& play, double time, const Vector3& point = Vector3::Zero()) {
  return play.at(time).poses.at(0).to_world(point);
}

ptrdiff_t count_held(const Frame& frame, int32_t gripper = 0) {
  return std::ranges::count(frame.held, gripper);
}

TEST_F(Hands, WaypointsAreEasedAndWaitedAt) {
  const Play play = move(R"("position": [0, 0, 1], "moves": [{"until": 0.4, "to": [1, 0, 1]},
      {"from": 0.5, "until": 0.7, "by": [0, 1, 0], "ease": "none"},
      {"until": 0.8, "by": [0, 0, 1], "ease": "in"}, {"until": 0.9, "by": [0, 0, 1], "ease": "out"}])");
  EXPECT_TRUE(is_at(body_point(play, 0.1), {(1 - sqrt2 / 2) / 2, 0, 1}));
  EXPECT_TRUE(is_at(body_point(play, 0.45), {1, 0, 1}));
  EXPECT_TRUE(is_at(body_point(play, 0.55), {1, 0.25, 1}));
  EXPECT_TRUE(is_at(body_point(play, 0.75), {1, 1, 2 - sqrt2 / 2}));
  EXPECT_TRUE(is_at(body_point(play, 0.85), {1, 1, 2 + sqrt2 / 2}));
  EXPECT_TRUE(is_at(body_point(play, 1), {1, 1, 3}));
}

TEST_F(Hands, APointOfTheBodyKeepsToThePathWhileTheBodyTurns) {
  const Play play = move(R"("moves": [
      {"until": 0.5, "point": [1, 0, 0], "to": [1, 0, 2], "orientation": [1, 0, 0, 1], "ease": "none"},
      {"until": 1, "point": [1, 0, 0], "turn": [0, 0, 4.71238898038469]}])");
  EXPECT_TRUE(is_at(body_point(play, 0.2, {1, 0, 0}), {1, 0, 0.8}));
  EXPECT_TRUE(is_at(body_point(play, 0.5), {1, -1, 2}));
  EXPECT_TRUE(is_at(body_point(play, 0.75), {1 + sqrt2 / 2, sqrt2 / 2, 2}));  // the longer way round
  EXPECT_TRUE(is_at(body_point(play, 1), {0, 0, 2}));
}

TEST_F(Hands, AnArcTurnsTheBodyAboutItsLine) {
  const Play play = move(R"("position": [3, 0, 0], "moves": [
      {"until": 0.5, "about": {"point": [1, 5, 0], "axis": [0, -2, 0]}, "angle": 3.141592653589793},
      {"until": 1, "about": {"point": [0, 0, 0], "toward": [0, 1, 0]}, "to": [0, 2, -3]}])");
  EXPECT_TRUE(is_at(body_point(play, 0.25), {1, 0, 2}));
  EXPECT_TRUE(is_at(body_point(play, 0.25, {1, 0, 0}), {1, 0, 3}));
  EXPECT_TRUE(is_at(body_point(play, 0.5), {-1, 0, 0}));
  // Halfway through three quarters of a turn, from a radius of 1 to one of 3.
  EXPECT_TRUE(is_at(body_point(play, 0.75), {sqrt2, 1, sqrt2}));
  EXPECT_TRUE(is_at(body_point(play, 1), {0, 2, -3}));
}

TEST_F(Hands, MovesAimAtALandmarkWhereItIsThen) {
  const Play play = move(R"("position": {"landmark": "corner_top_left", "offset": [0, 0, 0.1]}, "moves": [
      {"from": 0.2, "until": 0.4, "to": {"landmark": ["corner_top_right", "corner_bottom_right"], "z": 0.3}},
      {"until": 1, "to": {"landmark": "corner_top_right"}, "aim": "follow"}])",
                         R"(, "position": [0, 0, 1], "velocity": [0.5, 0, 0])");
  EXPECT_TRUE(is_at(body_point(play, 0), {-0.05, 0.05, 1.1}));
  EXPECT_TRUE(is_at(body_point(play, 0.4), {0.15, 0, 0.3}, 1e-4));
  // It follows one step of 1/120 s behind.
  EXPECT_TRUE(is_at(body_point(play, 1), {0.55 - 0.5 / 120, 0.05, 1}, 1e-4));
}

TEST_F(Hands, PaceSpeedsUpMovesMotionFilesAndGrippers) {
  write("path.csv", "t,x,y,z\n0,0,0,0\n4,0,4,0\n");
  write("square.obj", kSquareObj);
  SceneOverrides overrides;
  overrides.pace = 4;
  const Play play(load_scene(write("scene.json", R"({"duration": 4, "fps": 20, "gravity": [0, 0, 0],
      "cloths": [{"mesh": "square.obj"}], "grippers": [{"closed": [[1, 2]]}],
      "bodies": [{"moves": [{"from": 1, "until": 3, "to": [2, 0, 0]}]}, {"motion": "path.csv"}]})"),
                             overrides));
  EXPECT_EQ(play.frames.back().time, 1);
  EXPECT_TRUE(is_at(body_point(play, 0.5), {1, 0, 0}));
  EXPECT_TRUE(is_at(play.at(0.5).poses[1].position, {0, 2, 0}));
  for (const Frame& frame : play.frames) {
    EXPECT_EQ(count_held(frame) > 0, frame.time > 0.24 && frame.time < 0.49) << frame.time;
  }
}

TEST_F(Hands, AGripperCarriesWhatIsInReachAndHandsItOver) {
  const Play play(load(concat(kWeightless, R"("bodies": [
      {"name": "a", "moves": [{"from": 0.1, "until": 0.4, "by": [0, 0, 0.1]}]},
      {"name": "b", "position": [0.05, 0.05, 0.1], "moves": [{"from": 0.6, "until": 0.9, "by": [0.1, 0, 0]}]}],
      "grippers": [{"body": "a", "point": [0.05, 0.05, 0], "radius": 0.03, "closed": [[0.1, 0.6]]},
                   {"body": "b", "radius": 0.001, "closed": [[0.5, 2]]}])")));
  const Frame& start = play.at(0.1);
  for (size_t v = 0; v < start.held.size(); ++v) {
    EXPECT_EQ(start.held[v],
              (load_vector(&start.positions[3 * v]) - Vector3{0.05, 0.05, 0}).norm() < 0.03 ? 0 : -1);
  }
  EXPECT_EQ(count_held(play.at(0.05)), 0);
  EXPECT_EQ(play.at(0.5).held[play.vertex("corner_top_right")], 1);
  EXPECT_EQ(count_held(play.at(0.5)), count_held(start) - 1);
  EXPECT_EQ(count_held(play.at(0.6)), 0);
  EXPECT_TRUE(is_at(play.where("corner_top_right", play.at(1)), {0.15, 0.05, 0.1}, 1e-4));
}

TEST_F(Hands, AGripperTakesAListAndKeepsASubset) {
  const Play play(load(concat(kWeightless, R"("grippers": [{"closed": [[0, 2]],
      "vertices": ["corner_top_left", "corner_top_right", "center", "edge_bottom"],
      "keep": [{"at": 0.2, "count": 3, "near": [0, 1, 0]}, {"at": 0.4, "count": 1},
               {"at": 0.6, "vertices": ["center", "edge_bottom"]}]}])")));
  EXPECT_EQ(count_held(play.at(0)), 4);
  EXPECT_EQ(count_held(play.at(0.2)), 3);
  EXPECT_EQ(play.at(0.2).held[play.vertex("edge_bottom")], -1);
  EXPECT_EQ(count_held(play.at(1)), 1);
  EXPECT_EQ(play.at(1).held[play.vertex("center")], 0);
  ASSERT_EQ(play.warnings.size(), 1);
  EXPECT_TRUE(mentions(play.warnings[0], {"keep[2]", "\"gripper0\" holds only 1"}));
}

TEST_F(Hands, SpacingThinsOutThePatch) {
  const Play play(load(concat(kWeightless, R"("grippers": [{"closed": [[0, 0.5]], "radius": 1},
      {"closed": [[0.6, 2]], "radius": 1, "spacing": 0.04}])")));
  EXPECT_EQ(count_held(play.at(0)), play.scene.cloths[0].mesh.vertex_count());
  // Each vertex that is taken rules out its neighbours, of which even a corner has two.
  EXPECT_LE(count_held(play.at(1), 1), count_held(play.at(0)) / 2);
  EXPECT_GE(count_held(play.at(1), 1), 4);
}

TEST_F(Hands, SofteningSagsTenfoldAndEndsWithTheSpan) {
  const Play play(load(R"("grippers": [{"vertices": "edge_top", "closed": [[0, 1]], "compliance": 0.05,
      "soften": {"interval": 0.5, "count": 1}}])",
                       R"(, "orientation": [1, 1, 0, 0])", 40));
  const double sag = 0.05 * 0.002 * kGravity;
  EXPECT_NEAR(0.05 - play.where("edge_top", play.at(0.5)).z(), sag, 0.05 * sag);
  EXPECT_NEAR(0.05 - play.where("edge_top", play.at(0.95)).z(), 10 * sag, 0.5 * sag);
  EXPECT_EQ(count_held(play.at(0.95)), 1);
  EXPECT_EQ(count_held(play.at(1)), 0);
}

TEST_F(Hands, ClothSlipsFromAWeakGripper) {
  const auto held_at_end = [&](double limit) {
    return count_held(
        Play(load(concat(R"("grippers": [{"closed": [[0, 2]], "max_force": )", limit, "}]"), "", 20)).at(1));
  };
  const double weight = 0.002 * kGravity;
  EXPECT_EQ(held_at_end(0.5 * weight), 0);
  EXPECT_GT(held_at_end(3 * weight), 0);
}

TEST_F(Hands, APadSparesTheHeldPatch) {
  const auto push = [&](const std::string& pad) {
    const Play play(load(concat(kWeightless, R"("bodies": [{"position": [0, 0, 0.02],
        "shapes": [{"name": "tip", "type": "sphere", "radius": 0.01}], "moves": [{"until": 0.5, "to": [0, 0, 0.005]}]}],
        "grippers": [{"radius": 1, "compliance": 1, "closed": [[0, 2]])",
                                pad, "}]")));
    return -play.where("center", play.at(1)).z();
  };
  EXPECT_GT(push(""), 0.002);
  EXPECT_NEAR(push(R"(, "pad": "tip")"), 0, 1e-6);
}

TEST_F(Hands, ClosingOnNothingNamesTheGripper) {
  const Play play(load(R"("grippers": [{"name": "idle", "point": [1, 0, 0], "closed": [[0.5, 2]]}])"));
  ASSERT_EQ(play.warnings.size(), 1);
  EXPECT_TRUE(mentions(play.warnings[0], {"gripper \"idle\" closed on nothing"}));
}

TEST_F(Hands, ABodyWithMassIsRecordedWhereItActuallyIs) {
  const Play play(load(R"("bodies": [
      {"mass": 0.1, "inertia": [1e-3, 1e-3, 1e-3], "moves": [{"until": 0.2, "by": [0.1, 0, 0]}],
       "drive": {"stiffness": [400, 400, 100], "damping": 8, "angular_stiffness": 1}},
      {"mass": 2, "inertia": [1, 1, 1], "gravity_scale": 0, "velocity": [0, 1, 0], "angular_velocity": [0, 0, 0.5]}])"));
  EXPECT_TRUE(is_at(body_point(play, 1), {0.1, 0, -0.1 * kGravity / 100}, 1e-4));
  EXPECT_TRUE(is_at(play.at(1).poses[1].to_world({1, 0, 0}), {std::cos(0.5), 1 + std::sin(0.5), 0}, 1e-3));
}

TEST_F(Hands, ShirtStylesReachTheGenerator) {
  const auto height = [](const Cloth& cloth) {
    Bounds box;
    for (const Vector3& p : from_arrays(cloth.mesh.positions, cloth.mesh.triangles).positions) box.extend(p);
    return box.sizes().z();
  };
  const Cloth sewn = shirt(R"("cell": 0.04, "posture": "flat", "layer_gap": 0.004)");
  const Cloth single = shirt(R"("cell": 0.04, "posture": "flat", "layers": 1)");
  EXPECT_GE(height(sewn), 0.004);
  EXPECT_LT(height(sewn), 0.012);
  EXPECT_EQ(height(single), 0);
  EXPECT_TRUE(sewn.stitches.empty());
  EXPECT_FALSE(shirt(R"("cell": 0.04, "seams": "stitched")").stitches.empty());
  EXPECT_NE(shirt(R"("cell": 0.04, "neck": "notch")").mesh.positions,
            shirt(R"("cell": 0.04)").mesh.positions);
}

TEST_F(Hands, LandmarksFoundOnABareMeshAgreeWithTheGenerators) {
  const Cloth cloth = shirt(R"("cell": 0.02)");
  const Mesh mesh = from_arrays(cloth.mesh.positions, cloth.mesh.triangles);
  for (const Quaternion& turn :
       {Quaternion::Identity(), rotation_about({0, 0, 1}, pi), rotation_about({1, 0, 0}, -pi / 2)}) {
    const std::vector<Landmark> found = find_shirt_landmarks(rotated(mesh, turn), "");
    ASSERT_EQ(found.size(), cloth.landmarks.size());
    for (const Landmark& expected : cloth.landmarks) {
      const auto match = std::ranges::find(found, expected.name, &Landmark::name);
      ASSERT_NE(match, found.end()) << expected.name;
      // A bare mesh shows no seams, so two cells are allowed.
      EXPECT_TRUE(is_at(mesh.positions[match->vertex], mesh.positions[expected.vertex], 0.04))
          << expected.name;
    }
  }
}

TEST_F(Hands, AClothCanNameItsOwnLandmarks) {
  const Play play = move("", R"(, "position": [0, 0, 1], "pins": [{"vertices": ["tag"]}],
      "landmarks": [{"name": "tag", "near": [1, -1, 1]}, {"name": "center", "vertex": 2}])");
  EXPECT_EQ(play.vertex("tag"), play.vertex("corner_bottom_right"));
  EXPECT_EQ(play.vertex("center"), 2);
  EXPECT_EQ(play.scene.cloths[0].pins.at(0).vertices.at(0), play.vertex("tag"));
}

TEST_F(Hands, MistakesAreNamedWithTheirPlace) {
  const auto body = [](const std::string& keys) { return R"("bodies": [{)" + keys + "}]"; };
  const auto step = [&](const std::string& keys) { return body(R"("moves": [{"until": 1, )" + keys + "}]"); };
  const auto gripper = [](const std::string& keys) {
    return R"("grippers": [{"closed": [[1, 2]], )" + keys + "}]";
  };
  const std::vector<std::pair<std::string, std::vector<std::string>>> mistakes{
      {body(R"("moves": [{"until": 1}, {"until": 1}])"), {"moves[1].until", "after"}},
      {body(R"("moves": [{"until": 1}, {"from": 0.5, "until": 2}])"), {"moves[1].from", "1 s or later"}},
      {body(R"("motion": [{"until": 1}])"), {"motion", "\"moves\""}},
      {step(R"("to": {"landmark": "centre"})"), {"to.landmark", "\"centre\"", "\"center\""}},
      {step(R"("to": "center")"), {"moves[0].to", "{\"landmark\": \"center\"}"}},
      {step(R"("to": [0, 0, 0], "by": [0, 0, 0])"), {"moves[0].by", "\"to\""}},
      {step(R"("angle": 1)"), {"moves[0].angle", "\"about\""}},
      {step(R"("about": {"point": [0, 0, 0], "axis": [0, 0, 0]})"), {"about.axis", "no direction"}},
      {step(R"("about": {"point": [0, 0, 0], "axis": [0, 0, 1]})"), {"moves[0]", "\"angle\""}},
      {body(R"("velocity": [1, 0, 0])"), {"velocity", "\"mass\""}},
      {body(R"("mass": 1, "moves": [])"), {"moves", "\"drive\""}},
      {body(R"("mass": 1, "drive": {"stiffness": -1})"), {"drive.stiffness", "-1"}},
      {body(R"("mass": 1, "inertia": [1, 1, -1])"), {"bodies[0]", "inertia"}},
      {R"("grippers": [{}])", {"grippers[0]", "\"closed\" is missing"}},
      {R"("grippers": [{"closed": [1, 2]}])", {"closed", "list of spans"}},
      {R"("grippers": [{"closed": [[0, 2], [1, 3]]}])", {"closed[1]", "one after another"}},
      {gripper(R"("body": "ghost")"), {"grippers[0].body", "ghost"}},
      {gripper(R"("radius": -1)"), {"grippers[0]", "radius"}},
      {gripper(R"("compliance": -1)"), {"grippers[0]", "compliance"}},
      {gripper(R"("vertices": [1], "radius": 1)"), {"radius", "\"vertices\""}},
      {gripper(R"("vertices": [0])"), {"vertices", "pinned"}},
      {gripper(R"("soften": {"interval": 1e-12})"), {"soften.interval", "or more"}},
      {gripper(R"("soften": {"interval": 1})"), {"closed[0]", "\"soften\""}},
      {gripper(R"("keep": [{"at": 3, "count": 1}])"), {"keep[0].at", "not closed"}},
      {gripper(R"("pad": "cloth0")"), {"pad", "found a cloth"}},
  };
  for (const auto& mistake : mistakes) {
    const std::string message =
        refusal([&] { Play(load(mistake.first, R"(, "pins": [{"vertices": [0]}])")); });
    EXPECT_TRUE(mentions(message, {"scene.json: "}));
    EXPECT_TRUE(mentions(message, mistake.second));
  }
}

}  // namespace
}  // namespace muslin::tools
