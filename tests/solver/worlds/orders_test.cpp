// Grippers and resets that an exchange orders, and all else that must not depend on when the host looks.
#include "tests/solver/worlds/arrays.h"

namespace muslin::test {
namespace {

MUSLIN_SUITE(Ordering, Quick, Quick);

constexpr double kOrderedStep = 1.0 / 300;
constexpr float kLift = 2e-4F;  ///< In each step [m].

/// A sheet floats without gravity, under a hand with two grippers. The second is compliant, and has a pad.
struct Stand {
  explicit Stand(const muslin_world_def& def, double max_force = 0) : world(def, {.gravity = {}}) {
    hand = world.add_body({sphere({-0.04, -0.04, 0.009}, 0.005)});
    cloth = world.add_cloth(sheet(0.08, 0.08, 0.02));
    rigid = world.add_gripper(hand, {.point = {0.04, 0.04, 0}, .radius = 0.025, .max_force = max_force});
    soft = world.add_gripper(
        hand, {.point = {-0.04, -0.04, 0}, .radius = 0.01, .compliance = 0.01, .pad = hand.id});
    world.step(kOrderedStep);
  }

  World world;
  Body hand{};
  Cloth cloth;
  Gripper rigid{}, soft{};
};

struct Order {
  float height;
  std::array<int32_t, 2> grippers;
  int32_t reset = 0;
};

/// A batch of stands, and the arrays that give each its orders.
struct Ordered {
  Ordered(const Stand& model, uint32_t count)
      : batch(model.world.handle(), count),
        arrays(batch[0], count),
        grippers(batch[0], std::vector<int32_t>(size_t{2} * count)),
        resets(batch[0], std::vector<int32_t>(count)) {
    arrays.exchange.grippers = grippers.pointer();
    arrays.exchange.gripper_capacity = 2;
    arrays.exchange.resets = resets.pointer();
  }

  void enqueue(const std::vector<Order>& orders) const {
    std::vector<float> poses;
    std::vector<int32_t> closed;
    std::vector<int32_t> anew;
    for (const Order& order : orders) {
      poses.insert(poses.end(), {0, 0, order.height, 1, 0, 0, 0});
      closed.insert(closed.end(), order.grippers.begin(), order.grippers.end());
      anew.push_back(order.reset);
    }
    arrays.poses.write(poses);
    grippers.write(closed);
    resets.write(anew);
    check(muslin_batch_enqueue_step(batch.handle(), kOrderedStep, &arrays.exchange));
  }
  void wait() const { check(muslin_batch_wait(batch.handle())); }

  Batch batch;
  Arrays arrays;
  Buffer<int32_t> grippers, resets;
};

muslin_world_def on_cpu(const muslin_world_def& def) { return world_def(MUSLIN_BACKEND_CPU, def.solver); }

TEST_P(Ordering, AGripperTakesWhatTheCallWouldAndCarriesIt) {
  const Stand model(def());
  const Ordered ordered(model, 1);
  for (int step = 1; step <= 3; ++step) ordered.enqueue({{kLift * static_cast<float>(step), {1, 1}}});
  EXPECT_EQ(ordered.arrays.stalled.read()[0], 0);

  for (const Gripper& gripper : {model.rigid, model.soft}) {
    gripper.close();
    const Gripper copy{ordered.batch[0], gripper.id};
    EXPECT_FALSE(gripper.held(model.cloth).empty());
    EXPECT_EQ(copy.held(model.cloth), gripper.held(model.cloth));
    EXPECT_EQ(copy.info().state, MUSLIN_GRIPPER_CLOSED);
    EXPECT_LT(copy.force().z, 0);
  }
  const std::vector<float> positions = ordered.arrays.positions.read();
  for (const uint32_t vertex : model.rigid.held(model.cloth))
    EXPECT_NEAR(positions[size_t{3} * vertex + 2], 3 * kLift, 1e-7);

  ordered.enqueue({{3 * kLift, {0, 1}}});
  const Gripper opened{ordered.batch[0], model.rigid.id};
  EXPECT_EQ(opened.info().state, MUSLIN_GRIPPER_OPEN);
  EXPECT_EQ(opened.info().held_count, 0U);
}

TEST_P(Ordering, AnEpisodeNeedsNoWaitAndGivesTheBitsOfWaiting) {
  const Stand model(def());
  const Ordered enqueued(model, 2);
  const Ordered waited(Stand(on_cpu(def())), 2);
  // The second hand leaves so fast that the cloth comes clear of its pad.
  const std::vector<std::vector<Order>> episode = {
      {{kLift, {1, 0}}, {0, {0, 1}}},        {{2 * kLift, {1, 1}}, {0.03F, {0, 0}}},
      {{kLift, {0, 1}, 1}, {0.06F, {0, 0}}}, {{2 * kLift, {1, 1}}, {0.06F, {0, 0}}},
      {{3 * kLift, {1, 0}}, {0, {1, 0}, 1}}, {{3 * kLift, {1, 0}}, {kLift, {1, 1}}}};
  for (const std::vector<Order>& orders : episode) {
    enqueued.enqueue(orders);
    waited.enqueue(orders);
    waited.wait();
    EXPECT_EQ(enqueued.arrays.stalled.read(), (std::vector<int32_t>{0, 0}));
    EXPECT_EQ(enqueued.arrays.positions.read(), waited.arrays.positions.read());
  }
  // The host has to know the grasps, for it lays the worlds out again.
  for (const uint32_t k : {0, 1}) {
    for (muslin_world* world : {enqueued.batch[k], waited.batch[k]}) {
      Body{world, model.hand.id}.add(sphere(kZ, 0.01));
      check(muslin_world_step(world, kOrderedStep));
    }
    EXPECT_EQ(bits_of(enqueued.batch[k]), bits_of(waited.batch[k]));
  }
}

/// The first world is as it was made, the second has another fabric and gravity, and the third another shape.
/// Only that one needs the host.
TEST_P(Ordering, AResetWorldIsItsModelAgainWhateverHasChanged) {
  const Stand model(def());
  const Ordered ordered(model, 3);
  const muslin_fabric other = plain_fabric(90, 2e-5);
  check(muslin_cloth_set_fabric(ordered.batch[1], model.cloth.id, &other));
  const auto earth = initialised(muslin_environment_init);
  check(muslin_world_set_environment(ordered.batch[1], &earth));
  Body{ordered.batch[2], model.hand.id}.add(sphere(kZ, 0.01));
  ordered.enqueue(std::vector<Order>(3, {kLift, {1, 1}}));
  ordered.enqueue(std::vector<Order>(3, {-kLift, {1, 0}, 1}));
  ordered.enqueue(std::vector<Order>(3, {-2 * kLift, {1, 0}}));
  const std::vector<int32_t> stalled = ordered.arrays.stalled.read();
  EXPECT_EQ(stalled, (std::vector<int32_t>{0, 0, def().backend == MUSLIN_BACKEND_CUDA ? 1 : 0}));

  const Ordered fresh(Stand(on_cpu(def())), 1);
  for (const float height : {-kLift, -2 * kLift}) fresh.enqueue({{height, {1, 0}}});
  for (const uint32_t k : {0, 1, 2}) EXPECT_EQ(bits_of(ordered.batch[k]), bits_of(fresh.batch[0])) << k;
}

TEST_P(Ordering, AGripperThatHasSlippedClosesAgainOnlyAfterOpening) {
  const Stand model(def(), 1e-3);
  const Ordered ordered(model, 1);
  const Gripper gripper{ordered.batch[0], model.rigid.id};
  for (const float height : {10 * kLift, 20 * kLift, 20 * kLift}) ordered.enqueue({{height, {1, 0}}});
  EXPECT_EQ(gripper.info().state, MUSLIN_GRIPPER_SLIPPED);
  EXPECT_EQ(gripper.info().held_count, 0U);
  ordered.enqueue({{20 * kLift, {0, 0}}});
  EXPECT_EQ(gripper.info().state, MUSLIN_GRIPPER_OPEN);
  ordered.enqueue({{0.1F, {0, 0}}});
  ordered.enqueue({{0.1F, {1, 0}}});
  EXPECT_EQ(gripper.info().state, MUSLIN_GRIPPER_CLOSED);
  const char* warning = nullptr;
  check(muslin_world_get_warning(ordered.batch[0], 0, &warning));
  EXPECT_TRUE(mentions(warning, "closed on nothing")) << warning;
}

TEST_P(Ordering, RefusesWhatItCannotDoAndChangesNothing) {
  const Stand model(def());
  const Ordered ordered(model, 1);
  const Bits before = bits_of(ordered.batch[0]);
  const auto expect_refusal = [&](muslin_status status, const char* part) {
    EXPECT_EQ(status, MUSLIN_INVALID_ARGUMENT);
    EXPECT_TRUE(mentions(muslin_last_error(), part)) << muslin_last_error();
  };
  muslin_exchange exchange = ordered.arrays.exchange;
  expect_refusal(muslin_world_enqueue_step(model.world.handle(), kOrderedStep, &exchange),
                 "only the worlds of a batch");
  exchange.gripper_capacity = 1;
  expect_refusal(muslin_batch_enqueue_step(ordered.batch.handle(), kOrderedStep, &exchange),
                 "gripper_capacity is 1");
  exchange.poses = nullptr;
  expect_refusal(muslin_batch_enqueue_step(ordered.batch.handle(), kOrderedStep, &exchange), "needs poses");
  EXPECT_EQ(bits_of(ordered.batch[0]), before);

  static_cast<void>(model.world.add_gripper(model.hand, {.spacing = 0.01}));
  exchange.resets = nullptr;
  exchange.gripper_capacity = 3;
  expect_refusal(muslin_world_enqueue_step(model.world.handle(), kOrderedStep, &exchange), "has a spacing");
}

/// Plays the same steps with and without waits. make(def) gives a World, and move(world, step) sets its
/// poses.
template <class Make, class Move>
void expect_no_matter_when_it_waits(const muslin_world_def& def, int steps, const Make& make,
                                    const Move& move) {
  const World enqueued = make(def);
  const World waited = make(on_cpu(def));
  for (int step = 1; step <= steps; ++step) {
    move(enqueued, step);
    check(muslin_world_enqueue_step(enqueued.handle(), kOrderedStep, nullptr));
    move(waited, step);
    waited.step(kOrderedStep);
  }
  EXPECT_EQ(bits_of(enqueued.handle()), bits_of(waited.handle()));
}

Body body_of(const World& world, size_t index) {
  return {world.handle(), ids_of(world.handle(), MUSLIN_KIND_BODY).at(index)};
}

/// The hand lets go, leaves, and comes back to push the vertex that it has held.
TEST_P(Ordering, APadPushesClothThatHasComeClearWithoutAWait) {
  const auto make = [](const muslin_world_def& settings) {
    Stand stand(settings);
    stand.soft.close();
    stand.soft.open();
    return std::move(stand.world);
  };
  const std::array heights = {0.06, 0.06, 0.0, -0.002, -0.004, -0.005};
  const auto move = [&](const World& world, int step) {
    body_of(world, 0).move_to(pose(kZ * heights.at(step - 1)));
  };
  expect_no_matter_when_it_waits(def(), heights.size(), make, move);

  const World world = make(on_cpu(def()));
  for (int step = 1; step <= std::ssize(heights); ++step) {
    move(world, step);
    world.step(kOrderedStep);
  }
  EXPECT_LT(positions_of(world.handle())[2], -0.001);
}

TEST_P(Ordering, AGripperThatSlipsGivesTheBitsOfWaiting) {
  for (const muslin_solver solver :
       {def().solver, static_cast<muslin_solver>(MUSLIN_SOLVER_POSITION_VERLET)}) {
    const auto make = [](const muslin_world_def& settings) {
      World world(settings);
      const Body hand = world.add_body(massive(1e-4, 0), {});
      hand.drive(linear_drive(100, 0.5));
      const Cloth cloth = world.add_cloth(hanging_sheet(0.04, 0.04, 0.02));
      cloth.pin(top_edge(cloth.mesh), world.add_body());
      world.add_gripper(hand, {.point = {0, 0, -0.04}, .radius = 0.015, .max_force = 0.02}).close();
      return world;
    };
    expect_no_matter_when_it_waits(world_def(def().backend, solver), 5, make,
                                   [](const World& world, int step) {
                                     body_of(world, 0).move_to(pose(kZ * (-0.002 * step)));
                                     body_of(world, 1).move_to(pose(kX * (1e-4 * step), kZ, 0.01 * step));
                                   });
  }
}

/// A ball starts inside a pusher, which leaves it and comes back.
TEST_P(Ordering, BodiesThatHavePartedCollideWithoutAWait) {
  const auto make = [](const muslin_world_def& settings) {
    World world(settings, {.gravity = {}});
    world.add_body({sphere({}, 0.002)});
    world.add_body(massive(0.01), {sphere(kX * 0.003, 0.002)});
    return world;
  };
  expect_no_matter_when_it_waits(def(), 5, make, [](const World& world, int step) {
    body_of(world, 0).move_to(pose(kX * (0.0008 * (step - 4))));
  });
}

}  // namespace
}  // namespace muslin::test
