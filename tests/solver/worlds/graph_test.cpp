// Steps that are captured in a CUDA graph and replayed. Each is held against plain steps on the CPU.
#include <cuda_runtime_api.h>

#include "tests/solver/worlds/arrays.h"

namespace muslin::test {
namespace {

void expect_success(cudaError_t result) { EXPECT_EQ(result, cudaSuccess) << cudaGetErrorString(result); }

class Graphs : public SolverTest {
 protected:
  void SetUp() override {
    SolverTest::SetUp();
    if (!IsSkipped()) expect_success(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  }
  void TearDown() override {
    for (cudaGraphExec_t graph : graphs_) expect_success(cudaGraphExecDestroy(graph));
    if (stream != nullptr) expect_success(cudaStreamDestroy(stream));
  }

  [[nodiscard]] muslin_world_def on_stream() const {
    muslin_world_def settings = def();
    settings.stream = stream;
    return settings;
  }
  static muslin_world_def on_cpu() { return world_def(MUSLIN_BACKEND_CPU, def().solver); }

  template <class Calls>
  cudaGraphExec_t capture(const Calls& calls) {
    cudaGraph_t graph = nullptr;
    expect_success(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    calls();
    expect_success(cudaStreamEndCapture(stream, &graph));
    expect_success(cudaGraphInstantiate(&graphs_.emplace_back(), graph, 0));
    expect_success(cudaGraphDestroy(graph));
    return graphs_.back();
  }
  cudaGraphExec_t capture_step(muslin_world* world, double seconds,
                               const muslin_exchange* exchange = nullptr) {
    check(muslin_world_wait(world));
    return capture([&] { check(muslin_world_enqueue_step(world, seconds, exchange)); });
  }
  void replay(cudaGraphExec_t graph, int times = 1) const {
    for (int done = 0; done < times; ++done) expect_success(cudaGraphLaunch(graph, stream));
  }

  cudaStream_t stream = nullptr;

 private:
  std::vector<cudaGraphExec_t> graphs_;
};
MUSLIN_ON_CUDA(Graphs, Quick);

/// A small sheet above a floor, and a hand to hold it.
struct Held {
  explicit Held(const muslin_world_def& def)
      : world(def),
        hand(world.add_body()),
        floor(world.add_body({plane()})),
        cloth(world.add_cloth(sheet(0.04, 0.04, 0.02).moved(kZ * 0.1))) {}

  [[nodiscard]] Bits bits() const { return bits_of(world.handle()); }

  World world;
  Body hand, floor;
  Cloth cloth;
};

constexpr double kTick = 1e-3;

TEST_P(Graphs, CountOnlyTheStepsThatAreReplayed) {
  const Held gpu(on_stream());
  const Held cpu(on_cpu());
  check(muslin_world_wait(gpu.world.handle()));
  cudaGraphExec_t two_steps = capture([&] {
    for (const double seconds : {kTick, kTick / 3})
      check(muslin_world_enqueue_step(gpu.world.handle(), seconds, nullptr));
  });
  check(muslin_world_wait(gpu.world.handle()));
  EXPECT_EQ(gpu.world.info().time, 0);

  constexpr int kReplays = 40;  // more steps than can be enqueued
  replay(two_steps, kReplays);
  check(muslin_world_enqueue_step(gpu.world.handle(), kTick / 2, nullptr));
  replay(two_steps);
  for (int done = 0; done <= kReplays; ++done) {
    if (done == kReplays) cpu.world.step(kTick / 2);
    for (const double seconds : {kTick, kTick / 3}) cpu.world.step(seconds);
  }
  EXPECT_EQ(gpu.bits(), cpu.bits());
}

/// The upper cloth lands meanwhile, so the pairs outgrow their buffer, and the workspaces move.
TEST_P(Graphs, MakeUpForStallsInABatchAndGoOn) {
  const Workshop model(on_stream());
  Gripper{model.world.handle(), model.rigid}.close();
  const Batch batch(model.world.handle(), 2);
  const Arrays arrays(batch[0], 2);
  check(muslin_batch_wait(batch.handle()));
  cudaGraphExec_t step =
      capture([&] { check(muslin_batch_enqueue_step(batch.handle(), Workshop::kStep, &arrays.exchange)); });
  for (int index = 0; index < 4; ++index) {
    std::vector<float> poses = Workshop::poses(index, 0);
    for (const float value : Workshop::poses(index, 1)) poses.push_back(value);
    arrays.poses.write(poses);
    replay(step);
    if (index != 2) continue;
    EXPECT_EQ(arrays.stalled.read(), std::vector<int32_t>(2, 1));
    check(muslin_batch_wait(batch.handle()));
    EXPECT_EQ(arrays.stalled.read(), std::vector<int32_t>(2, 0));
  }
  check(muslin_batch_wait(batch.handle()));
  for (const int k : {0, 1}) {
    const Workshop alone(on_cpu());
    Gripper{alone.world.handle(), alone.rigid}.close();
    for (int index = 0; index < 4; ++index) {
      alone.set_poses(alone.world.handle(), index, k);
      alone.world.step(Workshop::kStep);
    }
    EXPECT_EQ(bits_of(batch[k]), bits_of(alone.world.handle()));
    EXPECT_EQ(arrays.positions.read(k, 2), positions_of(alone.world.handle()));
  }
}

TEST_P(Graphs, SeeEveryChangeWithoutAWait) {
  Held gpu(on_stream());
  Held cpu(on_cpu());
  cudaGraphExec_t step = capture_step(gpu.world.handle(), kTick);
  const muslin_fabric fabric = plain_fabric(50);
  const std::function<void(Held&)> changes[] = {
      [](Held& held) { held.cloth.pin({0}, held.hand); },
      [](Held& held) { held.hand.move_to(pose(kZ * 0.001)); },
      [&](Held& held) { check(muslin_cloth_set_fabric(held.world.handle(), held.cloth.id, &fabric)); },
      [](Held& held) { held.world.add_body(); }, [](Held& held) { held.hand.move_to(pose(kZ * 0.002)); }};
  for (const auto& change : changes) {
    for (Held* held : {&gpu, &cpu}) change(*held);
    replay(step, 2);
    for (int done = 0; done < 2; ++done) cpu.world.step(kTick);
  }
  EXPECT_EQ(gpu.bits(), cpu.bits());
}

TEST_P(Graphs, ResetAndFailOneWorldAtATime) {
  const Held model(on_stream());
  model.cloth.pin({0}, model.hand);
  model.world.step(kTick);
  const Batch batch(model.world.handle(), 2);
  check(muslin_batch_wait(batch.handle()));
  cudaGraphExec_t step = capture([&] { check(muslin_batch_enqueue_step(batch.handle(), kTick, nullptr)); });
  Body{batch[1], model.hand.id}.move_to(pose(kX * 9e5));
  replay(step, 2);
  EXPECT_EQ(muslin_batch_wait(batch.handle()), MUSLIN_SIMULATION_FAILED);
  const uint32_t failed = 1;
  check(muslin_batch_reset(batch.handle(), &failed, 1));
  replay(step);
  check(muslin_batch_wait(batch.handle()));
  model.world.step(kTick);
  EXPECT_EQ(bits_of(batch[1]), model.bits());
  for (int done = 0; done < 2; ++done) model.world.step(kTick);
  EXPECT_EQ(bits_of(batch[0]), model.bits());
}

TEST_P(Graphs, DeformAShapeOnce) {
  const Workshop gpu(on_stream());
  const Workshop cpu(on_cpu());
  cudaGraphExec_t step = capture_step(gpu.world.handle(), Workshop::kStep);
  for (const Workshop* shop : {&gpu, &cpu}) shop->act(shop->world.handle(), 3);
  replay(step, 2);
  for (int done = 0; done < 2; ++done) cpu.world.step(Workshop::kStep);
  EXPECT_EQ(bits_of(gpu.world.handle()), bits_of(cpu.world.handle()));
}

TEST_P(Graphs, GoOnAfterMoreBadPosesThanTheJournalHolds) {
  const Held held(on_stream());
  const Arrays arrays(held.world.handle(), 1);
  cudaGraphExec_t step = capture_step(held.world.handle(), kTick, &arrays.exchange);
  replay(step, 5000);  // the poses are all zeros, so each replay stalls
  EXPECT_EQ(muslin_world_wait(held.world.handle()), MUSLIN_INVALID_ARGUMENT);
  EXPECT_EQ(held.world.info().time, 0);
  arrays.poses.write({0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0});
  replay(step);
  EXPECT_EQ(held.world.info().time, kTick);
}

/// With so many bodies the journal is as short as it gets. The first replay finds more pairs than fit.
TEST_P(Graphs, SayWhenAStallHasOutlastedTheJournal) {
  World world(on_stream());
  for (int body = 0; body < 5000; ++body) world.add_body();
  for (const double height : {0.0, 0.001, 0.002}) world.add_cloth(sheet(0.04, 0.04, 0.02).moved(kZ * height));
  replay(capture_step(world.handle(), 1e-5), 70);
  EXPECT_EQ(muslin_world_wait(world.handle()), MUSLIN_SIMULATION_FAILED);
  EXPECT_TRUE(mentions(muslin_last_error(), "stalled for 70 replays")) << muslin_last_error();
  EXPECT_NEAR(world.info().time, 64e-5, 1e-12);
}

TEST_P(Graphs, RefuseWhatCannotBeCapturedAndLeaveTheCaptureWhole) {
  const Held held(on_stream());
  muslin_world* world = held.world.handle();
  const auto expect_refused = [](muslin_status status, const char* cause) {
    EXPECT_EQ(status, MUSLIN_INVALID_ARGUMENT);
    EXPECT_TRUE(mentions(muslin_last_error(), cause)) << muslin_last_error();
  };
  capture([&] { expect_refused(muslin_world_enqueue_step(world, kTick, nullptr), "call wait before"); });

  held.world.step(kTick);
  muslin_buffer* garbage = nullptr;
  check(muslin_buffer_create(world, 4, &garbage));
  const Held elsewhere(def());
  cudaGraphExec_t step = capture([&] {
    const muslin_world_def settings = on_stream();
    const uint32_t vertex = 0;
    std::vector<float> positions(1000);
    muslin_world* another = nullptr;
    muslin_buffer* buffer = nullptr;
    for (const muslin_status status :
         {muslin_world_step(world, kTick), muslin_world_wait(world), muslin_world_create(&settings, &another),
          muslin_cloth_pin(world, held.cloth.id, &vertex, 1, 0), muslin_buffer_create(world, 4, &buffer),
          muslin_cloth_get_positions(world, held.cloth.id, positions.data(), 300)}) {
      expect_refused(status, "CUDA graph");
    }
    muslin_buffer_destroy(garbage);
    elsewhere.world.step(kTick);
    check(muslin_world_enqueue_step(world, kTick, nullptr));
  });
  replay(step);
  elsewhere.world.step(kTick);
  EXPECT_EQ(held.bits(), elsewhere.bits());
}

TEST_P(Graphs, RefuseAPoseFromTheHost) {
  const Held held(on_stream());
  held.world.step(kTick);
  capture([&] {
    held.hand.move_to(pose(kZ * 0.001));
    EXPECT_EQ(muslin_world_enqueue_step(held.world.handle(), kTick, nullptr), MUSLIN_INVALID_ARGUMENT);
  });
  EXPECT_TRUE(mentions(muslin_last_error(), "set_pose")) << muslin_last_error();
}

}  // namespace
}  // namespace muslin::test
