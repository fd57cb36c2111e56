// The reference sheet of position Verlet, against the textbook loop in double precision.
#include "tests/springs/models.h"

namespace muslin::test {
namespace {

constexpr uint32_t kColumns = 32, kRows = 20;
constexpr double kReferenceSpacing = 0.05, kReferenceStep = 1.0 / 60, kKept = 0.985, kReferenceGravity = 9.8;
constexpr int kPasses = 14;

/// The order in which a pass takes the constraints: as they come, or every other one of a direction at a
/// time.
enum class Order { kRowByRow, kAlternating };

class ScalarSheet {
 public:
  ScalarSheet(const Mesh& mesh, const Indices& pinned, Order order) : now(mesh.points), before_(now) {
    for (const double area : mesh.vertex_areas()) give_.push_back(1 / area);
    for (const uint32_t vertex : pinned) give_[vertex] = 0;
    for (uint32_t at = 0; at < kColumns * kRows; ++at) {
      const bool right = at % kColumns + 1 < kColumns;
      const bool down = at / kColumns + 1 < kRows;
      if (right) join(at, at + 1);
      if (down) join(at, at + kColumns);
      if (right && down) join(at, at + kColumns + 1);
      if (right && down) join(at + 1, at + kColumns);
    }
    if (order == Order::kRowByRow) return;
    std::ranges::stable_sort(constraints_, {}, [](const auto& constraint) {
      const auto [a, b, length] = constraint;
      const uint32_t column = a % kColumns;
      const uint32_t row = a / kColumns;
      if (b == a + 1) return column % 2;
      if (b == a + kColumns) return 2 + row % 2;
      return b == a + kColumns - 1 ? 4 + std::min(row, kColumns - 1 - column) % 2
                                   : 6 + std::min(row, column) % 2;
    });
  }

  void step() {
    for (size_t k = 0; k < now.size(); ++k) {
      const Vector move =
          (now[k] - before_[k]) * kKept - kZ * (kReferenceGravity * kReferenceStep * kReferenceStep);
      before_[k] = now[k];
      if (give_[k] > 0) now[k] = now[k] + move;
    }
    for (int pass = 0; pass < kPasses; ++pass) {
      for (const auto& [a, b, length] : constraints_) {
        if (give_[a] + give_[b] == 0) continue;
        const Vector span = now[b] - now[a];
        const Vector pull = span * ((1 - length / norm(span)) / (give_[a] + give_[b]));
        now[a] = now[a] + pull * give_[a];
        now[b] = now[b] - pull * give_[b];
      }
    }
  }

  Points now;

 private:
  void join(uint32_t a, uint32_t b) { constraints_.emplace_back(a, b, distance(now[a], now[b])); }

  Points before_;
  std::vector<double> give_;
  std::vector<std::tuple<uint32_t, uint32_t, double>> constraints_;
};

struct ReferenceSheet {
  explicit ReferenceSheet(const Indices& pinned)
      : world(settings(), {.gravity = kZ * -kReferenceGravity}),
        bar(world.add_body()),
        cloth(world.add_cloth(grid(kColumns, kRows, kReferenceSpacing))),
        scalar(cloth.mesh, pinned, Order::kAlternating),
        by_rows(cloth.mesh, pinned, Order::kRowByRow) {
    cloth.pin(pinned, bar);
    world.ignore(cloth.id, cloth.id);
  }

  static muslin_world_def settings() {
    muslin_world_def def = kLinksCheap.def();
    def.fixed_substep = kReferenceStep;
    def.iterations = kPasses;
    def.velocity_kept = kKept;
    return def;
  }

  void run(int steps) {
    for (int step = 0; step < steps; ++step) {
      world.step(kReferenceStep);
      scalar.step();
      by_rows.step();
    }
  }

  World world;
  Body bar;
  Cloth cloth;
  ScalarSheet scalar, by_rows;
};

TEST(ReferenceSheet, HasItsCounts) {
  ReferenceSheet sheet(first_vertices(kColumns));
  sheet.run(1);
  const muslin_world_info info = sheet.world.info();
  EXPECT_EQ(sheet.cloth.positions().size(), 640U);
  EXPECT_EQ(info.structural_spring_count, 1228U);
  EXPECT_EQ(info.structural_spring_count + info.shear_spring_count + info.bending_spring_count, 2406U);
  EXPECT_EQ(info.iterations, 14U);
  EXPECT_EQ(info.substep_count, 1U);
}

TEST(ReferenceSheet, FallsWithItsVelocityKept) {
  ReferenceSheet sheet({});
  sheet.run(30);
  const double terminal = kReferenceGravity * kReferenceStep / (1 - kKept);
  EXPECT_NEAR(-sheet.cloth.velocity().z, terminal * (1 - std::pow(kKept, 30)), 1e-4);
}

// In the library's order of constraints, only rounding differs. On the bar, though, it is rounding that
// decides where the ripples go, which are a fifth of the spacing deep. Fourteen passes leave the sheet
// stretched, so another order moves the hem, but by less than 1% of the sheet's length.
TEST(ReferenceSheet, RestsAsAScalarComputationDoes) {
  for (const Indices& pinned : {first_vertices(kColumns), Indices{0, kColumns - 1}}) {
    SCOPED_TRACE(::testing::Message() << pinned.size() << " pins");
    ReferenceSheet sheet(pinned);
    sheet.run(900);
    const Points rest = sheet.cloth.positions();
    const Indices hem = sheet.cloth.mesh.where([](Vector p) { return p.y < -0.47; });
    const double apart = greatest_distance(rest, sheet.scalar.now);
    const double lower = mean_over(hem, sheet.by_rows.now).z - mean_over(hem, rest).z;
    double in_height = 0;
    for (size_t k = 0; k < rest.size(); ++k)
      in_height = std::max(in_height, std::abs(rest[k].z - sheet.scalar.now[k].z));
    EXPECT_LT(in_height, 1e-3);
    EXPECT_LT(apart, pinned.size() == 2 ? 1e-4 : kReferenceSpacing / 4);
    EXPECT_LT(std::abs(lower), 0.01 * (kRows - 1) * kReferenceSpacing);
    RecordProperty("micrometres_in_height_" + std::to_string(pinned.size()), std::to_string(in_height * 1e6));
    RecordProperty("micrometres_apart_" + std::to_string(pinned.size()), std::to_string(apart * 1e6));
    RecordProperty("millimetres_lower_" + std::to_string(pinned.size()), std::to_string(lower * 1e3));
    EXPECT_LT(greatest_norm(sheet.cloth.velocities()), 0.005);
    EXPECT_NEAR(-sheet.bar.wrench().force.z / (sheet.cloth.mass * kReferenceGravity), 1, 0.002);
  }
}

}  // namespace
}  // namespace muslin::test
