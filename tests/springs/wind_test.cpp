// The air's force on a pinned plate, and the gusts.
#include <array>

#include "tests/springs/models.h"

namespace muslin::test {
namespace {

muslin_environment air_with(Vector wind, double gust_strength = 0) {
  auto air = initialised(muslin_environment_init);
  assign(air.gravity, {});
  assign(air.wind, wind);
  air.drag_coefficient = 1.1;
  air.lift_coefficient = 0.7;
  air.skin_drag_coefficient = 0.04;
  air.gust_strength = gust_strength;
  air.gust_size = 2;
  air.gust_seed = 5;
  return air;
}

Vector wind_at(const muslin_environment& air, Vector place, double time) {
  double point[3];
  double velocity[3];
  assign(point, place);
  check(muslin_environment_get_wind(&air, time, point, velocity));
  return vector_of(velocity);
}

/// On a level plate, in terms of the angle of attack.
Vector plate_force(const muslin_environment& air, Vector flow, double area) {
  const double angle = std::atan2(flow.z, std::hypot(flow.x, flow.y));
  const double heading = std::atan2(flow.y, flow.x);
  const Vector level = {std::cos(heading), std::sin(heading), 0};
  const double sine = std::sin(angle);
  const double cosine = std::cos(angle);
  const Vector coefficients = kZ * (air.drag_coefficient * sine * std::abs(sine)) +
                              level * (air.skin_drag_coefficient * cosine * cosine) +
                              (kZ * cosine - level * sine) * (air.lift_coefficient * sine * cosine);
  return coefficients * (air.air_density * dot(flow, flow) * area / 2);
}

struct Plate {
  Plate(const Model& model, const muslin_environment& air, Vector place = {})
      : world(model.def()), frame(world.add_body()), cloth(world.add_cloth(grid(5, 4, 0.05).moved(place))) {
    check(muslin_world_set_environment(world.handle(), &air));
    cloth.pin(cloth.mesh.all(), frame);
  }

  [[nodiscard]] Vector force(double seconds = 1e-3) const {
    world.step(seconds);
    return frame.wrench().force;
  }

  /// Each triangle meets the mean of the flows at its corners.
  [[nodiscard]] Vector expected(const muslin_environment& air,
                                const std::function<Vector(Vector)>& flow) const {
    const Mesh& mesh = cloth.mesh;
    Vector sum;
    for (size_t first = 0; first < mesh.triangles.size(); first += 3) {
      Vector mean;
      for (size_t k = 0; k < 3; ++k) mean = mean + flow(mesh.points[mesh.triangles[first + k]]) * (1.0 / 3);
      sum = sum + plate_force(air, mean, 0.05 * 0.05 / 2);
    }
    return sum;
  }

  World world;
  Body frame;
  Cloth cloth;
};

MUSLIN_ON_MODELS(Wind, Quick, kVbdModel, kPdModel, kSpringsFull, kEulerCheap, kRk4Full, kLinksCheap);

TEST_P(Wind, PushesAPinnedPlateAsTheFormulaSays) {
  for (const double angle : {0, 10, 45, 90, -30}) {
    const Vector wind = turn(turn(kX * 8, kY, -angle * kDegree), kZ, 0.5);
    const muslin_environment air = air_with(wind);
    const Plate plate(GetParam(), air);
    const Vector expected = plate_force(air, wind, plate.cloth.mesh.area());
    EXPECT_LT(distance(plate.force(), expected), 1e-4 * norm(expected)) << angle << " degrees";
  }
}

TEST_P(Wind, ResistsAPlateThatMovesThroughStillAir) {
  const muslin_environment air = air_with({});
  const Plate plate(GetParam(), air);
  const Vector velocity = {2, 0, -1};
  plate.frame.move_to(pose(velocity * kFrame));
  plate.world.step(kFrame);
  plate.frame.move_to(pose(velocity * (2 * kFrame)));
  const Vector expected = plate_force(air, velocity * -1, plate.cloth.mesh.area());
  EXPECT_LT(distance(plate.force(kFrame), expected), 0.01 * norm(expected));
}

TEST_P(Wind, GustsKeepTheWorldsTimeAndPlaceThroughANewLayout) {
  const muslin_environment air = air_with({3, 0, 4}, 0.4);
  Plate plate(GetParam(), air, {30, -20, 10});
  for (int round = 0; round < 2; ++round) {
    plate.world.step(0.13);
    const double time = plate.world.info().time;
    const Vector expected = plate.expected(air, [&](Vector point) { return wind_at(air, point, time); });
    EXPECT_LT(distance(plate.force(1e-5), expected), 1e-3 * norm(expected));
    EXPECT_GT(distance(expected, plate_force(air, {3, 0, 4}, plate.cloth.mesh.area())),
              0.05 * norm(expected));
    plate.world.add_body();
  }
}

TEST_P(Wind, TheCallersVelocitiesReplaceItUntilTheyAreTakenAway) {
  const muslin_environment air = air_with({1, 0, -2});
  const Plate plate(GetParam(), air);
  plate.world.step(1e-3);
  const auto flow = [](Vector point) { return Vector{2, 10 * point.x, 3 + 20 * point.y}; };
  std::vector<float> given;
  for (const Vector& point : plate.cloth.mesh.points) {
    for (const double part : {flow(point).x, flow(point).y, flow(point).z})
      given.push_back(static_cast<float>(part));
  }
  check(muslin_cloth_set_wind(plate.world.handle(), plate.cloth.id, given.data(), 20));
  EXPECT_EQ(muslin_cloth_set_wind(plate.world.handle(), plate.cloth.id, given.data(), 19),
            MUSLIN_INVALID_ARGUMENT);
  given[7] = NAN;
  EXPECT_EQ(muslin_cloth_set_wind(plate.world.handle(), plate.cloth.id, given.data(), 20),
            MUSLIN_INVALID_ARGUMENT);
  EXPECT_LT(distance(plate.force(), plate.expected(air, flow)), 1e-4);

  check(muslin_cloth_set_wind(plate.world.handle(), plate.cloth.id, nullptr, 0));
  EXPECT_LT(distance(plate.force(), plate_force(air, {1, 0, -2}, plate.cloth.mesh.area())), 1e-4);
}

TEST_P(Wind, AFallingSheetReachesItsTerminalSpeed) {
  muslin_environment air = air_with({});
  air.gravity[2] = -kGravity;
  World world(GetParam().def());
  check(muslin_world_set_environment(world.handle(), &air));
  const Cloth cloth = world.add_cloth(grid(3, 3, 0.05), {.fabric = calm_fabric()});
  world.step(0.7);
  const double terminal =
      std::sqrt(2 * cloth.weight() / (air.air_density * air.drag_coefficient * cloth.mesh.area()));
  EXPECT_NEAR(-cloth.velocity().z, terminal, 0.005 * terminal);
}

TEST(Gusts, HaveTheirStrengthTravelWithTheWindAndFollowTheirSeed) {
  const Vector wind = {4, 3, 0};
  muslin_environment air = air_with(wind, 0.3);
  constexpr int kSamples = 4000;
  Vector mean;
  double mean_square = 0;
  for (int k = 0; k < kSamples; ++k) {
    const Vector gust = wind_at(air, {}, k * 0.0317) - wind;
    mean = mean + gust * (1.0 / kSamples);
    mean_square += dot(gust, gust) / kSamples;
  }
  EXPECT_LT(norm(mean), 0.02);
  EXPECT_NEAR(std::sqrt(mean_square), 0.3 * norm(wind), 0.03);

  const Vector here = wind_at(air, {1, 2, 3}, 7);
  EXPECT_LT(distance(wind_at(air, Vector{1, 2, 3} + wind * 0.4, 7.4), here), 1e-9);
  ++air.gust_seed;
  EXPECT_GT(distance(wind_at(air, {1, 2, 3}, 7), here), 0.1);
}

TEST(Gusts, RefuseValuesOutOfRange) {
  const World world(kVbdModel.def());
  for (const auto member : {&muslin_environment::lift_coefficient, &muslin_environment::skin_drag_coefficient,
                            &muslin_environment::gust_strength, &muslin_environment::gust_size}) {
    muslin_environment air = air_with(kX, 0.3);
    air.*member = -1;
    EXPECT_EQ(muslin_world_set_environment(world.handle(), &air), MUSLIN_INVALID_ARGUMENT);
    EXPECT_THROW(wind_at(air, {}, 0), std::runtime_error);
  }
}

}  // namespace
}  // namespace muslin::test
