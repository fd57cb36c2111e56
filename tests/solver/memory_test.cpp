// What worlds take of memory and of the backend, and what happens when there is no more. These tests step the
// library's own classes on a backend that they can watch.

#include <atomic>
#include <map>

#include "capi/handles.h"
#include "tests/solver/worlds/workshop.h"

// ThreadSanitizer has an operator new of its own, which cannot be replaced.
#ifdef __has_feature
#if __has_feature(thread_sanitizer)
#define MUSLIN_NEW_IS_TAKEN
#endif
#endif

namespace {

/// The allocation that takes this from 1 to 0 fails.
std::atomic<long> allocations_left = 0;

[[maybe_unused]] void* allocate_or_fail(size_t size, size_t alignment) {
  void* memory = nullptr;
  if ((allocations_left > 0 && --allocations_left == 0) || posix_memalign(&memory, alignment, size) != 0)
    throw std::bad_alloc();
  return memory;
}

}  // namespace

#ifndef MUSLIN_NEW_IS_TAKEN
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
void* operator new(size_t size) { return allocate_or_fail(size, alignof(std::max_align_t)); }
void* operator new(size_t size, const std::nothrow_t& /*tag*/) noexcept { return malloc(size); }
void* operator new(size_t size, std::align_val_t alignment) {
  return allocate_or_fail(size, static_cast<size_t>(alignment));
}
__attribute__((noinline)) void operator delete(void* memory) noexcept { free(memory); }
void operator delete(void* memory, size_t /*size*/) noexcept { operator delete(memory); }
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { operator delete(memory); }
void operator delete(void* memory, size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
  operator delete(memory);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
#endif

namespace muslin::test {
namespace {

MUSLIN_SUITE(Overflow, Quick, Quick);
using Memory = SolverTest;
MUSLIN_ON_CPU(Memory, Quick);

/// Counts the bytes in use and the calls. It passes for a GPU, so steps are enqueued on it as on one.
class WatchedBackend : public Backend {
 public:
  explicit WatchedBackend(muslin_backend kind)
      : real_(kind == MUSLIN_BACKEND_CUDA ? make_cuda_backend() : make_cpu_backend(Simd::kWidest, 1)) {}

  struct Counts {
    int allocations = 0, uploads = 0, downloads = 0, steps = 0;
  } counts;
  int allocations_left = 0;  ///< As on the host.

  [[nodiscard]] double bytes() const {
    size_t sum = 0;
    for (const auto& [memory, size] : sizes_) sum += size;
    return static_cast<double>(sum);
  }

  [[nodiscard]] const std::string& device_name() const override { return real_->device_name(); }
  [[nodiscard]] int device_index() const override { return 0; }
  [[nodiscard]] int thread_count() const override { return real_->thread_count(); }
  void* allocate(size_t size) override {
    count_allocation();
    return sizes_.emplace(real_->allocate(size), size).first->first;
  }
  void release(void* memory) noexcept override {
    sizes_.erase(memory);
    real_->release(memory);
  }
  void* allocate_staging(size_t size) override {
    count_allocation();
    return real_->allocate_staging(size);
  }
  void release_staging(void* memory) noexcept override { real_->release_staging(memory); }
  void upload(void* to, const void* from, size_t size) override {
    ++counts.uploads;
    real_->upload(to, from, size);
  }
  void download(void* to, const void* from, size_t size) override {
    ++counts.downloads;
    real_->download(to, from, size);
  }
  void copy(void* to, const void* from, size_t size) override { real_->copy(to, from, size); }
  [[nodiscard]] int team_count(const Call& call) const override { return real_->team_count(call); }
  void step(const Call& call, const StreamOrder& order) override {
    ++counts.steps;
    real_->step(call, order);
  }

 private:
  void count_allocation() {
    ++counts.allocations;
    if (allocations_left > 0 && --allocations_left == 0) throw DeviceOutOfMemory("out of device memory");
  }

  std::unique_ptr<Backend> real_;
  std::map<void*, size_t> sizes_;
};

/// Copies of a world on a watched backend.
struct Watched {
  explicit Watched(const World& model, size_t count = 1)
      : backend(std::make_shared<WatchedBackend>(capi::settled(model.handle()).instance.settings.backend)),
        stepper(backend, capi::settled(model.handle()).instance.settings, count) {
    for (size_t k = 0; k < count; ++k)
      stepper.world(k).restore(capi::settled(model.handle()).instance.image());
  }

  std::shared_ptr<WatchedBackend> backend;
  Stepper stepper;
  muslin_world first{&stepper, 0, nullptr};
};

/// A sheet slides on a floor, and two more land on it one after the other.
World landing(const muslin_world_def& def) {
  World world(def);
  world.add_body({plane()});
  const Mesh mesh = sheet(0.08, 0.08, 0.02);
  world.add_cloth(mesh.moved(kZ * 0.0009), {.velocity = kX * 0.1});
  for (const int k : {1, 2})
    world.add_cloth(mesh.turned(kZ, 0.4 * k).moved(kZ * (0.03 * k)), {.velocity = kZ * -4});
  return world;
}

TEST_P(Overflow, GivesTheSameBitsAsWithRoomToSpare) {
  constexpr int kSteps = 4;
  const World model = landing(def());
  Watched roomy(model);
  Watched cramped(model);
  Watched enqueued(model);
  roomy.stepper.world(0).instance.prepare(0.005);
  roomy.stepper.world(0).instance.reserve_pairs(20'000);
  for (int step = 0; step < kSteps; ++step) {
    for (Watched* one : {&roomy, &cramped}) check(muslin_world_step(&one->first, 0.005));
    EXPECT_EQ(bits_of(&cramped.first), bits_of(&roomy.first));
    check(muslin_world_enqueue_step(&enqueued.first, 0.005, nullptr));
  }
  EXPECT_EQ(bits_of(&enqueued.first), bits_of(&roomy.first));
  EXPECT_EQ(roomy.backend->counts.steps, kSteps);
  EXPECT_GE(cramped.backend->counts.steps, kSteps + 2);
}

struct Usage {
  double contacts, pairs, bytes;
};

/// Two square sheets, one resting on the other and that on a floor.
World stack(const muslin_world_def& def, double side) {
  World world(def);
  world.add_body({plane()});
  const Mesh mesh = sheet(side, side, 0.02);
  world.add_cloth(mesh.moved(kZ * 0.001));
  world.add_cloth(mesh.turned(kZ, kPi / 2).moved({0.003, 0.004, 0.003}));
  return world;
}

Usage usage_of_stack(const muslin_world_def& def, double side) {
  Watched watched(stack(def, side));
  check(muslin_world_step(&watched.first, 0.01));
  const muslin::World& world = watched.stepper.world(0);
  return {static_cast<double>(world.instance.contacts().size()), static_cast<double>(world.info().pair_count),
          watched.backend->bytes()};
}

TEST_P(Memory, GrowsInStepWithTheContacts) {
  const Usage small = usage_of_stack(def(), 0.2);
  const Usage large = usage_of_stack(def(), 0.8);
  const double growth = large.contacts / small.contacts;
  EXPECT_NEAR(growth, 16, 4);  // the boundary is a fifth of the small one
  EXPECT_NEAR(large.pairs / small.pairs, growth, 0.2 * growth);
  EXPECT_NEAR(large.bytes / small.bytes, growth, 0.2 * growth);
}

TEST_P(Memory, OfAFurtherWorldOfAThousandVerticesAndItsOwnFabricIsUnder2MB) {
  World model(def());
  model.add_body({plane()});
  model.add_cloth(sheet(0.66, 0.66, 0.02).moved(kZ * 0.001));
  ASSERT_GE(positions_of(model.handle()).size() / 3, 1000U);
  const auto bytes_for = [&](size_t count) {
    Watched watched(model, count);
    for (size_t k = 0; k < count; ++k) {
      const Fabric fabric(plain_fabric(100 + static_cast<double>(k)));
      for (const uint32_t cloth : ids_of(model.handle(), MUSLIN_KIND_CLOTH))
        watched.stepper.world(k).editor.set_fabric(cloth, fabric);
    }
    watched.stepper.step(watched.stepper.all(), 0.005);
    return watched.backend->bytes();
  };
  constexpr double kOnTheHost = 0.2e6;  // 160 bytes a vertex, and some
  EXPECT_LT((bytes_for(5) - bytes_for(1)) / 4 + kOnTheHost, 2e6);
}

TEST_P(Memory, AndWaitsForResetsWithNewFabricsDoNotGrowWithTheNumberOfWorlds) {
  constexpr size_t kWorlds = 64;
  for (const bool has_stepped : {false, true}) {
    const World source = stack(def(), 0.06);
    if (has_stepped) check(muslin_world_step(source.handle(), 0.002));
    const auto cost_of = [&](size_t count) {
      Watched watched(source, kWorlds);
      Stepper& stepper = watched.stepper;
      muslin::World model(stepper.world(0).instance.settings, stepper.pool());
      model.restore(capi::settled(source.handle()).instance.image());
      model.instance.save();
      stepper.step(stepper.all(), 0.002);
      watched.backend->counts = {};
      for (size_t k = 0; k < count; ++k) {
        stepper.world(k).copy_from(model);
        stepper.world(k).editor.set_fabric(model.scene().cloths[0].id,
                                           Fabric(plain_fabric(101 + static_cast<double>(k))));
      }
      stepper.step(stepper.all(), 0.002);
      const WatchedBackend::Counts& counts = watched.backend->counts;
      return std::array{counts.allocations, counts.downloads, counts.steps};
    };
    EXPECT_EQ(cost_of(kWorlds), cost_of(1)) << has_stepped;
  }
}

TEST_P(Memory, IsLeftAloneByStepsThatAreEnqueued) {
  constexpr int kSteps = 20;
  Watched watched(stack(def(), 0.1), 3);
  Stepper& stepper = watched.stepper;
  std::vector<float> poses(size_t{3} * 7);
  for (const size_t k : {0, 1, 2}) poses[7 * k + 3] = 1;
  std::vector<float> positions(3 * positions_of(&watched.first).size());
  const Exchange exchange = {1,
                             static_cast<int>(positions.size() / 9),
                             poses.data(),
                             positions.data(),
                             nullptr,
                             nullptr,
                             nullptr,
                             0,
                             nullptr,
                             nullptr};
  for (const bool warm : {false, false, true}) {
    stepper.enqueue(stepper.all(), 0.002, exchange);
    if (!warm) stepper.wait();
  }

  watched.backend->counts = {};
  ::allocations_left = 1;
  for (int step = 0; step < kSteps; ++step) stepper.enqueue(stepper.all(), 0.002, exchange);
  EXPECT_EQ(::allocations_left.exchange(0), 1);
  const WatchedBackend::Counts& counts = watched.backend->counts;
  EXPECT_EQ(counts.steps, kSteps);
  EXPECT_EQ(counts.allocations + counts.uploads + counts.downloads, 0);
  const uint32_t floor = stepper.world(0).scene().bodies[1].id;
  for (int step = 0; step < kSteps; ++step) {
    for (const size_t k : {0, 2}) stepper.set_target(k, floor, capi::kIdentityPose);
    stepper.enqueue(stepper.all(), 0.002, {});
  }
  EXPECT_EQ(counts.uploads, kSteps);  // the poses
  EXPECT_EQ(counts.allocations + counts.downloads, 0);

  for (int step = 0; step < 100; ++step)
    stepper.enqueue(stepper.all(), 0.002, exchange);  // more than can wait
  stepper.wait();
  EXPECT_NEAR(stepper.world(2).info().time, 0.002 * (3 + 2 * kSteps + 100), 1e-12);
  EXPECT_EQ(std::vector(positions.begin(), positions.begin() + std::ssize(positions) / 3),
            positions_of(&watched.first));
}

/// Fails one allocation of a call after another, ever later, until the call gets through. `arm(n)` makes the
/// n-th from now fail, or none if n is 0.
template <class Arm>
void starve(const Arm& arm, muslin_world* world, bool is_step, const std::function<muslin_status()>& call) {
  for (long n = 1;; n += 1 + n / 16) {
    const std::string before = bytes_of(snapshot_of(world));
    arm(n);
    const muslin_status status = call();
    arm(0);
    if (status == MUSLIN_OK) return;
    ASSERT_EQ(status, MUSLIN_OUT_OF_MEMORY) << muslin_last_error();
    if (!is_step) {
      ASSERT_TRUE(bytes_of(snapshot_of(world)) == before) << "allocation " << n;
    }
  }
}

template <class Arm>
void starve_every_kind_of_call(const Arm& arm, const Workshop& shop, muslin_world* world) {
  arm(1);
  EXPECT_EQ(muslin_world_step(world, Workshop::kStep), MUSLIN_OUT_OF_MEMORY);
  const auto sheet_def = initialised(muslin_sheet_def_init);
  muslin_mesh* mesh = nullptr;
  starve(arm, world, false, [&] { return muslin_mesh_create_sheet(&sheet_def, &mesh); });
  auto cloth = initialised(muslin_cloth_def_init);
  check(muslin_mesh_fill_cloth_def(mesh, &cloth));
  cloth.triangle_count = 8;
  cloth.pose.position[2] = 1;
  const auto body = initialised(muslin_body_def_init);
  const muslin_shape_def shape = box(kZ * -1, {0.1, 0.1, 0.1});
  const muslin_fabric fabric = plain_fabric(50);
  const uint32_t vertex = 7;
  uint32_t id = 0;
  muslin_snapshot* snapshot = nullptr;
  muslin_batch* batch = nullptr;
  const std::function<muslin_status()> calls[] = {
      [&] { return muslin_gripper_close(world, shop.soft); },
      [&] { return muslin_cloth_pin(world, shop.lower, &vertex, 1, 0); },
      [&] { return muslin_cloth_create(world, &cloth, &id); },
      [&] { return muslin_body_create(world, &body, &id); },
      [&] { return muslin_body_add_shape(world, id, &shape, nullptr); },
      [&] { return muslin_cloth_set_fabric(world, shop.lower, &fabric); },
      [&] { return muslin_snapshot_create(world, &snapshot); },
      [&] { return muslin_world_restore(world, snapshot); },
      [&] { return muslin_batch_create(world, 2, &batch); },
      [&] { return muslin_body_destroy(world, id); }};
  for (const auto& call : calls) {
    starve(arm, world, false, call);
    starve(arm, world, true, [&] { return muslin_world_step(world, Workshop::kStep); });
  }
  starve(arm, world, false, [&] { return muslin_batch_step(batch, Workshop::kStep); });
  starve(arm, world, false, [&] { return muslin_batch_reset(batch, nullptr, 0); });
  muslin_batch_destroy(batch);
  muslin_snapshot_destroy(snapshot);
  muslin_mesh_destroy(mesh);

  uint32_t crossings = 1;
  check(muslin_world_find_crossings(world, nullptr, 0, &crossings));
  EXPECT_EQ(crossings, 0U);
  for (const float coordinate : positions_of(world)) ASSERT_LT(std::abs(coordinate), 4);
  EXPECT_GT((Gripper{world, shop.soft}.info().held_count), 0U);
}

TEST_P(Memory, ThatRunsOutOnTheHostIsAStatus) {
#ifdef MUSLIN_NEW_IS_TAKEN
  GTEST_SKIP() << "allocations cannot be made to fail in this build";
#endif
  const Workshop shop(def());
  starve_every_kind_of_call([](long n) { ::allocations_left = n; }, shop, shop.world.handle());
}

TEST_P(Memory, ThatRunsOutOnTheDeviceIsAStatus) {
  const Workshop shop(def());
  Watched watched(shop.world);
  starve_every_kind_of_call([&](long n) { watched.backend->allocations_left = static_cast<int>(n); }, shop,
                            &watched.first);
}

}  // namespace
}  // namespace muslin::test
