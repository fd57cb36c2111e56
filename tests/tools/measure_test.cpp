// muslin measure and muslin compare, mostly on runs whose frames come from formulas.
#include <functional>
#include <numbers>

#include "src/io/run/run_folder.h"
#include "src/io/scene/scene_file.h"
#include "tests/tools/command.h"
#include "tools/measure/survey.h"

namespace muslin::tools {
namespace {

using std::numbers::pi;

/// Covers the rounding of positions to floats [m].
constexpr double kRounding = 3e-7;

constexpr const char* kHungShirt = R"({"duration": 1,
    "cloths": [{"name": "shirt", "mesh": {"generator": "tshirt", "cell": 0.04, "seams": "stitched"}}],
    "bodies": [{"name": "hanger", "shapes": [{"type": "hanger", "pads_per_arm": 2}]}]})";

constexpr const char* kSheetAndBall = R"({"duration": 1,
    "cloths": [{"name": "sheet", "mesh": {"generator": "sheet", "width": 0.4, "length": 0.4, "cell": 0.02}}],
    "bodies": [{"name": "stand", "shapes": [{"type": "plane", "point": [0, 0, -1]},
                                            {"type": "sphere", "name": "ball", "center": [0, 0, -0.2], "radius": 0.1},
                                            {"type": "mesh", "file": "square.obj"}]}],
    "grippers": [{"name": "hand", "body": "stand", "closed": [[0, 1]], "radius": 0.01}]})";

class Measuring : public Command {
 protected:
  using Placement = std::function<Vector3(const Vector3& at_rest, double time)>;

  /// Writes a run at 10 frames a second. `finish` sets what the positions do not say.
  void record(const std::string& folder, const std::string& scene_text, int frames, const Placement& place,
              const std::function<void(Frame&)>& finish = {}) {
    write("square.obj", kSquareObj);
    const Scene scene = load_scene(write("scene.json", scene_text));
    RunFolder run(path(folder), scene);
    for (int index = 0; index < frames; ++index) {
      Frame frame{index / 10.0,
                  {},
                  std::vector<Pose>(scene.bodies.size()),
                  std::vector<double>(kWrenchSize * scene.bodies.size()),
                  std::vector<double>(kWrenchSize * scene.shape_count()),
                  {}};
      for (const Cloth& cloth : scene.cloths) {
        for (size_t i = 0; i < cloth.mesh.positions.size(); i += 3) {
          const Vector3 p = place(cloth.pose.to_world(load_vector(&cloth.mesh.positions[i])), frame.time);
          for (const double value : {p.x(), p.y(), p.z()})
            frame.positions.push_back(static_cast<float>(value));
        }
      }
      frame.held.assign(frame.positions.size() / 3, -1);
      frame.contact_forces.resize(scene.vertex_count());
      if (finish) finish(frame);
      run.append(frame);
    }
    // The folder must do without them.
    for (const char* name : {"scene.json", "square.obj"}) std::filesystem::remove(path(name));
  }

  /// It rises at `speed` from 0.5 m, and the hand takes two vertices in the second frame.
  void record_rising_sheet(const std::string& folder, double speed = 1) {
    record(
        folder, kSheetAndBall, 3,
        [&](const Vector3& p, double t) -> Vector3 {
          return p + Vector3{0, 0, 0.5 + speed * t};
        },
        [](Frame& frame) { frame.held[3] = frame.held[7] = frame.time > 0 ? 0 : -1; });
  }

  void edit(const std::string& name, const std::string& from, const std::string& to) {
    std::string text = read(name);
    ASSERT_NE(text.find(from), std::string::npos) << from;
    write(name, text.replace(text.find(from), from.size(), to));
  }

  void expect_refusal(const Arguments& arguments, const std::vector<std::string>& phrases) {
    const Outcome outcome = invoke(arguments);
    EXPECT_EQ(outcome.status, 2) << phrases[0];
    EXPECT_TRUE(mentions(outcome.err, phrases));
  }
};

template <class Item>
const Item& topic(const std::vector<Item>& list, const std::string& key) {
  const Item* item = find_topic(list, key);
  if (item == nullptr) throw std::runtime_error("nothing is called " + key);
  return *item;
}

/// The words of the first line that starts with `key`.
std::vector<std::string_view> table_row(std::string_view text, const std::string& key) {
  text.remove_prefix(std::min(text.find('\n' + key + ' '), text.size() - 1) + 1);
  return split_words(take_line(text));
}

TEST_F(Measuring, BlendsPositionsButNotHolds) {
  record_rising_sheet("out");
  const Survey survey = survey_run(path("out"), {{0.025, 0.1}, {}, 0.5});
  const ClothSurvey& sheet = survey.cloths.at(0);
  EXPECT_NEAR(topic(sheet.series, "landmark/corner_top_left/z").at_moments[0], 0.525, kRounding);
  EXPECT_NEAR(topic(sheet.series, "landmark/corner_top_left/x").at_moments[0], -0.2, kRounding);
  EXPECT_NEAR(topic(sheet.series, "gap/stand.0").at_moments[0], 1.525, kRounding);
  EXPECT_NEAR(topic(sheet.series, "gap/stand.ball").greatest(), 0.8, kRounding);
  EXPECT_NEAR(topic(sheet.series, "gap/stand.2").least(), 0.5, kRounding);
  EXPECT_TRUE(sheet.moments[0].holds.at(0).vertices.empty());
  EXPECT_EQ(sheet.moments[1].holds.at(0).vertices, (std::vector<uint32_t>{3, 7}));
  EXPECT_FALSE(survey.motion);
}

TEST_F(Measuring, ASheetFoldedInHalfHasHalfItsFootprint) {
  record("out", kSheetAndBall, 2, [](const Vector3& p, double t) {
    return t > 0 ? Vector3{std::abs(p.x()), p.y(), 0.5 + 0.1 * std::max(p.x(), 0.0)} : p + Vector3{0, 0, 0.5};
  });
  const ClothSurvey sheet = survey_run(path("out")).cloths.at(0);
  EXPECT_NEAR(topic(sheet.series, "footprint").values[0], 0.16, kRounding);
  // Where no edge lies on the crease, the fold is blunt by at most half a cell.
  EXPECT_NEAR(topic(sheet.figures, "footprint_share").value, 0.5, 0.01 / 0.4);
  EXPECT_NEAR(topic(sheet.series, "height").values[1], 0.02, kRounding);
}

TEST_F(Measuring, AShakenShirtsTravelAndRangeAreThoseOfItsPath) {
  // The hanger moves from 0.2 s to 0.6 s, and the shirt goes on swinging.
  const auto hanger_x = [](double t) {
    return t > 0.2 && t < 0.59 ? 0.05 * std::sin(pi * (t - 0.2) / 0.4) : 0;
  };
  const auto shirt_x = [&](double t) {
    return t < 0.65 ? hanger_x(t) : (t < 1.05 ? 0.2 : 0.003) * std::cos(10 * pi * t);
  };
  record(
      "out", kHungShirt, 14,
      [&](const Vector3& p, double t) -> Vector3 {
        return p + Vector3{shirt_x(t), 0, 0};
      },
      [&](Frame& frame) { frame.poses[0].position.x() = hanger_x(frame.time); });
  const Survey survey = survey_run(path("out"));
  ASSERT_TRUE(survey.motion);
  EXPECT_DOUBLE_EQ(survey.motion->from, 0.2);
  EXPECT_DOUBLE_EQ(survey.motion->until, 0.6);
  const ClothSurvey& shirt = survey.cloths.at(0);
  EXPECT_NEAR(topic(shirt.figures, "travel/cuff_left").value, 0.05, kRounding);
  EXPECT_NEAR(topic(shirt.figures, "range_after_stop/hem").value, 0.006, kRounding);
  EXPECT_NEAR(topic(shirt.series, "sway/cuff_right").values[4], 0.05, kRounding);
  EXPECT_EQ(topic(shirt.series, "inside/hanger/1").values[4], 1);  // an end pad
  EXPECT_EQ(topic(shirt.series, "crossings/hanger").values[4], 0);
  EXPECT_GT(topic(shirt.series, "through_caps/hanger").values[4], 0);
}

TEST_F(Measuring, TheHemsGapAndTheFoldsTurnWithTheShirt) {
  const Quaternion turn = rotation_about(direction_of({1, 2, 3}), 1.1);
  record("out", kHungShirt, 4, [&](const Vector3& p, double t) {
    if (t > 0.25) return rotate(turn, {p.x(), p.y() + p.x() * p.x() / 2, p.z()});  // bent to a radius of 1 m
    return t == 0 ? p : rotate(turn, {p.x(), t > 0.15 ? p.y() / 2 : p.y(), p.z()});
  });
  const ClothSurvey shirt = survey_run(path("out")).cloths.at(0);
  const std::vector<double>& gap = topic(shirt.series, "hem_gap").values;
  const auto start_y = [&](const std::string& name) {
    return topic(shirt.series, "landmark/" + name + "/y").values[0];
  };
  EXPECT_NEAR(gap[0], start_y("hem_center_back") - start_y("hem_center"), 1e-5);
  EXPECT_NEAR(gap[1], gap[0], 1e-5);
  EXPECT_NEAR(gap[2], gap[0] / 2, 1e-5);
  // The torso starts flat. Its cells of 4 cm cut the curve short by up to 0.04^2 / 8.
  EXPECT_NEAR(topic(shirt.series, "broad_folds/vertical").values[3], 0.12 * 0.12 / 8, 0.04 * 0.04 / 8);
  EXPECT_LT(topic(shirt.series, "broad_folds/horizontal").values[3], 0.04 * 0.04 / 8);
}

TEST_F(Measuring, CountsCrossingsBetweenCloths) {
  write("flat.obj", "v 0 0 0\nv 4 0 0\nv 0 4 0\nf 1 2 3\n");
  write("spike.obj", "v 1 1 1\nv 1 1 -1\nv 2 1 -1\nf 1 2 3\n");
  record("out", R"({"duration": 1, "cloths": [{"mesh": "flat.obj"}, {"mesh": "spike.obj"}]})", 1,
         [](const Vector3& p, double) { return p; });
  const ClothSurvey second = survey_run(path("out")).cloths.at(1);
  EXPECT_EQ(topic(second.series, "crossings/between_cloths").values[0], 2);
  EXPECT_EQ(topic(second.series, "crossings/self").values[0], 0);
  EXPECT_NEAR(topic(second.series, "height").values[0], 2, kRounding);
}

TEST_F(Measuring, ARealRunKeepsItsHoldsAndTheNextRunClearsWhatWasMeasured) {
  ASSERT_EQ(
      run(R"({"duration": 0.1, "fps": 10, "cloths": [{"mesh": "square.obj"}], "bodies": [{"name": "arm"}],
      "grippers": [{"name": "hand", "body": "arm", "closed": [[0, 1]], "radius": 0.01}]})",
          {"--threads", "1"})
          .status,
      0);
  const NpyArray<int32_t> held = array<int32_t>("held");
  EXPECT_EQ(held.shape, (std::vector<size_t>{2, 4}));
  EXPECT_EQ(std::vector(held.values.begin() + 4, held.values.end()), (std::vector{0, -1, -1, -1}));

  const Outcome outcome = invoke({"measure", "out"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(table_row(outcome.out, "footprint").at(2), "100");
  const nlohmann::json cloth = nlohmann::json::parse(read("out/measurements.json"))["cloths"][0];
  EXPECT_NEAR(cloth["series"]["footprint"]["start"].get<double>(), 0.01, kRounding);
  EXPECT_EQ(cloth["moments"][0]["held"]["hand"], nlohmann::json::parse("[0]"));
  EXPECT_EQ(std::ranges::count(read("out/measurements.csv"), '\n'), 3);

  ASSERT_EQ(run(R"({"duration": 0, "cloths": [{"mesh": "square.obj"}]})").status, 0);
  for (const char* name : {"held.npy", "measurements.json", "measurements.csv", "measurements.svg"})
    EXPECT_FALSE(std::filesystem::exists(path("out") / name)) << name;
}

TEST_F(Measuring, ComparesRowByRow) {
  record_rising_sheet("slow", 1);
  record_rising_sheet("fast", 2);
  const Outcome outcome = invoke({"compare", "slow", "fast", "--at", "0.15"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(join(table_row(outcome.out, "gap/stand.2")),
            "gap/stand.2, mm, 650.00, 800.00, 150.00, 500.00, 500.00, 700.00, 900.00");
  EXPECT_TRUE(mentions(read("comparison.svg"), {"Outline from above", ">A: 0.15 s<", ">B: 0.15 s<"}));

  record("shirt", kHungShirt, 1, [](const Vector3& p, double) { return p; });
  const Outcome unlike = invoke({"compare", "slow", "shirt"});
  EXPECT_EQ(table_row(unlike.out, "hem_gap").at(2), "-");
  EXPECT_EQ(table_row(unlike.out, "gap/stand.2").at(3), "-");
}

TEST_F(Measuring, NamesStayText) {
  const std::string folder = "<b>&\xff";
  record(folder, R"({"duration": 1, "cloths": [{"name": "=1,\"x\"\n", "mesh": "square.obj"}],
      "bodies": [{"name": "</text><i>é\u001b\uffff", "shapes": [{"type": "plane", "point": [0, 0, -1]}]}]})",
         1, [](const Vector3& p, double) { return p; });
  const Outcome outcome = invoke({"measure", folder, "--out", "made/here"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const std::string svg = read("made/here/measurements.svg");
  EXPECT_TRUE(mentions(svg, {">&lt;b&gt;&amp;?<", ">&lt;/text&gt;&lt;i&gt;é?"}));
  for (const char* raw : {"<b>", "<i>", "\x1b", "\xff", "\xef\xbf\xbf"})
    EXPECT_EQ(svg.find(raw), std::string::npos);
  EXPECT_EQ(outcome.out.find('\x1b'), std::string::npos);
  EXPECT_TRUE(read("made/here/measurements.csv").starts_with(R"(time,"footprint@=1,""x""?",)"));
  EXPECT_EQ(nlohmann::json::parse(read("made/here/measurements.json"))["cloths"][0]["name"], "=1,\"x\"\n");
}

TEST_F(Measuring, RefusesBadArguments) {
  record_rising_sheet("out");
  expect_refusal({"measure"}, {"no run folder"});
  expect_refusal({"compare", "out"}, {"no second run folder"});
  expect_refusal({"compare", "out", "out", "third"}, {"unexpected argument \"third\""});
  expect_refusal({"compare", "out", "out", "--out", "plots.png"}, {".svg"});
  expect_refusal({"measure", "absent"}, {"absent: is not a folder"});
  expect_refusal({"measure", "."}, {"has no contents.json"});
  expect_refusal({"measure", "out", "--at", "0.3"}, {"from 0 s to 0.2 s", "nothing at 0.3 s"});
  expect_refusal({"measure", "out", "--at", "0.1,"}, {"--at"});
  expect_refusal({"measure", "out", "--motion", "0.2,0.1"}, {"--motion"});
  expect_refusal({"measure", "out", "--motion", "0,9"}, {"nothing at 9 s"});
  expect_refusal({"measure", "out", "--out", "out/times.npy"}, {"times.npy", "--out"});
}

TEST_F(Measuring, RefusesDamagedFolders) {
  const auto after = [&](const std::function<void()>& damage, const std::vector<std::string>& phrases) {
    record_rising_sheet("out");
    damage();
    EXPECT_TRUE(mentions(refusal([&] { survey_run(path("out")); }), phrases));
  };
  const auto overwrite_end = [&](const std::string& name, const auto value) {
    std::string bytes = read(name);
    std::memcpy(&bytes[bytes.size() - sizeof value], &value, sizeof value);
    write(name, bytes);
  };
  after([&] { edit("out/contents.json", "\"format\": 1", "\"format\": 2"); }, {"format 1, not 2"});
  after([&] { write("out/contents.json", "{}"); }, {"contents.json", "format"});
  after([&] { edit("out/contents.json", "\"vertex\": ", "\"vertex\": 9999"); }, {"landmarks[0].vertex"});
  after([&] { std::filesystem::remove(path("out/held.npy")); }, {"held.npy", "no such file"});
  after([&] { write("out/poses.npy", "not an array"); }, {"poses.npy", "not a NumPy file"});
  after([&] { std::filesystem::resize_file(path("out/positions.npy"), 1000); }, {"positions.npy", "cut off"});
  after([&] { edit("out/positions.npy", "<f4", "<f8"); }, {"positions.npy", "<f4"});
  after([&] { edit("out/poses.npy", "(3,1,", "(3,2,"); }, {"poses.npy", "shape"});
  after([&] { edit("out/poses.npy", "(3,1,", "(2,1,"); }, {"poses.npy", "needs 3"});
  after([&] { overwrite_end("out/positions.npy", NAN); }, {"frame 2", "not finite"});
  after([&] { overwrite_end("out/times.npy", 0.0); }, {"times.npy", "increase"});
  after([&] { overwrite_end("out/triangles.npy", -1); }, {"triangles.npy", "vertex -1"});
  after([&] { overwrite_end("out/held.npy", 1); }, {"held.npy", "no gripper 1"});
}

TEST_F(Measuring, WarnsOfARunThatDidNotFinish) {
  record_rising_sheet("out");
  write("out/report.json", R"({"status": "interrupted"})");
  const Outcome outcome = invoke({"measure", "out"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_TRUE(mentions(outcome.err, {"interrupted", "up to 0.2 s"}));
}

}  // namespace
}  // namespace muslin::tools
