// muslin run --resume. What it must give is what one run gives that never stops.
#include "src/io/play/schedule.h"
#include "src/io/run/checkpoint.h"
#include "src/io/run/recording.h"
#include "src/io/scene/scene_file.h"
#include "tests/runs/files.h"
#include "tests/tools/command.h"
#include "tests/tools/play.h"
#include "tools/common/png.h"
#include "tools/render/picture.h"

namespace muslin::tools {
namespace {

/// Something of each kind that has a memory: friction, a hold that thins out and softens, a move that aimed
/// at where the cloth then was, a body with mass, wrenches that add up over several steps, and warnings.
constexpr const char* kBusyScene = R"({"duration": 0.6, "fps": 10,
    "cloths": [{"mesh": {"generator": "sheet", "width": 0.2, "length": 0.2, "cell": 0.05}, "position": [0, 0, 0.003]},
               {"mesh": "patch.obj", "position": [-0.05, -0.05, 0.02]}],
    "bodies": [{"name": "table", "motion": "slide.csv", "shapes": [{"type": "plane"}, {"type": "mesh", "file": "sign.obj"}]},
               {"name": "hand", "position": [0.1, 0.1, 0.003], "mass": 0.1, "gravity_scale": 0,
                "drive": {"stiffness": 500, "damping": 10, "angular_stiffness": 1, "angular_damping": 0.01},
                "moves": [{"from": 0.04, "until": 0.15, "by": [0, 0, 0.03]},
                          {"until": 0.5, "to": {"landmark": "center", "cloth": "cloth0", "offset": [0, 0, 0.08]}}]}],
    "grippers": [{"body": "hand", "closed": [[0.02, 0.55]], "radius": 0.06, "keep": [{"at": 0.25, "count": 1}],
                  "soften": {"interval": 0.05}},
                 {"name": "idle", "point": [0, 0, 1], "closed": [[0, 0.1], [0.45, 1]]}]})";

class Resume : public Command {
 protected:
  void SetUp() override {
    Command::SetUp();
    write("patch.obj", std::string(kSquareObj) + "f 1 2 3\n");
    write("sign.obj", "v 1 0 0\nv 1 1 0\nv 1 0 1\nf 1 2 3\n");
    write("slide.csv", "t,x,y,z\n0,0,0,0\n0.33,0.02,0,0\n1,0,0,0\n");
  }

  Scene load(const std::string& text) {
    return load_scene(write("scene.json", text),
                      {.duration = {}, .solver = {}, .backend = MUSLIN_BACKEND_CPU, .thread_count = 1});
  }

  /// Into the folder "whole", with the picture that the command would draw.
  Report run_whole(const Scene& scene, RunObserver observer = {}) {
    observer.end = [&](const Frame& last) {
      write_png(path("whole/picture.png"), draw_picture(ContentsView(scene), FrameView(last)));
    };
    return run_scene(scene, path("whole"), observer);
  }

  /// Against the run in the folder "whole".
  void expect_the_same_run() {
    const auto arrays = files_in(path("out"), ".npy");
    const auto expected = files_in(path("whole"), ".npy");
    EXPECT_EQ(arrays.size(), expected.size());
    for (const auto& [name, bytes] : expected)
      EXPECT_TRUE(arrays.contains(name) && arrays.at(name) == bytes) << name;
    EXPECT_TRUE(read("out/picture.png") == read("whole/picture.png"));
    const nlohmann::json whole = nlohmann::json::parse(read("whole/report.json"));
    for (const char* key :
         {"status", "frames", "warnings", "substeps", "mean_iterations", "mean_residual", "greatest_pin_lag"})
      EXPECT_EQ(report()[key], whole[key]) << key;
  }

  static void expect_a_new_simulation_to_take_over_after_every_step(const Scene& scene) {
    Simulation whole(scene);
    auto relay = std::make_unique<Simulation>(scene);
    for (size_t index = 0; index < count_frames(scene.duration, scene.fps); ++index) {
      const double time = static_cast<double>(index) / scene.fps;
      while (whole.time() < time) {
        EXPECT_EQ(relay->take_warnings(), whole.take_warnings());
        const std::string bytes = format_checkpoint({"", {}, 1, {}, relay->save()});
        relay = std::make_unique<Simulation>(scene);
        relay->restore(parse_checkpoint(bytes, "relay").state, "relay");
        for (Simulation* one : {&whole, relay.get()}) one->step_to(next_breakpoint(scene, one->time(), time));
      }
      const Frame expected = whole.take_frame();
      const Frame frame = relay->take_frame();
      ASSERT_EQ(frame.positions, expected.positions) << time;
      EXPECT_EQ(frame.held, expected.held) << time;
      EXPECT_EQ(frame.wrenches, expected.wrenches) << time;
      EXPECT_EQ(frame.shape_wrenches, expected.shape_wrenches) << time;
      EXPECT_EQ(frame.topology->triangles, expected.topology->triangles) << time;
      EXPECT_EQ(frame.topology->parents, expected.topology->parents) << time;
    }
  }

  void expect_refusal(const std::string& scene, Arguments more, const std::vector<std::string>& phrases) {
    const auto before = files_in(path("out"));
    more.emplace_back("--resume");
    const Outcome outcome = run(scene, more);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_TRUE(mentions(outcome.err, phrases));
    EXPECT_TRUE(files_in(path("out")) == before) << phrases[0];
  }

  /// With one file as `edit` leaves it.
  template <class Edit>
  void expect_refusal_after(const std::string& name, const Edit& edit,
                            const std::vector<std::string>& phrases) {
    const std::string before = read(name);
    std::string after = before;
    edit(after);
    write(name, after);
    expect_refusal(kBusyScene, {}, phrases);
    write(name, before);
  }
};

TEST_F(Resume, AfterAnyStepWithEitherSolver) {
  Scene scene = load(kBusyScene);
  for (const muslin_solver solver : {MUSLIN_SOLVER_VBD, MUSLIN_SOLVER_PD}) {
    scene.world.solver = solver;
    expect_a_new_simulation_to_take_over_after_every_step(scene);
  }
}

TEST_F(Resume, AfterAStopBetweenFramesAndAfterACrashAndToALongerDuration) {
  const Scene scene = load(kBusyScene);
  ASSERT_EQ(run_whole(scene).warnings.size(), 3);

  double now = 0;
  const Report stopped = run_scene(scene, path("out"), {.stop_reason = [&](double time) {
                                     return (now = time) > 0.17 ? std::optional("enough") : std::nullopt;
                                   }});
  EXPECT_EQ(stopped.frames, 2);
  EXPECT_EQ(stopped.checkpoint_time, now);

  // A failure leaves the checkpoint that was due last, and a frame that came after it.
  RunObserver crashing;
  crashing.frame = [](const Frame& frame) {
    if (frame.time > 0.29) throw std::runtime_error("crash");
  };
  const Report crashed = run_scene(scene, path("out"), crashing, {.resume = true, .checkpoint_interval = 0});
  EXPECT_EQ(crashed.frames, 4);
  EXPECT_NEAR(crashed.checkpoint_time.value_or(0), 0.3 - 1.0 / 120, 1e-9);

  EXPECT_TRUE(mentions(run(kBusyScene, {"--resume", "--duration", "0.4"}).out, {"Resumed:  at 0.29"}));
  write("out/measurements.csv", "of the shorter run");
  const Outcome outcome =
      run(concat("// Comments change nothing.\n", kBusyScene), {"--resume", "--threads", "2"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_FALSE(std::filesystem::exists(path("out/measurements.csv")));
  expect_the_same_run();

  EXPECT_EQ(run(kBusyScene, {"--resume"}).status, 0) << "with nothing left to do";
  expect_the_same_run();
}

TEST_F(Resume, WhileTwoClothsTearInTurn) {
  // The second strip is weaker, so its new vertices come before the first's.
  const auto strip = [](double x, double tear_strain) {
    return concat(
        R"({"mesh": {"generator": "sheet", "width": 0.06, "length": 0.2, "cell": 0.03}, "position": [)", x,
        R"(, 0, 0], "fabric": {"tear_strain": )", tear_strain,
        R"(}, "pins": [{"vertices": ["corner_top_left", "edge_top", "corner_top_right"]}]})");
  };
  const std::string text =
      concat(R"({"duration": 0.5, "fps": 20, "cloths": [)", strip(0, 0.6), ", ", strip(0.1, 0.2), R"(],
      "bodies": [{"name": "hand", "position": [0.05, -0.1, 0], "moves": [{"until": 0.5, "by": [0, -0.3, 0], "ease": "in"}]}],
      "grippers": [{"body": "hand", "closed": [[0, 1]], "radius": 0.09}]})");
  const Scene scene = load(text);
  expect_a_new_simulation_to_take_over_after_every_step(scene);

  std::vector<Frame> frames;
  run_whole(scene, {.frame = [&](const Frame& frame) { frames.push_back(frame); }});
  const std::vector<uint32_t>& parents = frames.back().topology->parents;
  const auto added = std::span(parents).subspan(scene.vertex_count());
  ASSERT_FALSE(added.empty());
  EXPECT_GE(added.front(), scene.cloths[0].mesh.vertex_count());
  EXPECT_LT(std::ranges::min(added), scene.cloths[0].mesh.vertex_count());
  const Recording recording(path("whole"));
  for (size_t index = 0; index < frames.size(); ++index) {
    const Frame frame = recording.frame(index);
    EXPECT_EQ(frame.positions, frames[index].positions);
    EXPECT_EQ(frame.held, frames[index].held);
    EXPECT_EQ(frame.topology->triangles, frames[index].topology->triangles);
  }

  const double torn_at = frames[recording.tears().first_frame().value_or(0)].time;
  ASSERT_EQ(run(text, {"--duration", concat(torn_at)}).status, 0);
  ASSERT_EQ(run(text, {"--resume"}).status, 0);
  expect_the_same_run();
  EXPECT_TRUE(mentions(invoke({"measure", "out"}).err, {"warning", "torn from"}));
}

TEST_F(Resume, AfterCtrlCAndAfterAKill) {
  for (const int signal : {SIGINT, SIGKILL}) {
    ASSERT_TRUE(start_endless_run());
    const Outcome stopped = stop(signal);
    EXPECT_EQ(stopped.err.find("--resume") != std::string::npos, signal == SIGINT);
    const std::string duration = concat(array<double>("times").values.back() + 0.25);
    ASSERT_EQ(run(kEndlessScene, {"--duration", duration, "--out", "whole"}).status, 0);
    const Outcome outcome = run(kEndlessScene, {"--duration", duration, "--resume"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    expect_the_same_run();
  }
}

TEST_F(Resume, AfterTheDiskWasFull) {
  // Each frame has 24 kB, as vertices that no face uses count too.
  std::string obj = kSquareObj;
  for (int i = 0; i < 2000; ++i) obj += concat("v 1 1 ", i * 1e-4, "\n");
  write("heavy.obj", obj);
  const std::string scene = R"({"duration": 0.1, "fps": 1000, "cloths": [{"mesh": "heavy.obj"}]})";
  ASSERT_EQ(run(scene, {"--out", "whole"}).status, 0);
  const Outcome full = invoke(arguments_for(scene), 2'000'000);
  EXPECT_EQ(full.status, 1);
  EXPECT_TRUE(mentions(full.err, {"positions.npy: cannot be written", "kept 83 frames"}));
  EXPECT_EQ(run(scene, {"--resume"}).status, 0);
  expect_the_same_run();
}

TEST_F(Resume, ChangesAndDamageAreRefusedWithTheFolderUntouched) {
  ASSERT_EQ(run(kBusyScene, {"--duration", "0.2"}).status, 0);
  const auto changing = [](const char* from, const char* to) {
    return [=](std::string& text) { replace_all(text, from, to); };
  };
  std::string other = kBusyScene;
  changing("\"mass\": 0.1", "\"mass\": 0.2")(other);
  expect_refusal(other, {}, {"the scene file has changed"});
  expect_refusal(kBusyScene, {"--solver", "pd"}, {"started with --solver auto"});
  expect_refusal(kBusyScene, {"--pace", "2"}, {"started with --pace 1"});
  expect_refusal(kBusyScene, {"--duration", "0.1"}, {"already goes to 0.2 s"});
  expect_refusal_after("patch.obj", changing("0.1 0.1", "0.1 0.11"), {"cloths[1].mesh has changed"});
  expect_refusal_after("sign.obj", changing("1 0 1", "1 0 2"), {"a mesh of bodies[0] has changed"});
  expect_refusal_after("slide.csv", changing("0.33", "0.34"), {"bodies[0].motion has changed"});

  const std::string checkpoint = "out/checkpoint.bin";
  const auto cutting = [](std::string& bytes) { bytes.pop_back(); };
  expect_refusal_after(checkpoint, cutting, {"checkpoint.bin: is damaged"});
  expect_refusal_after(checkpoint, [](std::string& bytes) { bytes[bytes.size() / 2] ^= 1; }, {"is damaged"});
  expect_refusal_after(checkpoint, changing("\"frames\":3", "\"frames\":2"), {"is damaged"});
  expect_refusal_after(checkpoint, changing("checkpoint 1", "checkpoint 2"), {"later version"});
  expect_refusal_after(checkpoint, [](std::string& bytes) { bytes.clear(); }, {"no checkpoint"});
  expect_refusal_after(checkpoint,
                       [](std::string& bytes) {
                         Checkpoint sealed = parse_checkpoint(bytes, "");
                         sealed.state.snapshot.back() ^= 1;
                         bytes = format_checkpoint(sealed);
                       },
                       {"checkpoint.bin: ", "snapshot"});
  expect_refusal_after("out/shape_wrenches.npy", cutting, {"shape_wrenches.npy: is cut off"});
  expect_refusal_after("out/times.npy", changing("(3,)", "(2,)"), {"the checkpoint counts 3"});

  std::filesystem::remove(path(checkpoint));
  expect_refusal(kBusyScene, {}, {"has no checkpoint.bin"});
  EXPECT_TRUE(mentions(run(kBusyScene, {"--resume", "--out", "new"}).err, {"no run to resume"}));
  EXPECT_FALSE(std::filesystem::exists(path("new")));
}

}  // namespace
}  // namespace muslin::tools
