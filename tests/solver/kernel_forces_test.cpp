// The kernels' forces, in double precision, against finite differences of energies that are written here.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>

#include "kernels/physics/air.h"
#include "kernels/physics/contact_law.h"
#include "kernels/physics/hinge.h"
#include "kernels/physics/membrane.h"
#include "tests/solver/support/kernel_values.h"

namespace muslin::test {
namespace {

constexpr int kTrials = 200;

/// Central differences. At a step of 1e-6 of the problem's size, they are good to about 1e-9 of it.
template <class Function>
Vector gradient(const Function& f, Vector at, double step) {
  const auto along = [&](Vector axis) { return (f(at + axis * step) - f(at - axis * step)) / (2 * step); };
  return {along(kX), along(kY), along(kZ)};
}

/// Sylvester's criterion, after a shift that is no more than rounding.
bool is_positive_semidefinite(const scalar::Sym3<double>& matrix) {
  const auto m = plus_identity(matrix, 1e-6 * norm(plain(matrix.diagonal)) + 1e-30);
  const Vector determinant_rows = cross(plain(m * lane(kX)), plain(m * lane(kY)));
  return m.diagonal.x > 0 && determinant_rows.z > 0 && dot(determinant_rows, plain(m * lane(kZ))) > 0;
}

TEST(Algebra, SolveInvertsAnIllConditionedBlock) {
  Random random;
  for (int trial = 0; trial < kTrials; ++trial) {
    const auto matrix = plus_identity(outer(lane(random.direction()), 1e6), 1.0);
    const Vector x = random.direction();
    EXPECT_LT(distance(plain(solve(matrix, matrix * lane(x))), x), 1e-8);  // 1e6 times some ulps
  }
}

// ---- Membrane ----

using Triangle = std::array<Vector, 3>;

constexpr Triangle kPattern = {{{0, 0, 0}, {0.02, 0.003, 0}, {0.006, 0.017, 0}}};
constexpr double kArea = (0.02 * 0.017 - 0.003 * 0.006) / 2;
constexpr scalar::Corner<double> kCorner = {kArea, 0.017 / (2 * kArea), -0.003 / (2 * kArea),
                                            -0.006 / (2 * kArea), 0.02 / (2 * kArea)};
constexpr scalar::Membrane<double> kFabric = {
    .weft = 40, .warp = 90, .coupling = 20, .shear = 15, .damping = 0};

/// The weft's and the warp's strain, and the shear.
Vector strains(const Triangle& x) {
  const auto image = [&](Vector direction) {
    const double twice_area = cross(kPattern[1], kPattern[2]).z;
    return (x[1] - x[0]) * (cross(direction, kPattern[2]).z / twice_area) +
           (x[2] - x[0]) * (cross(kPattern[1], direction).z / twice_area);
  };
  return {norm(image(kX)) - 1, norm(image(kY)) - 1, dot(image(kX), image(kY))};
}

double membrane_energy(Vector e) {
  return kArea * ((kFabric.weft * e.x * e.x + kFabric.warp * e.y * e.y + kFabric.shear * e.z * e.z) / 2 +
                  kFabric.coupling * e.x * e.y);
}

/// For vertex 0 of a triangle that went from `before` to `x`.
scalar::VertexTerm<double> membrane(const Triangle& x, const Triangle& before, double damping = 0) {
  const auto spoke = [&](int k) {
    return scalar::Spoke<double>{lane(x[k] - x[0]), lane(x[k] - x[0] - (before[k] - before[0]))};
  };
  scalar::Membrane<double> fabric = kFabric;
  fabric.damping = damping;
  return membrane_term(spoke(1), spoke(2), kCorner, fabric);
}

Triangle shaken(Triangle x, Random& random, double reach) {
  for (Vector& point : x) point = point + random.within(reach);
  return x;
}

TEST(Membrane, ForceIsMinusTheEnergyGradient) {
  Random random;
  for (int trial = 0; trial < kTrials; ++trial) {
    const Triangle x = shaken(kPattern, random, 0.007);  // stretched, crushed and sheared
    const auto energy = [&](Vector p) { return membrane_energy(strains({p, x[1], x[2]})); };
    EXPECT_LT(norm(plain(membrane(x, x).force) + gradient(energy, x[0], 1e-8)), 1e-7);  // of about 1 N
  }
}

TEST(Membrane, StiffnessIsPositiveSemidefiniteHoweverItIsCrushed) {
  Random random;
  for (int trial = 0; trial < kTrials; ++trial) {
    const Triangle x = shaken(kPattern, random, 0.02);
    EXPECT_TRUE(is_positive_semidefinite(membrane(x, shaken(x, random, 1e-3), trial % 3).stiffness));
  }
}

TEST(Membrane, UnderTensionTheStiffnessOutOfThePlaneIsExact) {
  Triangle x = kPattern;
  for (Vector& point : x) point = {1.1 * point.x, 1.2 * point.y, 0};
  const auto force = [&](Vector p) { return membrane({p, x[1], x[2]}, x).force.z; };
  EXPECT_NEAR(membrane(x, x).stiffness.diagonal.z, -gradient(force, x[0], 1e-8).z, 1e-6);  // of 10 N/m
}

TEST(Membrane, DampingIsTheGradientOfTheEnergyOfTheStrainsChange) {
  constexpr double kDamping = 3;
  Random random;
  for (int trial = 0; trial < kTrials; ++trial) {
    const Triangle before = shaken(kPattern, random, 0.003);
    const Triangle x = shaken(before, random, 1e-6);
    const auto dissipation = [&](Vector p) {
      return kDamping * membrane_energy(strains({p, x[1], x[2]}) - strains(before));
    };
    const Vector expected = gradient(dissipation, x[0], 1e-8) * -1;
    const Vector force = plain(membrane(x, before, kDamping).force - membrane(x, before).force);
    EXPECT_LT(distance(force, expected), 1e-3 * norm(expected));  // equal to first order in 1e-4
  }
}

TEST(Membrane, ALargeRigidTurnIsNotDamped) {
  Random random;
  for (int trial = 0; trial < kTrials; ++trial) {
    const Triangle before = shaken(kPattern, random, 0.003);
    const Vector axis = random.direction();
    Triangle x = before;
    for (Vector& point : x) point = turn(point, axis, 1) + kX;
    EXPECT_LT(distance(plain(membrane(x, before, 100).force), plain(membrane(x, x).force)), 1e-10);
  }
}

TEST(Membrane, PaddingContributesNothing) {
  const auto term = membrane_term<double>({}, {}, {}, kFabric);
  EXPECT_EQ(plain(term.force), Vector{});
  EXPECT_EQ(plain(term.stiffness.diagonal), Vector{});
}

// ---- Hinge ----

/// The shared edge's ends, then the tips.
using Hinge = std::array<Vector, 4>;

/// From the directions in which the tips leave the edge. Positive when they rise towards +Z from the XY
/// plane.
double fold_angle(const Hinge& x) {
  const Vector axis = (x[1] - x[0]) * (1 / distance(x[1], x[0]));
  const auto away = [&](Vector tip) { return tip - x[0] - axis * dot(tip - x[0], axis); };
  const Vector straight_on = away(x[3]) * -1;
  return std::atan2(dot(axis, cross(straight_on, away(x[2]))), dot(straight_on, away(x[2])));
}

Hinge random_hinge(Random& random) {
  const Vector left{random.between(-0.01, 0.03), random.between(0.005, 0.02), 0};  // obtuse ones too
  const Vector right{random.between(-0.01, 0.03), -random.between(0.005, 0.02), 0};
  Hinge x = {{{}, kX * 0.02, turn(left, kX, random.between(-3, 3)), right}};
  const Vector axis = random.direction();
  for (Vector& point : x) point = turn(point, axis, 2);
  return x;
}

scalar::Dihedral<double> dihedral(const Hinge& x, double least_normal_squared = 1e-20) {
  return scalar::dihedral<double>({lane(x[1] - x[0]), lane(x[2] - x[0]), lane(x[3] - x[0])},
                                  least_normal_squared);
}

double moment(const Hinge& x, const Hinge& before, double rest, double stiffness, double damping) {
  const auto change = [&](int k) { return lane(x[k] - x[0] - (before[k] - before[0])); };
  return scalar::hinge_moment<double>(dihedral(x), {change(1), change(2), change(3)}, rest, stiffness,
                                      damping);
}

TEST(Hinge, ForcesAreMinusTheEnergyGradient) {
  constexpr double kRest = 0.3;
  constexpr double kStiffness = 2;
  Random random;
  for (int trial = 0; trial < kTrials; ++trial) {
    const Hinge x = random_hinge(random);
    EXPECT_NEAR(dihedral(x).angle, fold_angle(x), 4e-7);
    for (int k = 1; k < 4; ++k) {
      const auto energy = [&](Vector p) {
        Hinge moved = x;
        moved[k] = p;
        return kStiffness / 2 * std::pow(fold_angle(moved) - kRest, 2);
      };
      const Vector force = plain(dihedral(x).gradient[k - 1]) * -moment(x, x, kRest, kStiffness, 0);
      // The angle's 4e-7, times the stiffness and a gradient of up to 600 / m. Forces reach 1000 N.
      EXPECT_LT(norm(force + gradient(energy, x[k], 1e-8)), 5e-4);
    }
  }
}

TEST(Hinge, DampsFoldingButNotASpin) {
  constexpr double kTurn = 1e-5;
  Random random;
  for (int trial = 0; trial < kTrials; ++trial) {
    const Hinge x = random_hinge(random);
    const auto damped = [&](const Hinge& before) {
      return moment(x, before, 0, 1, 1) - moment(x, before, 0, 1, 0);
    };
    Hinge unfolded = x;
    unfolded[2] = turn(x[2], x[1] * (1 / norm(x[1])), -kTurn);
    EXPECT_NEAR(damped(unfolded), kTurn, 1e-3 * kTurn);
    Hinge spun = x;
    const Vector axis = random.direction();
    for (Vector& point : spun) point = turn(point, axis, kTurn);
    EXPECT_NEAR(damped(spun), 0, 1e-3 * kTurn);  // second order in the turn
  }
}

TEST(Hinge, ACrushedTriangleGetsABoundedForce) {
  constexpr double kLeastNormal = 1e-4;
  for (const double height : {1e-2, 1e-4, 1e-8, 0.0}) {
    const Hinge x = {{{}, kX * 0.02, {0.01, height, 0}, {0.01, -0.01, 0.002}}};
    EXPECT_LE(norm(plain(dihedral(x, kLeastNormal * kLeastNormal).gradient[1])), 0.02 / kLeastNormal);
  }
}

// ---- Air ----

TEST(Drag, IsMinusTheGradientOfItsDissipationAndTheStiffnessIsItsSlope) {
  constexpr double kDrag = 0.72;
  constexpr double kRate = 600;
  Random random;
  for (int trial = 0; trial < kTrials; ++trial) {
    const Vector normal = random.direction();
    const Vector velocity = random.within(3);
    const auto term = [&](Vector v) { return drag_term(lane(normal * kArea), lane(v), kDrag, kRate); };
    const auto dissipation = [&](Vector v) {
      return kDrag * kArea * std::pow(std::abs(dot(normal, v)), 3) / 3;
    };
    EXPECT_LT(norm(plain(term(velocity).force) + gradient(dissipation, velocity, 1e-6)), 1e-11);  // of 1e-3 N

    const Vector probe = random.direction();
    const auto force = [&](Vector move) { return dot(plain(term(velocity + move * kRate).force), probe); };
    EXPECT_LT(norm(plain(term(velocity).stiffness * lane(probe)) + gradient(force, {}, 1e-9)), 1e-7);
    EXPECT_TRUE(is_positive_semidefinite(term(velocity).stiffness));
  }
}

// ---- Contact ----

constexpr double kSeparation = 0.002;
constexpr double kFriction = 0.4;
constexpr float kSubstep = 1.0F / 1024;

using Memory = scalar::ContactMemory<double>;

/// A pair whose normal is +Z.
scalar::Response<double> respond(double gap, Vector shift, const Memory& memory = {}) {
  const scalar::Contact<double> contact{lane(kZ), gap, kSeparation, 1, kFriction, memory};
  ContactTimes times{};
  times.substep = times.cushion = times.stop = kSubstep;
  return scalar::respond(contact, lane(shift), times);
}

TEST(ContactLaw, AtRestTheCushionIsMinusTheSlopeOfASpringsEnergy) {
  const auto energy = [](Vector p) { return std::pow(std::max(kSeparation - p.z, 0.0) / kSubstep, 2) / 2; };
  for (const double share : {0.85, 0.999, 1.001, 3.0}) {
    const double expected = -gradient(energy, kZ * (share * kSeparation), 1e-9).z;
    EXPECT_NEAR(respond(share * kSeparation, {}).force.normal, expected, 1e-6 * expected)
        << "gap / r " << share;
  }
}

TEST(ContactLaw, TheStiffnessIsTheSlopeOfTheForceAndNothingPulls) {
  Random random;
  for (int trial = 0; trial < kTrials; ++trial) {
    const double gap = kSeparation * random.between(-0.5, 1.5);
    const Vector shift = random.within(kSeparation);
    const double load = trial % 2 == 0 ? 0 : random.between(0, 1e4);
    const auto at = [&](Vector s) { return respond(gap, s, {lane(kX), load, load}); };
    const double slope = -gradient([&](Vector s) { return at(s).force.normal; }, shift, 1e-10).z;
    EXPECT_NEAR(at(shift).normal_stiffness, slope, 1e-6 * slope);
    EXPECT_GE(at(shift).force.normal, 0);
    EXPECT_GE(at(shift).tangential_stiffness, 0);
  }
}

TEST(ContactLaw, ALonePairComesToRestUnderAnyLoadWithItsGapOpen) {
  constexpr double kInertia = 1 / (double{kSubstep} * kSubstep);
  for (const double load : {10.0, 1e3, 2e4}) {
    double gap = kSeparation;
    double move = 0;
    Memory memory{};
    for (int substep = 0; substep < 1000; ++substep) {
      // Implicit Euler for a unit mass, by bisection.
      double low = -1;
      double high = 1;
      while (high - low > 1e-14) {
        const double next = (low + high) / 2;
        (kInertia * (next - move) + load > respond(gap, kZ * next, memory).force.normal ? high : low) = next;
      }
      move = low;
      memory = respond(gap, kZ * move, memory).force;
      gap += move;
    }
    EXPECT_NEAR(memory.normal, load, 1e-4 * load);
    EXPECT_GT(gap, kSeparation / 4) << "load " << load;
  }
}

TEST(ContactLaw, StickingFrictionKeepsItsForceWithoutSlip) {
  const Vector rub{2, -1, 0};
  const Memory memory{lane(rub), 10, 0};
  const scalar::Response<double> still = respond(0.9 * kSeparation, {}, memory);
  EXPECT_EQ(plain(still.force.tangential), rub);
  EXPECT_EQ(still.sticks, 1);
  const Vector slip = kX * 1e-7;
  const Vector pushed = plain(respond(0.9 * kSeparation, slip, memory).force.tangential);
  EXPECT_LT(distance(pushed, rub - slip * still.tangential_stiffness), 1e-12);
  EXPECT_LT(pushed.x, rub.x);
}

TEST(ContactLaw, SlidingFrictionLiesOnTheConeAndEndsWithTheContact) {
  const Vector along{0.6, -0.8, 0};
  const Memory memory{lane(Vector{}), 10, 0};
  const scalar::Response<double> sliding = respond(0.9 * kSeparation, along * 1e-3, memory);
  EXPECT_LT(distance(plain(sliding.force.tangential), along * (-kFriction * memory.normal)), 1e-12);
  EXPECT_EQ(sliding.sticks, 0);
  EXPECT_EQ(plain(respond(1.1 * kSeparation, along * 1e-3, memory).force.tangential), Vector{});
}

}  // namespace
}  // namespace muslin::test
