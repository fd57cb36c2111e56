// The C interface of libmuslin_io, through the shared library alone.
#include <muslin/io.h>

#include <array>
#include <cmath>
#include <map>

#include "tests/runs/files.h"

namespace muslin::tools {
namespace {

constexpr const char* kScene = R"({"duration": 0.2, "fps": 10,
    "cloths": [{"name": "patch", "mesh": "square.obj", "pins": [{"vertices": [2]}]}],
    "bodies": [{"name": "hand", "motion": "lift.csv"},
               {"name": "table", "position": [0, 0, -0.01], "shapes": [{"type": "plane", "name": "top"}]}],
    "grippers": [{"name": "pinch", "body": "hand", "closed": [[0, 1]], "radius": 0.01}]})";

testing::AssertionResult succeeds(muslin_status status) {
  return status == MUSLIN_OK ? testing::AssertionSuccess()
                             : testing::AssertionFailure() << muslin_io_last_error();
}

testing::AssertionResult is_refused(muslin_status status, const std::vector<std::string>& phrases) {
  if (status != MUSLIN_INVALID_ARGUMENT) return testing::AssertionFailure() << "status " << status;
  return mentions(muslin_io_last_error(), phrases);
}

template <class Struct>
Struct initialised(muslin_status (*init)(Struct*, size_t)) {
  Struct value{};
  EXPECT_EQ(init(&value, sizeof value), MUSLIN_OK);
  return value;
}

using Files = Scratch;

TEST_F(Files, AMeshComesWithItsRepairsPatternAndTheFilesNumbers) {
  // A 10 cm square with Y up, whose second triangle has its own copy of the first vertex.
  write("a.obj",
        "v 0 0 0\nv 10 0 0\nv 10 10 0\nv 0 10 0\nv 0 0 0\nv 7 7 7\nvt 0 0\nvt 10 0\nvt 10 10\nvt 0 10\n"
        "f 1/1 2/2 3/3\ng back\nf 5/1 3/3 4/4\n");
  auto def = initialised(muslin_mesh_file_def_init);
  def.unit = 0.01;
  def.up = MUSLIN_UP_Y;
  const muslin_mesh_file* mesh = nullptr;
  ASSERT_TRUE(succeeds(muslin_mesh_file_load(path("a.obj").c_str(), &def, &mesh)));
  const muslin_cloth_def& cloth = *mesh->cloth;
  ASSERT_EQ(cloth.vertex_count, 6);
  EXPECT_EQ(std::vector(cloth.triangles, cloth.triangles + 6), (std::vector<uint32_t>{0, 1, 2, 0, 2, 3}));
  EXPECT_EQ(std::vector(cloth.positions + 6, cloth.positions + 9), (std::vector{0.1F, 0.0F, 0.1F}));
  EXPECT_EQ(std::vector(mesh->file_positions + 6, mesh->file_positions + 9), (std::vector{10.0, 10.0, 0.0}));
  EXPECT_EQ(std::vector(mesh->welded_to, mesh->welded_to + 6), (std::vector<uint32_t>{0, 1, 2, 3, 0, 5}));
  EXPECT_FLOAT_EQ(cloth.pattern[2], 0.1F);
  EXPECT_EQ(mesh->file_uv[2], 10);
  EXPECT_EQ(mesh->unused_count, 1);
  ASSERT_EQ(mesh->group_count, 1);
  EXPECT_STREQ(mesh->groups[0].name, "back");
  EXPECT_EQ(mesh->groups[0].triangles[0], 1);
  ASSERT_EQ(mesh->repairs.count, 1);
  EXPECT_TRUE(mentions(mesh->repairs.items[0], {"welded 1 duplicate vertex"}));
  muslin_mesh_file_destroy(mesh);

  mesh = nullptr;
  EXPECT_TRUE(is_refused(muslin_mesh_file_load(path("gone.obj").c_str(), nullptr, &mesh), {"gone.obj"}));
  EXPECT_TRUE(is_refused(muslin_mesh_file_load(nullptr, nullptr, &mesh), {"path", "null"}));
  def.unit = NAN;
  EXPECT_TRUE(is_refused(muslin_mesh_file_load(path("a.obj").c_str(), &def, &mesh), {"unit"}));
  def.struct_size = 0;
  EXPECT_TRUE(is_refused(muslin_mesh_file_load(path("a.obj").c_str(), &def, &mesh), {"struct_size"}));
  EXPECT_EQ(mesh, nullptr);
}

TEST_F(Files, AMotionIsInterpolatedAndHeld) {
  const muslin_motion* motion = nullptr;
  ASSERT_TRUE(succeeds(
      muslin_motion_load(write("a.csv", "t,x (mm),y,z,yaw\n0,0,0,0,0\n2,500,0,0,0\n").c_str(), &motion)));
  ASSERT_EQ(motion->key_count, 2);
  EXPECT_EQ(motion->times[1], 2);
  EXPECT_EQ(motion->poses[1].position[0], 0.5);
  EXPECT_EQ(motion->warnings.count, 1);
  for (const auto& [time, x] : {std::pair(1.0, 0.25), std::pair(9.0, 0.5)}) {
    muslin_pose pose{};
    ASSERT_TRUE(succeeds(muslin_motion_get_pose(motion, time, &pose)));
    EXPECT_EQ(pose.position[0], x);
  }
  muslin_motion_destroy(motion);
}

class Scenes : public Scratch {
 protected:
  void SetUp() override {
    Scratch::SetUp();
    write("square.obj", kSquareObj);
    write("lift.csv", "t,x,y,z\n0,0,0,0\n0.2,0,0,0.02\n");
    auto def = initialised(muslin_scene_def_init);
    def.backend = MUSLIN_BACKEND_CPU;
    ASSERT_TRUE(succeeds(muslin_scene_load(write("scene.json", kScene).c_str(), &def, &scene)));
    ASSERT_TRUE(succeeds(muslin_scene_get_info(scene, &info)));
  }

  void TearDown() override {
    muslin_recorder_destroy(recorder);
    muslin_recording_destroy(recording);
    muslin_scene_destroy(scene);
    Scratch::TearDown();
  }

  using Frame = std::unique_ptr<const muslin_frame, decltype(&muslin_frame_destroy)>;

  Frame take_frame() {
    const muslin_frame* frame = nullptr;
    EXPECT_TRUE(succeeds(muslin_scene_take_frame(scene, &frame)));
    return {frame, muslin_frame_destroy};
  }

  muslin_scene* scene = nullptr;
  const muslin_scene_info* info = nullptr;
  muslin_recorder* recorder = nullptr;
  muslin_recording* recording = nullptr;
};

TEST_F(Scenes, ThingsAreFoundByNameAndFollowTheScript) {
  uint32_t cloth = 0, shape = 0;
  ASSERT_TRUE(succeeds(muslin_scene_find(scene, MUSLIN_KIND_CLOTH, "patch", &cloth)));
  ASSERT_TRUE(succeeds(muslin_scene_find(scene, MUSLIN_KIND_SHAPE, "top", &shape)));
  EXPECT_EQ(shape, info->contents->bodies[1].shapes[0].id);
  EXPECT_TRUE(
      is_refused(muslin_scene_find(scene, MUSLIN_KIND_BODY, "tabel", &shape), {"tabel", "\"table\""}));

  std::array<float, 12> positions{};
  for (int round = 0; round < 2; ++round) {
    ASSERT_TRUE(succeeds(muslin_scene_play(scene, 0.15)));
    EXPECT_EQ(info->time, 0.15);
    ASSERT_EQ(muslin_cloth_get_positions(info->world, cloth, positions.data(), 4), MUSLIN_OK);
    EXPECT_NEAR(positions[2], 0.015, 1e-5);  // the hand lifts the corner at 0.1 m/s
    for (const double until : std::array<double, 3>{0.1, NAN, INFINITY})
      EXPECT_TRUE(is_refused(muslin_scene_play(scene, until), {"until"}));
    const muslin_run_report* report = nullptr;
    EXPECT_TRUE(is_refused(muslin_scene_run(scene, path("out").c_str(), nullptr, &report), {"restart"}));
    ASSERT_TRUE(succeeds(muslin_scene_restart(scene)));
  }
}

TEST_F(Scenes, RecordingWhatIsPlayedGivesTheArraysOfARun) {
  ASSERT_TRUE(succeeds(muslin_recorder_create(path("recorded").c_str(), info->contents, &recorder)));
  for (uint32_t index = 0; index < info->frame_count; ++index) {
    ASSERT_TRUE(succeeds(muslin_scene_play(scene, index / info->fps)));
    ASSERT_TRUE(succeeds(muslin_recorder_append(recorder, take_frame().get())));
  }
  ASSERT_TRUE(succeeds(muslin_recorder_finish(recorder)));
  ASSERT_TRUE(succeeds(muslin_scene_restart(scene)));
  const muslin_run_report* report = nullptr;
  ASSERT_TRUE(succeeds(muslin_scene_run(scene, path("run").c_str(), nullptr, &report)));
  EXPECT_EQ(report->state, MUSLIN_RUN_FINISHED);
  EXPECT_EQ(report->frame_count, 3);
  EXPECT_TRUE(files_in(path("recorded"), ".npy") == files_in(path("run"), ".npy"));
  EXPECT_EQ(read("recorded/contents.json"), read("run/contents.json"));

  ASSERT_TRUE(succeeds(muslin_recording_open(path("recorded").c_str(), &recording)));
  const char* status = nullptr;
  muslin_texts warnings{};
  ASSERT_TRUE(succeeds(muslin_recording_read_report(recording, &status, &warnings)));
  EXPECT_STREQ(status, "finished");
  const muslin_frame* frame = nullptr;
  EXPECT_TRUE(is_refused(muslin_recording_read_frame(recording, 3, &frame), {"index"}));
  ASSERT_TRUE(succeeds(muslin_recording_read_frame(recording, 2, &frame)));
  EXPECT_EQ(frame->wrenches[2], NpyArray<double>(read("run/wrenches.npy")).values.at(2 * 12 + 2));
  EXPECT_LT(frame->wrenches[2], 0);
  muslin_frame_destroy(frame);
}

TEST_F(Scenes, CallbacksInterruptOrFailARunAndItResumes) {
  auto def = initialised(muslin_run_def_init);
  def.on_step = [](void*, double time) { return time >= 0.1 ? "enough" : nullptr; };
  const muslin_run_report* report = nullptr;
  ASSERT_TRUE(succeeds(muslin_scene_run(scene, path("run").c_str(), &def, &report)));
  EXPECT_EQ(report->state, MUSLIN_RUN_INTERRUPTED);
  EXPECT_STREQ(report->reason, "enough");

  def.resume = 1;
  def.on_step = nullptr;
  def.on_end = [](void*, const muslin_frame* last) { return last->time == 0.2 ? "no picture" : nullptr; };
  ASSERT_TRUE(succeeds(muslin_scene_restart(scene)));
  ASSERT_TRUE(succeeds(muslin_scene_run(scene, path("run").c_str(), &def, &report)));
  EXPECT_EQ(report->resumed_at, 0.1);
  EXPECT_EQ(report->state, MUSLIN_RUN_FAILED);
  EXPECT_TRUE(mentions(read("run/report.json"), {"failed", "no picture"}));
}

TEST_F(Scenes, ARefusedResumeLeavesTheSceneAtItsStart) {
  const muslin_run_report* report = nullptr;
  ASSERT_TRUE(succeeds(muslin_scene_run(scene, path("run").c_str(), nullptr, &report)));
  ASSERT_TRUE(succeeds(muslin_scene_restart(scene)));
  std::filesystem::remove(path("run/wrenches.npy"));
  auto def = initialised(muslin_run_def_init);
  def.resume = 1;
  EXPECT_TRUE(is_refused(muslin_scene_run(scene, path("run").c_str(), &def, &report), {"wrenches.npy"}));
  EXPECT_EQ(take_frame()->time, 0);
}

TEST_F(Scenes, ARecorderTakesBareFramesAndTearsAndRefusesWhatCouldNotBeRead) {
  ASSERT_TRUE(succeeds(muslin_recorder_create(path("out").c_str(), info->contents, &recorder)));
  const std::array<float, 15> positions{0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0, 0, 0, 2};
  const std::array<muslin_pose, 2> poses{{{{0, 0, 0}, {1, 0, 0, 0}}, {{0, 0, 0}, {1, 0, 0, 0}}}};
  auto whole = initialised(muslin_frame_init);
  whole.vertex_count = 4;
  whole.triangle_count = whole.body_count = 2;
  whole.positions = positions.data();
  whole.poses = poses.data();
  ASSERT_TRUE(succeeds(muslin_recorder_append(recorder, &whole)));

  const std::array<uint32_t, 6> triangles{0, 1, 2, 4, 2, 3}, stray{0, 1, 2, 0, 4, 3};
  const std::array<uint32_t, 5> parents{0, 1, 2, 3, 0};
  const std::array<float, 15> lost{NAN};
  const std::array<int32_t, 5> held{7};
  muslin_frame torn = whole;
  torn.time = 1;
  torn.vertex_count = 5;
  torn.triangles = triangles.data();
  torn.parents = parents.data();
  const auto before = files_in(path("out"));
  const auto append_with = [&](auto field, auto value) {
    muslin_frame frame = torn;
    frame.*field = value;
    return muslin_recorder_append(recorder, &frame);
  };
  EXPECT_TRUE(is_refused(append_with(&muslin_frame::time, 0.0), {"increase"}));
  EXPECT_TRUE(is_refused(append_with(&muslin_frame::body_count, 1U), {"body_count"}));
  EXPECT_TRUE(is_refused(append_with(&muslin_frame::triangles, nullptr), {"5 vertices"}));
  EXPECT_TRUE(is_refused(append_with(&muslin_frame::triangles, stray.data()), {"triangle 1", "not torn"}));
  EXPECT_TRUE(is_refused(append_with(&muslin_frame::positions, lost.data()), {"not finite"}));
  EXPECT_TRUE(is_refused(append_with(&muslin_frame::held, held.data()), {"no gripper 7"}));
  muslin_contents wrong = *info->contents;
  wrong.pinned = &triangles[3];
  muslin_recorder* other = nullptr;
  EXPECT_TRUE(
      is_refused(muslin_recorder_create(path("other").c_str(), &wrong, &other), {"pinned", "vertex 4"}));
  EXPECT_TRUE(files_in(path("out")) == before);
  ASSERT_TRUE(succeeds(muslin_recorder_append(recorder, &torn)));

  ASSERT_TRUE(succeeds(muslin_recording_open(path("out").c_str(), &recording)));
  const muslin_frame* frame = nullptr;
  ASSERT_TRUE(succeeds(muslin_recording_read_at(recording, 0.5, &frame)));
  ASSERT_EQ(frame->vertex_count, 5);
  EXPECT_EQ(frame->triangles[3], 4);
  EXPECT_EQ(frame->positions[14], 1);
  EXPECT_EQ(frame->held[4], -1);
  muslin_frame_destroy(frame);
}

}  // namespace
}  // namespace muslin::tools
