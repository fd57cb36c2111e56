// The list of pairs grows as it must, and growing changes nothing. These tests step the library's own
// classes on a backend that they can watch.
#include <bit>
#include <map>

#include "capi/handles.h"
#include "tests/solver/support/suite.h"

namespace muslin::test {
namespace {

MUSLIN_SUITE(Overflow, Quick, Quick);
using Memory = SolverTest;
MUSLIN_ON_CPU(Memory, Quick);

/// Counts the bytes in use, and can have the kernels keep their pairs in another layout's buffers.
class WatchedBackend : public Backend {
 public:
  explicit WatchedBackend(muslin_backend kind)
      : real_(kind == MUSLIN_BACKEND_CUDA ? make_cuda_backend() : make_cpu_backend(Simd::kWidest, 1)) {}

  void borrow_pairs_from(const Layout& lender) { lender_ = &lender.job.state; }
  [[nodiscard]] double bytes() const {
    size_t sum = 0;
    for (const auto& [memory, size] : sizes_) sum += size;
    return static_cast<double>(sum);
  }

  [[nodiscard]] const std::string& device_name() const override { return real_->device_name(); }
  [[nodiscard]] int thread_count() const override { return real_->thread_count(); }
  void* allocate(size_t size) override { return sizes_.emplace(real_->allocate(size), size).first->first; }
  void release(void* memory) noexcept override {
    sizes_.erase(memory);
    real_->release(memory);
  }
  void upload(void* to, const void* from, size_t size) override { real_->upload(to, from, size); }
  void download(void* to, const void* from, size_t size) override { real_->download(to, from, size); }
  void copy(void* to, const void* from, size_t size) override { real_->copy(to, from, size); }
  void order_tree(const Tree& tree, const Float4* position) override { real_->order_tree(tree, position); }

  void step(const Job& given) override {
    Job job = given;
    if (lender_ != nullptr) {
      job.state.pair_capacity = lender_->pair_capacity;
      job.state.pairs = lender_->pairs;
      job.state.kept = lender_->kept;
      job.state.incidences = lender_->incidences;
      job.state.sort_scratch = lender_->sort_scratch;
    }
    real_->step(job);
  }

 private:
  std::unique_ptr<Backend> real_;
  std::map<void*, size_t> sizes_;
  const State* lender_ = nullptr;
};

struct History {
  std::vector<uint64_t> bits;
  int overflows_with_pairs_in_use = 0;
};

/// A sheet slides on a floor, and two more land on it one after the other.
History run_landing(const muslin_world_def& def, bool room_to_spare) {
  World world(def);
  world.add_body({plane()});
  const Mesh mesh = sheet(0.08, 0.08, 0.02);
  world.add_cloth(mesh.moved(kZ * 0.0009), {.velocity = kX * 0.1});
  for (const int k : {1, 2})
    world.add_cloth(mesh.turned(kZ, 0.4 * k).moved(kZ * (0.03 * k)), {.velocity = kZ * -4});
  Scene scene = world.handle()->scene();
  const Schedule schedule = choose_schedule(def, scene);

  WatchedBackend backend(def.backend);
  Layout lender(backend, scene, schedule);
  lender.reserve_pairs(20'000, 0);
  if (room_to_spare) backend.borrow_pairs_from(lender);
  Simulation simulation(backend, scene, schedule);
  const Progress& progress = simulation.control().progress;
  History history;
  const auto keep = [&](const auto& values) {
    for (const double value : values) history.bits.push_back(std::bit_cast<uint64_t>(value));
  };
  for (int step = 0; step < 4; ++step) {
    simulation.start_step(4 / 800.0, 4, scene);
    while (progress.outcome == Outcome::kPairsFull) {
      history.overflows_with_pairs_in_use += progress.pair_count > 0 ? 1 : 0;
      simulation.resume_step();
    }
    EXPECT_EQ(progress.outcome, Outcome::kDone);
    simulation.read_wrenches(scene.bodies);
    keep(scene.bodies.back().wrench);
    for (muslin::Cloth& cloth : scene.cloths) {
      simulation.read_positions(cloth);
      simulation.read_velocities(cloth);
      for (const auto& [x, v] : cloth.motion) keep(std::array{x.x(), x.y(), x.z(), v.x(), v.y(), v.z()});
    }
  }
  return history;
}

TEST_P(Overflow, GivesTheSameBitsAsWithRoomToSpare) {
  const History roomy = run_landing(def(), true);
  const History cramped = run_landing(def(), false);
  EXPECT_EQ(roomy.overflows_with_pairs_in_use, 0);
  EXPECT_GE(cramped.overflows_with_pairs_in_use, 2);
  EXPECT_EQ(cramped.bits, roomy.bits);
}

struct Usage {
  double contacts, pairs, bytes;
};

/// Of two square sheets, one resting on the other and that on a floor.
Usage usage_of_stack(const muslin_world_def& def, double side) {
  World world(def);
  world.add_body({plane()});
  const Mesh mesh = sheet(side, side, 0.02);
  world.add_cloth(mesh.moved(kZ * 0.001));
  world.add_cloth(mesh.turned(kZ, kPi / 2).moved({0.003, 0.004, 0.003}));
  const Scene& scene = world.handle()->scene();
  WatchedBackend backend(def.backend);
  Simulation simulation(backend, scene, choose_schedule(def, scene));
  simulation.start_step(0.01, 12, scene);
  while (simulation.control().progress.outcome == Outcome::kPairsFull) simulation.resume_step();
  return {static_cast<double>(simulation.read_contacts().size()),
          static_cast<double>(simulation.control().progress.pair_count), backend.bytes()};
}

TEST_P(Memory, GrowsInStepWithTheContacts) {
  const Usage small = usage_of_stack(def(), 0.2);
  const Usage large = usage_of_stack(def(), 0.8);
  const double growth = large.contacts / small.contacts;
  EXPECT_NEAR(growth, 16, 4);  // rims are a fifth of the small one
  EXPECT_NEAR(large.pairs / small.pairs, growth, 0.2 * growth);
  EXPECT_NEAR(large.bytes / small.bytes, growth, 0.2 * growth);
}

}  // namespace
}  // namespace muslin::test
