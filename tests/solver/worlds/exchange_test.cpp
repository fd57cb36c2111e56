// Steps that are enqueued, with poses and results in the backend's memory.
#include "tests/solver/worlds/workshop.h"

namespace muslin::test {
namespace {

MUSLIN_SUITE(Enqueuing, Quick, Quick);

template <class T>
class Buffer {
 public:
  Buffer(muslin_world* world, const std::vector<T>& values) : count_(values.size()) {
    muslin_buffer* buffer = nullptr;
    check(muslin_buffer_create(world, count_ * sizeof(T), &buffer));
    buffer_.reset(buffer);
    write(values);
  }

  [[nodiscard]] T* pointer() const {
    void* pointer = nullptr;
    int32_t device = 0;
    check(muslin_buffer_get_pointer(buffer_.get(), &pointer, &device));
    return static_cast<T*>(pointer);
  }
  void write(const std::vector<T>& values) const {
    check(muslin_buffer_write(buffer_.get(), values.data(), values.size() * sizeof(T)));
  }
  [[nodiscard]] std::vector<T> read(size_t row = 0, size_t rows = 1) const {
    std::vector<T> values(count_);
    check(muslin_buffer_read(buffer_.get(), values.data(), count_ * sizeof(T)));
    return {values.data() + row * count_ / rows, values.data() + (row + 1) * count_ / rows};
  }

 private:
  std::unique_ptr<muslin_buffer, void (*)(muslin_buffer*)> buffer_{nullptr, muslin_buffer_destroy};
  size_t count_;
};

struct Arrays {
  Arrays(muslin_world* world, size_t worlds)
      : vertices(positions_of(world).size() / 3),
        bodies(ids_of(world, MUSLIN_KIND_BODY).size()),
        poses(world, std::vector<float>(worlds * bodies * 7)),
        positions(world, std::vector<float>(worlds * vertices * 3)),
        wrenches(world, std::vector<float>(worlds * bodies * 6)),
        stalled(world, std::vector<int32_t>(worlds, -1)) {
    exchange.body_capacity = bodies;
    exchange.vertex_capacity = vertices;
    exchange.poses = poses.pointer();
    exchange.positions = positions.pointer();
    exchange.wrenches = wrenches.pointer();
    exchange.stalled = stalled.pointer();
  }

  size_t vertices, bodies;
  Buffer<float> poses, positions, wrenches;
  Buffer<int32_t> stalled;
  muslin_exchange exchange = initialised(muslin_exchange_init);
};

std::vector<float> wrenches_of(muslin_world* world) {
  std::vector<float> values;
  for (const uint32_t body : ids_of(world, MUSLIN_KIND_BODY)) {
    double wrench[6];
    check(muslin_body_get_wrench(world, body, wrench));
    for (const double part : wrench) values.push_back(static_cast<float>(part));
  }
  return values;
}

void step_by_host(const Workshop& shop, int steps, int variant) {
  for (int index = 0; index < steps; ++index) {
    shop.set_poses(shop.world.handle(), index, variant);
    shop.world.step(Workshop::kStep);
  }
}

/// The upper cloth lands meanwhile, so on CUDA the pairs outgrow their buffer and the wait makes up for it.
TEST_P(Enqueuing, PosesInBackendMemoryGiveTheBitsOfWaitingForEachStep) {
  constexpr int kSteps = 3;
  const Workshop model(def());
  Gripper{model.world.handle(), model.rigid}.close();
  const Batch batch(model.world.handle(), 2);
  const Arrays arrays(batch[0], 2);
  for (int index = 0; index < kSteps; ++index) {
    std::vector<float> poses = Workshop::poses(index, 0);
    for (const float value : Workshop::poses(index, 1)) poses.push_back(value);
    arrays.poses.write(poses);
    check(muslin_batch_enqueue_step(batch.handle(), Workshop::kStep, &arrays.exchange));
  }
  EXPECT_EQ(arrays.stalled.read(), std::vector<int32_t>(2, def().backend == MUSLIN_BACKEND_CUDA ? 1 : 0));
  check(muslin_batch_wait(batch.handle()));
  EXPECT_EQ(arrays.stalled.read(), std::vector<int32_t>(2, 0));

  for (const int k : {0, 1}) {
    const Workshop alone(world_def(MUSLIN_BACKEND_CPU, def().solver));
    Gripper{alone.world.handle(), alone.rigid}.close();
    step_by_host(alone, kSteps, k);
    EXPECT_EQ(bits_of(batch[k]), bits_of(alone.world.handle()));
    EXPECT_EQ(arrays.positions.read(k, 2), positions_of(alone.world.handle()));
    EXPECT_EQ(arrays.wrenches.read(k, 2), wrenches_of(alone.world.handle()));
  }
}

TEST_P(Enqueuing, PosesFromTheHostStayWithTheirSteps) {
  const Workshop enqueued(def());
  const Workshop waited(world_def(MUSLIN_BACKEND_CPU, def().solver));
  for (int index = 0; index < 4; ++index) {
    for (const Workshop* shop : {&enqueued, &waited}) {
      if (index != 2) shop->set_poses(shop->world.handle(), index, 0);
    }
    if (index == 3) break;  // its poses wait for a later step
    check(muslin_world_enqueue_step(enqueued.world.handle(), Workshop::kStep, nullptr));
    waited.world.step(Workshop::kStep);
  }
  EXPECT_EQ(bits_of(enqueued.world.handle()), bits_of(waited.world.handle()));
  for (const Workshop* shop : {&enqueued, &waited}) shop->world.step(Workshop::kStep);
  EXPECT_EQ(bits_of(enqueued.world.handle()), bits_of(waited.world.handle()));
}

TEST_P(Enqueuing, ABadPoseStopsItsWorldBeforeThatStep) {
  World model(def());
  const Body hand = model.add_body();
  model.add_cloth(sheet(0.04, 0.04, 0.02)).pin({0}, hand);
  const Batch batch(model.handle(), 2);
  const Arrays arrays(batch[0], 2);
  for (const float height : {0.001F, NAN, 0.002F}) {
    arrays.poses.write({0, 0, height, 1, 0, 0, 0, 0, 0, 0, 2, 0, 0, 0});
    check(muslin_batch_enqueue_step(batch.handle(), 1e-3, &arrays.exchange));
  }
  EXPECT_EQ(arrays.stalled.read(), (std::vector<int32_t>{1, 0}));
  EXPECT_EQ(muslin_batch_wait(batch.handle()), MUSLIN_INVALID_ARGUMENT);
  EXPECT_TRUE(mentions(muslin_last_error(), "World 0: the exchange's pose for body 1"))
      << muslin_last_error();
  EXPECT_EQ(muslin_batch_wait(batch.handle()), MUSLIN_OK);

  hand.move_to(pose(kZ * 0.001F));
  model.step(1e-3);
  EXPECT_EQ(bits_of(batch[0]), bits_of(model.handle()));
  auto info = initialised(muslin_world_info_init);
  check(muslin_world_get_info(batch[1], &info));
  EXPECT_DOUBLE_EQ(info.time, 3e-3);
}

TEST_P(Enqueuing, RefusesRowsThatAreTooShort) {
  const Workshop shop(def());
  Arrays arrays(shop.world.handle(), 1);
  for (uint32_t* capacity : {&arrays.exchange.body_capacity, &arrays.exchange.vertex_capacity}) {
    --*capacity;
    EXPECT_EQ(muslin_world_enqueue_step(shop.world.handle(), 0.01, &arrays.exchange),
              MUSLIN_INVALID_ARGUMENT);
    EXPECT_TRUE(mentions(muslin_last_error(), "_capacity is")) << muslin_last_error();
    ++*capacity;
  }
  EXPECT_EQ(shop.world.info().time, 0);
}

}  // namespace
}  // namespace muslin::test
