// The muslin executable, run as a user runs it.
#include "tests/tools/command.h"

namespace muslin::tools {
namespace {

using Shape = std::vector<size_t>;

constexpr const char* kFallingSquare = R"({"duration": 0.2, "fps": 10, "air": {"density": 0},
    "solver": {"substep": 0.001}, "cloths": [{"mesh": "square.obj"}]})";

TEST_F(Command, ShowsHelpAndVersion) {
  EXPECT_EQ(invoke({"--version"}).out, concat("muslin ", muslin_version(), "\n"));
  EXPECT_TRUE(mentions(invoke({"--help"}).out, {"muslin run", "muslin fabric"}));
  const Outcome help = invoke({"run", "--help"});
  EXPECT_EQ(help.status, 0);
  EXPECT_TRUE(mentions(help.out, {"--out", "--solver", "--backend", "--threads", "--duration"}));
}

TEST_F(Command, WrongArgumentsAreNamed) {
  const auto with = [&](const Arguments& more) { return arguments_for(kFallingSquare, more); };
  const std::vector<std::pair<Arguments, std::string>> mistakes{
      {{}, "Usage"},
      {{"walk"}, "walk"},
      {{"run", "--out", "out"}, "no scene"},
      {{"run", "scene.json"}, "--out"},
      {{"run", "gone.json", "--out", "out"}, "gone.json"},
      {{"run", "scene.json", "--out", "square.obj"}, "square.obj"},
      {with({"extra.json"}), "extra.json"},
      {with({"--colour"}), "colour"},
      {with({"--threads", "-2"}), "--threads"},
      {with({"--duration=nan"}), "--duration"},
      {with({"--pace", "0"}), "--pace"},
      {with({"--backend", "metal"}), "metal"},
      {with({"--solver", "xpbd"}), "vbd, pd, springs or position_verlet"}};
  for (const auto& [arguments, word] : mistakes) {
    const Outcome outcome = invoke(arguments);
    EXPECT_EQ(outcome.status, 2) << word;
    EXPECT_TRUE(mentions(outcome.err, {word}));
  }
  EXPECT_FALSE(std::filesystem::exists(path("out")));
}

TEST_F(Command, CudaRunsOrIsRefusedClearly) {
  const Outcome outcome = run(kFallingSquare, {"--backend", "cuda", "--duration", "0"});
  if (outcome.status == 0) {
    EXPECT_EQ(report()["backend"], "cuda");
  } else {
    EXPECT_EQ(outcome.status, 2);
    EXPECT_TRUE(mentions(outcome.err, {"CUDA", "--backend cpu"}));
  }
}

TEST_F(Command, WritesTheRunFolder) {
  write("untidy.obj", std::string(kSquareObj) + "v 7 8 9\nf 1 2 3\n");
  const Outcome outcome =
      run(R"({"duration": 9, "fps": 10, "air": {"density": 0}, "solver": {"substep": 0.001},
      "cloths": [{"mesh": "untidy.obj"}, {"name": "a \"b\"", "mesh": "square.obj", "position": [1, 0, 0]}],
      "bodies": [{"name": "ball", "position": [0, 0, 5], "shapes": [{"type": "sphere", "radius": 0.25}]}]})",
          {"--duration", "0.25"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_TRUE(mentions(outcome.out, {"out/picture.png"}));
  EXPECT_TRUE(mentions(outcome.err, {"warning", "repeated face"}));
  EXPECT_EQ(outcome.err.find('\r'), std::string::npos) << "a progress bar, though there is no terminal";
  EXPECT_TRUE(has_picture());

  EXPECT_EQ(array<double>("times").values, (std::vector{0.0, 0.1, 0.2}));
  EXPECT_EQ(array<int32_t>("triangles").values, (std::vector{0, 1, 2, 0, 2, 3, 5, 6, 7, 5, 7, 8}));
  EXPECT_EQ(array<double>("poses").shape, (Shape{3, 1, 7}));
  EXPECT_EQ(array<double>("wrenches").shape, (Shape{3, 1, 6}));
  const NpyArray<float> positions = array<float>("positions");
  ASSERT_EQ(positions.shape, (Shape{3, 9, 3}));
  const auto last = [&](size_t vertex) { return load_vector(&positions.values[3 * (18 + vertex)]); };
  EXPECT_LT((last(4) - Vector3{7, 8, 9}).norm(), 1e-5);
  // Implicit steps of 1 ms fall g t h / 2 = 1 mm too far.
  EXPECT_LT((last(5) - Vector3{1, 0, -9.81 * 0.2 * 0.2 / 2}).norm(), 2e-3);

  const nlohmann::json json = report();
  EXPECT_EQ(json["format"], 1);
  EXPECT_EQ(json["status"], "finished");
  EXPECT_EQ(json["backend"], "cpu");
  EXPECT_TRUE(json["solver"] == "vbd" || json["solver"] == "pd") << json["solver"];
  EXPECT_GE(json["substeps"], 200);
  EXPECT_GT(json["step_seconds"], 0);
  EXPECT_TRUE(mentions(json["warnings"].at(0), {"repeated face"}));
  EXPECT_EQ(json["cloths"][1]["name"], "a \"b\"");
  EXPECT_EQ(json["cloths"][1]["first_vertex"], 5);
  EXPECT_EQ(json["bodies"][0]["shapes"][0]["radius"], 0.25);
}

TEST_F(Command, RangeErrorsUseTheScenesKeys) {
  const auto error = [&](const std::string& scene_keys, const std::string& fabric) {
    return run(concat(R"({"duration": 0, )", scene_keys, R"("cloths": [{"mesh": "square.obj", "fabric": )",
                      fabric, "}]}"))
        .err;
  };
  EXPECT_TRUE(mentions(error(R"("air": {"damping": -1}, )", "{}"), {"air.damping must", "-1"}));
  EXPECT_TRUE(mentions(error(R"("solver": {"substep": 1e-30}, )", "{}"), {"solver: substep must"}));
  EXPECT_TRUE(mentions(error("", R"({"stretch": [5, -2]})"), {"cloths[0]", "stretch along the weft", "-2"}));
}

TEST_F(Command, ClothFallsThroughWhatItIgnoresAndLoadsTheShapeThatHoldsIt) {
  write("shelf.obj", "v -50 -50 -2\nv 50 -50 -2\nv 50 50 -2\nv -50 50 -2\nf 1 2 3 4\n");
  const Outcome outcome = run(R"({"duration": 1, "fps": 10, "air": {"damping": 10},
      "cloths": [{"name": "patch", "mesh": "square.obj", "fabric": {"density": 0.2, "thickness": 0.002}}],
      "bodies": [{"name": "lid", "shapes": [{"type": "plane", "point": [0, 0, -0.005]}]},
                 {"shapes": [{"name": "disc", "type": "cylinder", "a": [0, 0, -0.01], "b": [0, 0, -0.012], "radius": 1},
                             {"type": "mesh", "file": "shelf.obj", "unit": "cm", "margin": 0.003}]}],
      "ignore": [["lid", "patch"], ["patch", "disc"]]})");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_NEAR(array<float>("positions").values.back(), -0.02 + 0.003 + 0.001, 3e-4);
  const NpyArray<double> wrenches = array<double>("shape_wrenches");
  ASSERT_EQ(wrenches.shape, (Shape{11, 3, 6}));
  const auto load = [&](size_t shape) { return -wrenches.values[6 * (30 + shape) + 2]; };
  EXPECT_EQ((std::vector{load(0), load(1)}), std::vector(2, 0.0));
  EXPECT_NEAR(load(2), 0.2 * 0.01 * 9.81, 4e-4);  // 2% of the weight
}

TEST_F(Command, PanelsWeighWhatTheirFabricsDoAndStitchesCarryThem) {
  // Two triangles of 0.005 m^2 in the XZ plane. The lower hangs from the upper by stitches alone.
  write("pair.obj",
        "v 0 0 0\nv 0.1 0 0\nv 0.05 0 0.1\nv 0 0 -0.01\nv 0.1 0 -0.01\nv 0.05 0 -0.11\n"
        "f 1 2 3\ng lower\nf 4 5 6\n");
  const Outcome outcome =
      run(R"({"duration": 1, "fps": 10, "air": {"damping": 10}, "bodies": [{"name": "hand"}],
      "cloths": [{"mesh": "pair.obj", "fabric": {"density": 0.1}, "pins": [{"vertices": [2], "body": "hand"}],
                  "panels": [{"groups": ["lower"], "fabric": {"density": 0.5}}], "stitches": [[0, 3], [1, 4]]}]})");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_NEAR(-array<double>("wrenches").values.at(6 * 10 + 2), 0.6 * 0.005 * 9.81, 6e-4);  // 2%
  EXPECT_NEAR(array<float>("positions").values.back(), -0.1, 0.004);
}

TEST_F(Command, ReportSaysHowHardTheSolverWorked) {
  const Outcome outcome = run(R"({"duration": 0.1, "solver": {"method": "vbd", "iterations": 3},
      "cloths": [{"mesh": "square.obj", "pins": [{"vertices": [0, 1]}]}]})");
  EXPECT_TRUE(mentions(outcome.out, {"vbd, ", "3 iterations each", "Residual: "}));
  const nlohmann::json json = report();
  EXPECT_EQ(json["mean_iterations"], 3);
  EXPECT_EQ(json["mean_linear_iterations"], 0);
  EXPECT_GE(json["worst_residual"], json["mean_residual"]);
  EXPECT_EQ(json["greatest_pin_lag"], 0);

  const Outcome pd = run(R"({"duration": 0.1, "solver": {"iterations": 4, "linear_iterations": 2},
      "cloths": [{"mesh": {"generator": "sheet", "cell": 0.1}, "pins": [{"vertices": [0, 1]}]}]})",
                         {"--solver", "pd"});
  EXPECT_TRUE(mentions(pd.out, {"pd, ", "4 iterations and 8 linear iterations each"}));
  EXPECT_GT(report()["worst_residual"], 0);
}

TEST_F(Command, SliversThatTheLibraryWouldRefuseAreDropped) {
  write("sliver.obj", "v 0 0 0\nv 10 0 0\nv 0 10 0\nv 5 -0.00005 0\nf 1 2 3\nf 1 4 2\n");
  const Outcome outcome = run(R"({"duration": 0, "cloths": [{"mesh": "sliver.obj", "unit": "mm"}]})");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_TRUE(mentions(outcome.err, {"1 collapsed face", "line 6"}));
}

TEST_F(Command, BodyCarriesPinnedClothAlongItsMotion) {
  write("path.csv", "t,x,y,z\n0,0,0,1\n0.13,0.026,0,1\n0.43,0.026,0.06,1\n");
  const Outcome outcome =
      run(R"({"duration": 0.3, "fps": 10, "bodies": [{"name": "hand", "motion": "path.csv"}],
      "cloths": [{"mesh": "square.obj", "pins": [{"vertices": [0, 1], "body": "hand"}]}]})");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const std::vector<Vector3> expected{{0, 0, 0}, {0.02, 0, 0}, {0.026, 0.014, 0}, {0.026, 0.034, 0}};
  const NpyArray<double> poses = array<double>("poses");
  const NpyArray<float> positions = array<float>("positions");
  for (size_t frame = 0; frame < expected.size(); ++frame) {
    EXPECT_LT((load_vector(&poses.values.at(7 * frame)) - expected[frame] - Vector3{0, 0, 1}).norm(), 1e-6);
    EXPECT_LT((load_vector(&positions.values.at(12 * frame)) - expected[frame]).norm(), 1e-5);
  }
}

TEST_F(Command, WrenchesAreMeansOverTimeNotOverSteps) {
  // A hanging square of 2 g is jerked up by 1 mm at the start of a frame, and is at rest again by its end. So
  // the mean load is its weight, though the short step's is about twice that.
  write("path.csv", "t,x,y,z\n0.5,0,0,0\n0.51,0,0,0.001\n");
  const Outcome outcome = run(R"({"duration": 1, "fps": 2, "air": {"density": 0},
      "bodies": [{"name": "hand", "motion": "path.csv"}],
      "cloths": [{"mesh": "square.obj", "up": "y", "fabric": {"density": 0.2, "stretch": 200, "damping": 0.002},
                  "pins": [{"vertices": [2, 3], "body": "hand"}]}]})");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const std::vector<double> wrenches = array<double>("wrenches").values;
  constexpr double kMass = 0.002;
  EXPECT_EQ(wrenches.at(2), 0);
  for (const size_t frame : {1, 2}) {
    EXPECT_NEAR(wrenches.at(6 * frame + 2), -kMass * 9.81, 0.01 * kMass * 9.81) << "frame " << frame;
  }
}

TEST_F(Command, SceneThatFailsToLoadLeavesAnEarlierRunAlone) {
  ASSERT_EQ(run(kFallingSquare).status, 0);
  const auto snapshot = [&] {
    return read("out/positions.npy") + read("out/report.json") + read("out/picture.png");
  };
  const std::string before = snapshot();
  const std::string start = R"({"duration": 1, "cloths": [{"mesh": "square.obj")";
  const std::vector<std::pair<std::string, std::vector<std::string>>> mistakes{
      {start, {"scene.json", "line 1"}},
      {start + R"(, "fabric": {"density": -1}}]})", {"scene.json: cloths[0]", "density"}},
      {start + R"(}], "air": {"density": -1}})", {"scene.json", "density"}},
      {start + R"(}], "bodies": [{"shapes": [{"type": "sphere", "radius": 0}]}]})", {"shapes[0]", "radius"}}};
  for (const auto& [scene, phrases] : mistakes) {
    const Outcome outcome = run(scene);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_TRUE(mentions(outcome.err, phrases));
    EXPECT_TRUE(snapshot() == before) << scene;
  }
}

TEST_F(Command, InterruptKeepsFramesReportAndPicture) {
  for (const int signal : {SIGINT, SIGTERM}) {
    ASSERT_TRUE(start_endless_run());
    const Outcome outcome = stop(signal);
    EXPECT_EQ(outcome.status, 128 + signal);
    EXPECT_TRUE(mentions(outcome.err, {"interrupted"}));
    EXPECT_EQ(report()["status"], "interrupted");
    EXPECT_GE(report()["frames"], 3);
    expect_frames_in_every_file(report()["frames"]);
    EXPECT_TRUE(has_picture());
  }
}

TEST_F(Command, KillLeavesReadableFiles) {
  ASSERT_TRUE(start_endless_run());
  EXPECT_EQ(stop(SIGKILL).status, -SIGKILL);
  EXPECT_EQ(report()["status"], "running");
  const size_t frames = array<double>("times").shape.at(0);
  EXPECT_GE(frames, 3);
  EXPECT_GE(array<float>("positions").shape.at(0), frames);
}

TEST_F(Command, FailedWriteEndsTheRunAndKeepsWholeFrames) {
  constexpr size_t kLimit = 4096;
  const Outcome outcome = invoke(arguments_for(kEndlessScene), kLimit);
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(mentions(outcome.err, {"positions.npy", "cannot be written"}));
  EXPECT_EQ(report()["status"], "failed");
  EXPECT_TRUE(mentions(report()["reason"], {"positions.npy"}));
  expect_frames_in_every_file((kLimit - 128) / (sizeof(float) * 4 * 3));
}

TEST_F(Command, MemoryDoesNotGrowWithDuration) {
  set_variable("ASAN_OPTIONS", "quarantine_size_mb=0");  // it would hold on to what is freed
  // Vertices that no face uses make frames large and cost the solver little.
  std::string obj = kSquareObj;
  for (int i = 0; i < 20000; ++i) obj += concat("v 1 1 ", i * 1e-4, "\n");
  write("heavy.obj", obj);
  const std::string scene = R"({"duration": 0.01, "fps": 1000, "cloths": [{"mesh": "heavy.obj"}]})";
  const Outcome brief = run(scene);
  const Outcome lengthy = run(scene, {"--duration", "0.3"});
  ASSERT_EQ(lengthy.status, 0) << lengthy.err;
  const auto written_kib = static_cast<int64_t>(std::filesystem::file_size(path("out/positions.npy")) / 1024);
  EXPECT_GT(written_kib, 70000);
  EXPECT_LT(lengthy.peak_kib - brief.peak_kib, written_kib / 4);
}

}  // namespace
}  // namespace muslin::tools
