// The integrators converge at their orders, and the corrective step keeps them from blowing up.
#include "tests/springs/models.h"

namespace muslin::test {
namespace {

/// The error in phase space, over the amplitude, after about one swing of a damped mass on a spring. The
/// cloth is a right triangle without its diagonal, so its one free corner hangs on a single leg.
double oscillator_error(muslin_integrator integrator, double substep) {
  constexpr double kFrequency = 10, kDampingRatio = 0.1, kSpeed = 2, kTime = 0.64;
  ClothOptions options{.velocity = kX * kSpeed};
  options.fabric.damping = 2 * kDampingRatio / kFrequency;
  muslin_world_def def = kSpringsCheap.def();
  def.integrator = integrator;
  def.fixed_substep = substep;
  def.shear_springs = MUSLIN_SWITCH_OFF;
  def.spring_stiffness[0] = options.fabric.density / 6 * kFrequency * kFrequency;
  def.marble_radius = 0.01;
  World world(def, {.gravity = {}});
  const Cloth cloth = world.add_cloth({{{}, kX, kY}, {0, 1, 2}, {0, 0, 1, 0, 0, 1}}, options);
  cloth.pin({0, 2});
  world.step(kTime);

  const double decay = kDampingRatio * kFrequency;
  const double damped = kFrequency * std::sqrt(1 - kDampingRatio * kDampingRatio);
  const double envelope = kSpeed / damped * std::exp(-decay * kTime);
  const double place = envelope * std::sin(damped * kTime);
  const double speed = envelope * damped * std::cos(damped * kTime) - decay * place;
  return std::hypot(cloth.positions()[1].x - 1 - place, (cloth.velocities()[1].x - speed) / kFrequency) /
         envelope;
}

TEST(Integrators, ConvergeAtOrdersOneTwoAndFour) {
  // Each starts where its leading term dominates, and ends well above float's rounding.
  for (const auto& [integrator, order, longest] : {std::tuple{MUSLIN_INTEGRATOR_EULER, 1, 0.002},
                                                   {MUSLIN_INTEGRATOR_VERLET, 2, 0.02},
                                                   {MUSLIN_INTEGRATOR_RK4, 4, 0.08}}) {
    for (const double substep : {longest, longest / 2}) {
      const double measured =
          std::log2(oscillator_error(integrator, substep) / oscillator_error(integrator, substep / 2));
      EXPECT_NEAR(measured, order, 0.1) << "from a substep of " << substep;
      RecordProperty("order_" + std::to_string(order), std::to_string(measured));
    }
  }
}

/// A sheet that swings down from its top row, on springs that are several times too stiff for the substep.
struct StiffSheet {
  static constexpr uint32_t kSide = 8;
  static constexpr double kSpacing = 0.03, kStiffness = 500, kSubstep = 0.002;

  StiffSheet(const Model& model, double energy_cap, double substep = kSubstep)
      : world(settings(model, energy_cap, substep), {.air_density = 1.2}),
        cloth(world.add_cloth(grid(kSide, kSide, kSpacing))) {
    cloth.pin(first_vertices(kSide));
  }

  static muslin_world_def settings(const Model& model, double energy_cap, double substep) {
    muslin_world_def def = model.def();
    def.fixed_substep = substep;
    def.energy_cap = energy_cap;
    std::ranges::fill(def.spring_stiffness, kStiffness);
    def.bending_springs = MUSLIN_SWITCH_OFF;
    return def;
  }

  [[nodiscard]] double greatest_energy() const {
    const Points now = cloth.positions();
    double most = 0;
    for (uint32_t a = 0; a < now.size(); ++a) {
      for (uint32_t b = 0; b < a; ++b) {
        const double rest = distance(cloth.mesh.points[a], cloth.mesh.points[b]);
        if (rest < 1.5 * kSpacing)
          most = std::max(most, kStiffness / 2 * std::pow(distance(now[a], now[b]) - rest, 2));
      }
    }
    return most;
  }

  World world;
  Cloth cloth;
};

MUSLIN_ON_MODELS(StiffSprings, Quick, kEulerCheap, kSpringsCheap,
                 Model{"rk4_cheap", MUSLIN_SOLVER_SPRINGS, MUSLIN_CONTACT_CHEAP, MUSLIN_INTEGRATOR_RK4},
                 kSpringsFull);

TEST_P(StiffSprings, BlowUpWithAnErrorWhoseSuggestionWorks) {
  const StiffSheet sheet(GetParam(), 0);
  const std::string message = failure_of_step(sheet.world, 1);
  EXPECT_LT(greatest_norm(sheet.cloth.positions()), 0.5) << "it stops at its last good substep";
  const std::string lead = "fixed_substep of ";
  ASSERT_TRUE(mentions(message, "blew up") && mentions(message, lead.c_str())) << message;

  const double suggestion = std::stod(message.substr(message.find(lead) + lead.size()));
  const StiffSheet again(GetParam(), 0, suggestion);
  again.world.step(0.3);
  EXPECT_TRUE(again.world.warnings().empty());
  EXPECT_LT(greatest_norm(again.cloth.velocities()), 4);  // a fall of 0.21 m gives 2 m/s, and the hem whips
}

TEST_P(StiffSprings, StayBoundedWithTheCorrectiveStep) {
  constexpr double kCap = 1e-5;  // a stretch of 0.2 mm
  const StiffSheet sheet(GetParam(), kCap);
  for (int frame = 0; frame < 200; ++frame) {
    sheet.world.step(kFrame);
    ASSERT_LT(sheet.greatest_energy(), kCap * 1.001) << "frame " << frame;  // positions are floats
    ASSERT_LT(greatest_norm(sheet.cloth.velocities()), 10) << "frame " << frame;
  }
  EXPECT_LT(sheet.cloth.centre().z, -0.08) << "it hangs, with its centre at most 0.105 m down";
  EXPECT_EQ(sheet.world.warning_about("corrective"), "");
}

TEST(CorrectiveStep, WarnsWherePinsAreTooFarApart) {
  StiffSheet sheet(kSpringsCheap, 1e-5);
  const Body hand = sheet.world.add_body();
  sheet.cloth.pin({StiffSheet::kSide * StiffSheet::kSide - 1}, hand);
  hand.move_to(pose(kY * -0.05));
  sheet.world.step(kFrame);
  EXPECT_NE(sheet.world.warning_about("energy cap"), "");
}

TEST(CorrectiveStep, KeepsAFabricsStrainLimit) {
  muslin_fabric fabric = calm_fabric(1);  // alone, its top row would stretch by a third
  fabric.strain_limit = 0.05;
  World world(kSpringsCheap.def());
  const Cloth cloth = world.add_cloth(grid(3, 10, 0.03).turned(kX, kPi / 2), {.fabric = fabric});
  cloth.pin(first_vertices(3));
  world.step(0.5);
  const double strain = distance(cloth.positions()[1], cloth.positions()[4]) / 0.03 - 1;
  EXPECT_LT(strain, 0.05001);
  EXPECT_GT(strain, 0.03);
}

}  // namespace
}  // namespace muslin::test
