// muslin check, the limits on input, and folders that cannot be written.
#include "src/io/formats/motion_csv.h"
#include "src/io/formats/npy.h"
#include "src/io/play/schedule.h"
#include "src/io/scene/scene_file.h"
#include "tests/runs/files.h"
#include "tests/tools/command.h"
#include "tests/tools/play.h"

namespace muslin::tools {
namespace {

std::string square_with(const std::string& keys, const std::string& cloth_keys = "") {
  return R"({"duration": 0.1, "fps": 10, "cloths": [{"mesh": "square.obj")" + cloth_keys + "}]" + keys + "}";
}

std::string repeated(std::string_view text, size_t count) {
  std::string all;
  for (size_t i = 0; i < count; ++i) all += text;
  return all;
}

class BadInput : public Command {
 protected:
  void SetUp() override {
    Command::SetUp();
    write("square.obj", std::string(kSquareObj) + "v 5 5 5\n");
  }

  Outcome check(const std::string& scene, const std::string& option = "--threads=1") {
    write("scene.json", scene);
    return invoke({"check", "scene.json", option});
  }

  testing::AssertionResult is_refused(const std::string& scene, const std::vector<std::string>& phrases) {
    const Outcome outcome = check(scene);
    if (outcome.status != 2)
      return testing::AssertionFailure() << "status " << outcome.status << ": " << outcome.err;
    return mentions(outcome.err, phrases);
  }
};

TEST_F(BadInput, CheckDescribesASceneAndWritesNothing) {
  const Outcome outcome =
      check("\ufeff// a comment\n" + square_with(R"(, "bodies": [{"name": "hand"}])"), "--duration=1e5");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  // A frame has a time, five vertices, a pose and a wrench: 8 + 60 + 56 + 48 bytes.
  EXPECT_TRUE(
      mentions(outcome.out, {"can be run", "5 vertices, 2 triangles", "\"hand\"", "1000001", "172 MB"}));
  EXPECT_EQ(files_in(path("")).size(), 4) << "the mesh, the scene, stdout and stderr";
}

TEST_F(BadInput, CheckFailsOnWarningsOnlyIfStrict) {
  const std::string scene =
      square_with(R"(, "grippers": [{"name": "left", "point": [0, 0, 1], "closed": [[0, 1]]}])");
  const Outcome outcome = check(scene);
  EXPECT_EQ(outcome.status, 0);
  EXPECT_TRUE(mentions(outcome.err, {"warning", "\"left\""}));
  EXPECT_EQ(check(scene, "--strict").status, 2);
}

TEST_F(BadInput, GripperVertexThatNoFaceUses) {
  EXPECT_TRUE(is_refused(square_with(R"(, "grippers": [{"closed": [[0.05, 1]], "vertices": [0, 4]}])"),
                         {"grippers[0].vertices", "no face uses vertex 4"}));
}

TEST_F(BadInput, VectorBeyondAMillion) {
  const auto moving = [](const char* by) {
    return square_with(concat(R"(, "bodies": [{"moves": [{"until": 1, "by": [0, )", by, ", 0]}]}]"));
  };
  EXPECT_EQ(check(moving("-1e6")).status, 0);
  EXPECT_TRUE(is_refused(moving("-1.1e6"), {"bodies[0].moves[0].by", "1e+06", "found -1.1e+06"}));
  EXPECT_TRUE(is_refused(square_with("", R"(, "position": [2e6, 0, 0])"), {"cloths[0].position", "2e+06"}));
}

TEST_F(BadInput, MotionBeyondAMillionIsRefusedIfTheRunGetsThere) {
  write("path.csv", "t,x,y,z\n0,0,0,0\n1,0,0,0\n2,0,3e6,0\n");
  const std::string scene = square_with(R"(, "bodies": [{"motion": "path.csv"}])");
  EXPECT_EQ(check(scene).status, 0);
  EXPECT_TRUE(mentions(check(scene, "--duration=1.5").err, {"path.csv", "t = 2 s", "3e+06"}));
}

TEST_F(BadInput, PlaneInAPad) {
  for (const char* pad : {"jaw", "face"}) {
    EXPECT_TRUE(is_refused(square_with(concat(R"(, "bodies": [{"name": "jaw", "shapes": [
        {"type": "sphere", "radius": 0.01}, {"name": "face", "type": "plane"}]}],
        "grippers": [{"closed": [], "pad": ")",
                                              pad, "\"}]")),
                           {"grippers[0]", "plane", "never leave"}));
  }

  const Scene scene = load_scene(write("scene.json", square_with(R"(, "bodies": [{"name": "jaw"}],
      "grippers": [{"closed": [], "pad": "jaw"}])")),
                                 {.duration = {}, .solver = {}, .backend = MUSLIN_BACKEND_CPU});
  const SceneWorld world(scene);
  muslin_shape_def plane = defaults(muslin_shape_def_init);
  plane.type = MUSLIN_SHAPE_PLANE;
  muslin_shape_id id = 0;
  EXPECT_EQ(muslin_body_add_shape(world.get(), world.bodies()[0], &plane, &id), MUSLIN_INVALID_ARGUMENT);
  EXPECT_TRUE(mentions(muslin_last_error(), {"gripper's pad", "plane"}));
}

TEST_F(BadInput, FilesOverTheLimitAreRefusedUnread) {
  for (const char* name : {"huge.csv", "huge.json"})
    std::filesystem::resize_file(write(name, ""), (1U << 30) + 1);
  const int64_t usual_kib = check(square_with("")).peak_kib;
  for (const Outcome& outcome :
       {check(square_with(R"(, "bodies": [{"motion": "huge.csv"}])")), invoke({"check", "huge.json"})}) {
    EXPECT_TRUE(mentions(outcome.err, {"huge.", "limit of 1 GiB"}));
    EXPECT_LT(outcome.peak_kib, usual_kib + 100'000);
  }
}

TEST_F(BadInput, RunsOverTheLimitsAreRefused) {
  EXPECT_TRUE(mentions(check(square_with(""), "--duration=2e7").err, {"100 million frames"}));
  EXPECT_TRUE(mentions(check(square_with(R"(, "solver": {"substep": 1e-6})"), "--duration=2e5").err,
                       {"100 billion substeps"}));
  EXPECT_TRUE(is_refused(R"({"duration": 1e12, "fps": 1e-12, "cloths": []})", {"100 billion substeps"}));
  // So no step has more substeps than the library takes.
  EXPECT_EQ(next_breakpoint(Scene(), 2, 1e6), 3);
}

TEST(Limits, ValuesLinesAndColumns) {
  EXPECT_TRUE(mentions(refusal([] { parse_scene('[' + repeated("0,", 10'000'000) + "0]", "a.json"); }),
                       {"a.json", "10 million values"}));
  Warnings warnings;
  const auto of_motion = [&](const std::string& text) {
    return refusal([&] { parse_motion_csv(text, "a.csv", warnings); });
  };
  EXPECT_TRUE(mentions(of_motion("t,x,y,z\n" + repeated(std::string(1000, '\n'), 20'000)),
                       {"a.csv", "20 million lines"}));
  EXPECT_TRUE(mentions(of_motion("t,x,y,z" + repeated(",", 100'000) + "qw\n"), {"line 1", "100000 columns"}));
  EXPECT_TRUE(
      mentions(of_motion("t,x,y,z\n0,0,0,0" + repeated(",", 100'000) + "1\n"), {"line 2", "100000 columns"}));
}

TEST(MotionBytes, LoggersUnitsAndOddQuaternions) {
  Warnings warnings;
  for (const char* text :
       {"t (us),x,y,z\n2000,0,0,0", "t [\xb5s],x,y,z\n2000,0,0,0", "t,x,y,z\nns\n2e6,0,0,0"})
    EXPECT_DOUBLE_EQ(parse_motion_csv(text, "a.csv", warnings).keys.at(0).time, 0.002) << text;
  const std::string turning = "t,x,y,z,qw,qx,qy,qz\n0,0,0,0,0.7,0,0,0.7\n";
  parse_motion_csv(turning, "a.csv", warnings);
  EXPECT_EQ(warnings, Warnings());
  parse_motion_csv(turning + "1,0,0,0,90,0,0,1\n2,0,0,0,45,0,0,1\n", "a.csv", warnings);
  ASSERT_EQ(warnings.size(), 1);
  EXPECT_TRUE(mentions(warnings[0], {"line 3", "length 90"}));
  EXPECT_TRUE(mentions(refusal([&] { parse_motion_csv("title\nstamp,x,y,z\n", "a.csv", warnings); }),
                       {"line 2 lacks t"}));
}

TEST(NpyBytes, AreReadOrRefused) {
  const auto open = [](const std::string& bytes) {
    return NpyReader<int8_t>(std::make_unique<std::istringstream>(bytes), "a.npy", {2});
  };
  const std::string header = npy_header(npy_type<int8_t>(), 2, std::vector<size_t>{2});
  EXPECT_EQ(open(header + "\1\2\3\4").read(1), (std::vector<int8_t>{3, 4}));
  EXPECT_TRUE(mentions(refusal([&] { open(header + "\1\2\3"); }), {"a.npy", "cut off after 1"}));
}

TEST_F(BadInput, NamesStayText) {
  const std::string name = R"(=1+1\",<b>&\u001b[2J\u009b\nx;=2)";
  const std::string text = "=1+1\",<b>&\x1b[2J\u009b\nx;=2";
  write(text + ".obj", std::string(kSquareObj) + "f 1 2 3\n");
  std::string scene = R"({"duration": 0.1, "fps": 10,
      "cloths": [{"name": "@", "mesh": "@.obj", "landmarks": [{"name": "@", "vertex": 0}]}],
      "bodies": [{"name": "@", "position": [0, 0, -1], "shapes": [{"name": "@", "type": "sphere", "radius": 0.1}]}],
      "grippers": [{"name": "@", "body": "@", "closed": [[0, 1]]}]})";
  replace_all(scene, "@", name);
  for (const Outcome& outcome : {run(scene), invoke({"measure", "out", "--all"}), check(scene),
                                 check(square_with("", concat(R"(, "fabric": ")", name, '"'))),
                                 check(square_with(concat(R"(, "bodies": [{"motion": ")", name, "\"}]")))}) {
    const std::string shown = outcome.out + outcome.err;
    EXPECT_TRUE(mentions(shown, {"<b>&?[2J?"}));
    EXPECT_EQ(shown.find_first_of("\x1b\x9b"), std::string::npos) << shown;
  }
  for (const char* file : {"out/report.json", "out/contents.json", "out/measurements.json"})
    EXPECT_EQ(nlohmann::json::parse(read(file))["cloths"][0]["name"], text) << file;
  EXPECT_TRUE(mentions(read("out/measurements.svg"), {"&lt;b&gt;&amp;?"}));
  EXPECT_EQ(read("out/measurements.svg").find("<b>"), std::string::npos);
  const std::string table = read("out/measurements.csv");
  EXPECT_EQ(std::ranges::count(table, '\n'), 3);
  EXPECT_TRUE(mentions(table, {R"(,"footprint@=1+1"",<b>&?[2J???x;'=2",)"}));
  for (const char* formula : {",=", ",\"=", ";="}) EXPECT_EQ(table.find(formula), std::string::npos);
}

TEST_F(BadInput, FullDiskOrReadOnlyFolderLeavesAnEarlierRunWhole) {
  ASSERT_EQ(run(square_with("")).status, 0);
  const auto before = files_in(path("out"));
  const Outcome full =
      invoke(arguments_for(R"({"duration": 1, "cloths": [{"mesh": {"generator": "sheet"}}]})"), 1000);
  EXPECT_EQ(full.status, 2);
  EXPECT_TRUE(mentions(full.err, {"out: cannot be written", "left as it was", "too large"}));
  EXPECT_TRUE(files_in(path("out")) == before);

  using std::filesystem::perms;
  const Scene scene =
      load_scene(path("scene.json"), {.duration = {}, .solver = {}, .backend = MUSLIN_BACKEND_CPU});
  std::filesystem::permissions(path(""), static_cast<perms>(0755));
  for (const auto& entry : std::filesystem::directory_iterator(path("out")))
    std::filesystem::permissions(entry, static_cast<perms>(0666));
  std::filesystem::permissions(path("out"), static_cast<perms>(0555));
  // Permissions do not bind root.
  const uid_t user = geteuid();
  if (user == 0 && seteuid(65534) != 0) GTEST_SKIP() << "root cannot become another user here";
  const std::string message = refusal([&] { run_scene(scene, path("out")); });
  ASSERT_EQ(seteuid(user), 0);
  std::filesystem::permissions(path("out"), perms::owner_all);
  EXPECT_TRUE(mentions(message, {"out: cannot be written", "Permission denied"}));
  EXPECT_TRUE(files_in(path("out")) == before);
}

TEST_F(BadInput, TwoRunsDoNotShareAFolder) {
  ASSERT_TRUE(start_endless_run());
  const Scene scene =
      load_scene(path("scene.json"), {.duration = 0, .solver = {}, .backend = MUSLIN_BACKEND_CPU});
  EXPECT_TRUE(mentions(refusal([&] { run_scene(scene, path("out")); }), {"another run is writing"}));
  EXPECT_EQ(stop(SIGINT).status, 128 + SIGINT);
  expect_frames_in_every_file(report()["frames"]);
}

}  // namespace
}  // namespace muslin::tools
