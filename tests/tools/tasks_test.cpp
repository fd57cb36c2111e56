// The two tasks in data/, judged by the library's gauge. The quick tier runs them faster on smaller meshes.
#include <iostream>
#include <memory>

#include "tests/tools/play.h"
#include "tests/tools/scratch.h"

namespace muslin::tools {
namespace {

struct Variant {
  const char* name;
  muslin_solver solver;
  double pace;
  const char* mesh_keys = nullptr;  ///< In place of the scene's `cell`.
};

void PrintTo(const Variant& variant, std::ostream* out) { *out << variant.name; }

class Task : public Scratch, public testing::WithParamInterface<Variant> {
 protected:
  Play run(const std::string& file) {
    std::string text = concat(std::ifstream(std::filesystem::path(MUSLIN_DATA) / file).rdbuf());
    if (GetParam().mesh_keys != nullptr) {
      const size_t key = text.find("\"cell\"");
      text.replace(key, text.find('}', key) - key, GetParam().mesh_keys);
    }
    SceneOverrides overrides;
    overrides.solver = GetParam().solver;
    overrides.pace = GetParam().pace;
    Play play(load_scene(write(file, text), overrides));

    muslin_cloth_def def = play.scene.cloths.at(0).mesh.cloth_def();
    muslin_gauge* gauge = nullptr;
    check(muslin_gauge_create(&def, &gauge));
    gauge_.reset(gauge);
    return play;
  }

  /// Later measurements are of this frame.
  void look_at(const Frame& frame) {
    check(muslin_gauge_set_positions(gauge_.get(), frame.positions.data(),
                                     static_cast<uint32_t>(frame.positions.size() / 3)));
  }

  [[nodiscard]] muslin_extent extent() const {
    muslin_extent extent = defaults(muslin_extent_init);
    check(muslin_gauge_get_extent(gauge_.get(), &extent));
    return extent;
  }

  [[nodiscard]] int32_t winding(const Vector3& point) const {
    const std::array xyz{point.x(), point.y(), point.z()};
    int32_t winding = 0;
    check(muslin_gauge_get_winding(gauge_.get(), xyz.data(), 1, &winding));
    return winding;
  }

  /// Of the cloth with itself and with every shape, over all frames.
  uint32_t count_crossings(const Play& play) {
    uint32_t total = 0;
    for (const Frame& frame : play.frames) {
      look_at(frame);
      uint32_t count = 0;
      check(muslin_gauge_find_crossings(gauge_.get(), nullptr, 0, &count));
      total += count;
      for (size_t b = 0; b < frame.poses.size(); ++b) {
        const muslin_pose pose = to_library(frame.poses[b]);
        for (const Shape& shape : play.scene.bodies[b].shapes) {
          muslin_clearance clearance = defaults(muslin_clearance_init);
          check(muslin_gauge_get_clearance(gauge_.get(), &shape.def, &pose, &clearance));
          total += clearance.crossing_count;
        }
      }
    }
    return total;
  }

 private:
  std::unique_ptr<muslin_gauge, decltype(&muslin_gauge_destroy)> gauge_{nullptr, muslin_gauge_destroy};
};

/// Prints a figure for docs/guide/tasks.md.
double shown(const char* name, double value) {
  std::cout << name << ": " << value << '\n';
  return value;
}

class OntoHanger : public Task {
 protected:
  static constexpr size_t kHanger = 1;
  static constexpr size_t kPadsPerArm = 9;
  /// After the pads come two arms and the stem.
  static constexpr size_t kFirstOfHook = 2 * kPadsPerArm + 3;

  /// The windings at the first tip's pad and at the second's.
  using Tips = std::array<int32_t, 2>;

  Tips tips(const Play& play, const Frame& frame) {
    look_at(frame);
    const auto at_pad = [&](size_t index) {
      return winding(
          frame.poses[kHanger].to_world(load_vector(play.scene.bodies[kHanger].shapes.at(index).def.center)));
    };
    return {at_pad(2 * kPadsPerArm - 1), at_pad(kPadsPerArm - 1)};
  }

  void assert_hanging(const Play& play, const Frame& frame) {
    SCOPED_TRACE(concat("at ", frame.time, " s"));
    ASSERT_EQ(tips(play, frame), (Tips{1, 1}));
    ASSERT_EQ(std::ranges::max(frame.held), -1);
    for (const Shape& piece : std::span(play.scene.bodies[kHanger].shapes).subspan(kFirstOfHook)) {
      ASSERT_EQ(winding(frame.poses[kHanger].to_world(load_vector(piece.def.a))), 0);
      ASSERT_EQ(winding(frame.poses[kHanger].to_world(load_vector(piece.def.b))), 0);
    }
  }
};

TEST_P(OntoHanger, GoesOnOneShoulderAtATimeAndStays) {
  const Play play = run("onto_hanger.json");
  EXPECT_EQ(play.warnings, Warnings{});
  EXPECT_EQ(count_crossings(play), 0);
  EXPECT_EQ(tips(play, play.frames.front()), (Tips{0, 0}));
  EXPECT_LT(extent().high[2], 0.01);

  const Frame& halfway = play.at(4 / play.scene.pace);
  EXPECT_EQ(tips(play, halfway), (Tips{1, 0}));
  EXPECT_NEAR(play.where("pinch_inner", halfway).z(), 0.16, 0.01);

  const double release = play.scene.grippers.at(0).events.back().time;
  const double risen = 9.7 / play.scene.pace;
  double lowest = kInfinity;
  Bounds sway;
  for (const Frame& frame : play.frames) {
    if (frame.time < release) continue;
    ASSERT_NO_FATAL_FAILURE(assert_hanging(play, frame));
    if (frame.time < risen) continue;
    lowest = std::min(lowest, extent().low[2]);
    sway.extend(frame.poses[kHanger].position);
  }
  EXPECT_GT(shown("height above the table, m", lowest), 0.05);
  EXPECT_NEAR(shown("sway, m", sway.sizes().x() / 2), 0.03, 0.005);
}

class Fold : public Task {
 protected:
  /// From the outline of the shirt's body as it lay flat, negative inside.
  static double from_body(const Play& play, const Vector3& point) {
    std::vector<double> corners;
    for (const char* name :
         {"hem_left", "underarm_left", "shoulder_left", "shoulder_right", "underarm_right", "hem_right"}) {
      const Vector3 corner = play.where(name, play.frames.front());
      corners.insert(corners.end(), {corner.x(), corner.y(), corner.z()});
    }
    const std::array xyz{point.x(), point.y(), point.z()};
    double distance = 0;
    check(muslin_outline_get_distance(corners.data(), static_cast<uint32_t>(corners.size() / 3), xyz.data(),
                                      &distance));
    return distance;
  }
};

TEST_P(Fold, TurnsTheSleevesInAndLaysTheHemOnTheShoulders) {
  const Play play = run("fold.json");
  EXPECT_EQ(play.warnings, Warnings{});
  EXPECT_EQ(count_crossings(play), 0);

  const Frame& last = play.frames.back();
  const auto end = [&](const std::string& name) { return play.where(name, last); };
  EXPECT_EQ(std::ranges::max(last.held), -1);
  for (const std::string side : {"_left", "_right"}) {
    EXPECT_GT(from_body(play, play.where("cuff" + side, play.frames.front())), 0.05);
    EXPECT_LT(shown("cuff from the body's outline, m", from_body(play, end("cuff" + side))), 0);
    EXPECT_LT(shown("hem's corner from the shoulder, m", (end("hem" + side) - end("shoulder" + side)).norm()),
              0.03);
  }
  const Vector3 between = (end("shoulder_left") + end("shoulder_right")) * 0.5;
  EXPECT_LT(shown("hem's middle from between the shoulders, m", (end("hem_center") - between).norm()), 0.03);

  look_at(play.frames.front());
  const double flat = extent().footprint;
  look_at(last);
  EXPECT_LT(shown("share of the flat footprint", extent().footprint / flat), 0.6);
  EXPECT_LT(shown("height of the pile, m", extent().high[2]), 0.04);  // below where the hands let go
}

const auto kByName = testing::PrintToStringParamName();

INSTANTIATE_TEST_SUITE_P(Quick, OntoHanger,
                         testing::Values(Variant{"Coarse", MUSLIN_SOLVER_AUTO, 2, R"("cell": 0.04)"}),
                         kByName);
INSTANTIATE_TEST_SUITE_P(Quick, Fold,
                         testing::Values(Variant{"OneLayer", MUSLIN_SOLVER_AUTO, 10,
                                                 R"("cell": 0.02, "layers": 1)"}),
                         kByName);
INSTANTIATE_TEST_SUITE_P(Full, OntoHanger,
                         testing::Values(Variant{"Vbd", MUSLIN_SOLVER_VBD, 1},
                                         Variant{"Pd", MUSLIN_SOLVER_PD, 1}),
                         kByName);
INSTANTIATE_TEST_SUITE_P(Full, Fold,
                         testing::Values(Variant{"Slow", MUSLIN_SOLVER_AUTO, 1},
                                         Variant{"FastVbd", MUSLIN_SOLVER_VBD, 10},
                                         Variant{"FastPd", MUSLIN_SOLVER_PD, 10}),
                         kByName);

}  // namespace
}  // namespace muslin::tools
