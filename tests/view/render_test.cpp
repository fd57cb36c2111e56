// The ways to draw, and `muslin render`.
#include <numeric>

#include "tests/view/runs.h"
#include "tools/common/png.h"
#include "tools/render/scales.h"
#include "tools/render/shading.h"
#include "tools/render/viewpoint.h"

namespace muslin::tools {
namespace {

/// It hangs by one corner and is held by another, above a ball.
constexpr const char* kHeldSheet = R"({"duration": 0.2, "fps": 10,
    "cloths": [{"mesh": {"generator": "sheet", "cell": 0.05}, "pins": [{"vertices": [0]}]}],
    "bodies": [{"name": "ball", "shapes": [{"type": "sphere", "center": [0, 0, -0.15], "radius": 0.1}]},
               {"name": "hand", "position": [0.25, 0.25, 0]}],
    "grippers": [{"name": "grip", "body": "hand", "radius": 0.01, "closed": [[0, 9]]}]})";

bool is_brown(int red, int green, int blue) { return red > green && green > blue + 20 && blue > 60; }
bool is_gold(int red, int green, int blue) { return red > 230 && green > 180 && blue < 80; }
bool is_scarlet(int red, int green, int blue) { return red > 220 && green < 80 && blue < 80; }

class Render : public Runs {
 protected:
  /// Of the start, from above at 1000 pixels a metre.
  static Image from_above(const Play& play, const Look& look, Effort effort = {true}) {
    const Camera camera{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, Vector3::Zero(), 1000, 600, 600};
    return render(camera, arrange(Stage(ContentsView(play.scene)), FrameView(play.frames[0]), look), effort);
  }

  static Look look_of(Style style) {
    Look look;
    look.style = style;
    return look;
  }

  Image draw(Arguments arguments) {
    arguments.insert(arguments.begin(), "render");
    arguments.insert(arguments.end(), {"--out", "picture.png", "--size", "160x120", "--draft"});
    expect_done(arguments);
    return read_image("picture.png");
  }
};

TEST_F(Render, StylesShowWhatTheyShould) {
  const Play play(load(kHeldSheet));
  const Image shaded = from_above(play, {});
  EXPECT_NEAR(Blob(shaded, is_blue).count, 500 * 500, 500);
  EXPECT_EQ(Blob(shaded, is_brown).count + Blob(shaded, is_gold).count, 0);
  EXPECT_LT((Blob(shaded, is_scarlet).middle - Vector3{550, 50, 0}).norm(), 1);

  const Image translucent = from_above(play, look_of(Style::kTranslucent));
  const Blob ball(translucent, [](int red, int green, int /*blue*/) { return red > green - 3 && red < 200; });
  EXPECT_NEAR(ball.count / (std::numbers::pi * 100 * 100), 1, 0.4);  // but for its dark side
  const Blob veil(translucent, [](int red, int /*green*/, int blue) { return blue > red + 5; });
  EXPECT_NEAR((veil.count + ball.count) / (500 * 500), 1, 0.05);

  const Image threads = from_above(play, look_of(Style::kThreads));
  EXPECT_GT(Blob(threads, is_brown).count, 1e4);
  const Vector3 pin = load_vector(play.frames[0].positions.data()) * 1000;
  EXPECT_LT((Blob(threads, is_gold).middle - Vector3{300 + pin.x(), 300 - pin.y(), 0}).norm(), 1);
}

TEST_F(Render, ATextureFollowsThePattern) {
  // Red above and green below, once over the whole sheet, whose pattern has the warp along +Y.
  Image halves{16, 16, {}};
  for (int pixel = 0; pixel < 256; ++pixel)
    halves.rgb.insert(halves.rgb.end(), {uint8_t(pixel < 128 ? 255 : 0), uint8_t(pixel < 128 ? 0 : 255), 0});
  write_png(path("halves.png"), halves);
  const Play play(load(kHeldSheet));
  Look look;
  look.texture = std::make_shared<Texture>(path("halves.png"), 0.5);
  const Image image = from_above(play, look);
  const MeshArrays& mesh = play.scene.cloths[0].mesh;
  for (size_t t = 0; t < mesh.triangle_count(); ++t) {
    const Vector3 middle = mean_position(mesh.positions, std::span(mesh.triangles).subspan(3 * t, 3)) * 1000;
    const double v = (mesh.pattern[6 * t + 1] + mesh.pattern[6 * t + 3] + mesh.pattern[6 * t + 5]) / 1.5;
    if (std::abs(std::remainder(v, 0.5)) < 0.05) continue;
    const uint8_t* rgb =
        &image.rgb[3 * (600 * static_cast<size_t>(300 - middle.y()) + static_cast<size_t>(300 + middle.x()))];
    ASSERT_EQ(rgb[0] > rgb[1], v - std::floor(v) > 0.5) << "triangle " << t;
  }
}

TEST_F(Render, StretchIsThatOfTheMostStretchedDirection) {
  const Play play(load(kHeldSheet));
  Frame frame = play.frames[0];
  const Vector3 along{0.6, 0.8, 0}, across{-0.8, 0.6, 0};
  for (size_t i = 0; i < frame.positions.size(); i += 3) {
    const Vector3 p = load_vector(&frame.positions[i]);
    frame.positions[i] = static_cast<float>(0.9 * p.dot(across));
    frame.positions[i + 1] = 0;
    frame.positions[i + 2] = static_cast<float>(1.07 * p.dot(along));
  }
  const std::vector<double> stretch =
      quantity_at_vertices(Style::kStretch, ContentsView(play.scene), FrameView(frame));
  ASSERT_EQ(3 * stretch.size(), frame.positions.size());
  for (const double value : stretch) ASSERT_NEAR(value, 0.07, 1e-5);
  EXPECT_DOUBLE_EQ(choose_scale_top(Style::kStretch, stretch), 0.1);
}

TEST_F(Render, ContactForcesAreTheWeightsOfTwoSheetsAtRest) {
  record(
      "run",
      R"({"duration": 0.4, "fps": 5, "air": {"damping": 20}, "bodies": [{"shapes": [{"type": "plane"}]}], "cloths": [
      {"mesh": {"generator": "sheet", "width": 0.3, "length": 0.3, "cell": 0.05}, "position": [0, 0, 0.001], "fabric": {"density": 0.2}},
      {"mesh": {"generator": "sheet", "width": 0.2, "length": 0.2, "cell": 0.04}, "position": [0, 0, 0.003], "fabric": {"density": 0.3}}]})");
  const RunReader run(path("run"));
  const FrameHandle frame = run.frame(2);
  const std::span forces(frame->contact_forces, frame->vertex_count);
  const auto split = forces.begin() + static_cast<int>(run.contents().cloths[1].first_vertex);
  const double lower = 9.81 * 0.2 * 0.09, upper = 9.81 * 0.3 * 0.04;
  // The lower sheet feels the upper one, and the floor that carries both. Friction adds a little.
  EXPECT_NEAR(std::accumulate(forces.begin(), split, 0.0) / (lower + 2 * upper), 1, 0.05);
  EXPECT_NEAR(std::accumulate(split, forces.end(), 0.0) / upper, 1, 0.05);
  // A corner that lies bare presses on the floor with the fabric's own weight.
  EXPECT_NEAR(quantity_at_vertices(Style::kForce, run.contents(), *frame)[0] / (9.81 * 0.2), 1, 0.2);
}

TEST_F(Render, ThreadsDoNotChangeThePicture) {
  const Play play(load(kHeldSheet));
  const ContentsView contents(play.scene);
  const Stage stage(contents);
  const Camera camera = frame_points(stage.subject(FrameView(play.frames[2]))).camera(120, 100);
  for (const Style style : {Style::kShaded, Style::kTranslucent}) {
    const Drawing drawing = arrange(stage, FrameView(play.frames[2]), look_of(style));
    EXPECT_EQ(render(camera, drawing, {false, 1, true}).rgb, render(camera, drawing, {false, 3, true}).rgb);
  }
}

TEST_F(Render, AFloorThatReachesBehindTheEyeHasNoGaps) {
  const Play play(load(R"({"duration": 0, "cloths": [{"mesh": {"generator": "sheet", "cell": 0.1}}],
      "bodies": [{"shapes": [{"type": "box", "center": [0, 0, -0.1], "size": [100, 100, 0.1]}]}]})"));
  const ContentsView contents(play.scene);
  const Stage stage(contents);
  const Camera camera = frame_points(stage.subject(FrameView(play.frames[0]))).camera(160, 120);
  const Image image = render(camera, arrange(stage, FrameView(play.frames[0]), {}), {true});
  EXPECT_EQ(Blob(image, is_blue).count + Blob(image, is_brown).count, 160 * 120);
}

TEST_F(Render, PanelsShareOneCamera) {
  const auto sheet = [](double side) {
    return concat(R"({"duration": 0, "cloths": [{"mesh": {"generator": "sheet", "cell": 0.1, "width": )",
                  side, R"(, "length": )", side, "}}]}");
  };
  record("small", sheet(0.3));
  record("large", sheet(0.6));
  const Image both = draw({"small", "large", "--elevation", "90", "--azimuth", "0", "--no-labels"});
  ASSERT_EQ(both.width, 320);
  // Areas of 1 and 4, around x = 80 and x = 240.
  EXPECT_NEAR(Blob(both, is_blue).middle.x(), (80 + 4 * 240) / 5.0, 1.5);
  const Image grid = draw({"small", "large", "--style", "shaded,threads,stretch"});
  EXPECT_EQ(std::pair(grid.width, grid.height), std::pair(480, 240));
}

TEST_F(Render, NumberedPicturesAreTheRunsFrames) {
  record("run", kHeldSheet);
  expect_done({"render", "run", "--out", "new/f-##.png", "--size", "160x120", "--draft", "--fps", "20"});
  EXPECT_FALSE(std::filesystem::exists(path("new/f-05.png")));
  EXPECT_GT(Blob(read_image("new/f-04.png"), is_blue).middle.y(),
            Blob(read_image("new/f-00.png"), is_blue).middle.y() + 5);
}

TEST_F(Render, VideosHaveEveryFrameWhateverTheirName) {
  if (!has_program("ffmpeg")) GTEST_SKIP() << "no ffmpeg";
  record("run", kHeldSheet);
  for (const std::string name : {"./-y $(touch x) %d;.gif", "./pipe:1 it's.MP4"}) {
    expect_done({"render", "run", "--out", name, "--size", "161x120", "--draft"});
    std::filesystem::rename(path(name), path("video"));
    const std::string pixels = run_process({"ffmpeg", "-loglevel", "error", "-i", path("video"), "-vsync",
                                            "0", "-s", "160x120", "-pix_fmt", "rgb24", "-f", "rawvideo", "-"})
                                   ->output;
    ASSERT_EQ(pixels.size(), 3 * 160 * 120 * 3) << name;
    EXPECT_GT(Blob({160, 120, {pixels.begin(), pixels.end()}}, is_blue).count, 2000);
  }
  EXPECT_FALSE(std::filesystem::exists(path("x")));
}

TEST_F(Render, AMissingOrFailingFfmpegLeavesTheOldVideo) {
  record("run", kHeldSheet);
  write("run.mp4", "earlier");
  set_variable("PATH", path("").string());
  const Arguments arguments{"render", "run", "--out", "run.mp4", "--draft", "--size", "300x300"};
  expect_refused(arguments, {"need ffmpeg", "apt-get install ffmpeg", "####.png"});
  std::filesystem::permissions(write("ffmpeg", "#!/bin/sh\necho Unknown encoder >&2\nexit 1\n"),
                               std::filesystem::perms::owner_all);
  const Outcome failed = invoke(arguments);
  EXPECT_EQ(failed.status, 1);
  EXPECT_TRUE(mentions(failed.err, {"ffmpeg failed", "Unknown encoder"}));
  EXPECT_EQ(read("run.mp4"), "earlier");
  for (const auto& entry : std::filesystem::directory_iterator(path("")))
    EXPECT_FALSE(entry.path().filename().string().starts_with("muslin-part"));
}

TEST_F(Render, AReleasedRunIsDrawnInEveryStyle) {
  std::filesystem::copy(MUSLIN_RELEASED_RUN, path("run"));
  EXPECT_GT(Blob(draw({"run", "--style", "shaded,translucent,threads,stretch,force"}), is_blue).count, 1000);
  EXPECT_EQ(read("stderr"), "");
}

TEST_F(Render, BadOptionsAreNamed) {
  record("run", kHeldSheet);
  const std::vector<std::pair<Arguments, std::vector<std::string>>> cases{
      {{"--style", "wire"}, {"--style", "wire", "translucent"}},
      {{"--out", "a.jpg"}, {"--out", ".mp4"}},
      {{"--out", "scene.json/a.png"}, {"cannot be written"}},
      {{"--at", "7"}, {"0.2 s", "7 s"}},
      {{"--fps", "5"}, {"--fps", "####.png"}},
      {{"--out", "a.gif", "--at", "0"}, {"--at", "--from"}},
      {{"--out", "a.gif", "--from", "0.2", "--until", "0.1"}, {"--until", "before"}},
      {{"--size", "800"}, {"--size", "1280x720"}},
      {{"--subdivide", "9"}, {"--subdivide", "0 to 4"}},
      {{"--stitch", "squares"}, {"--quilt"}},
      {{"--quilt", "0.0002"}, {"thicker"}},
      {{"--texture", "scene.json"}, {"scene.json", "PNG"}},
      {{"--colour", "red"}, {"--colour", "hexadecimal"}},
      {{"--scale", "0.1"}, {"--style stretch"}},
      {{"nowhere"}, {"nowhere", "not a folder"}}};
  for (auto [arguments, phrases] : cases) {
    arguments.insert(arguments.begin(), {"render", "run"});
    expect_refused(arguments, phrases);
  }
  EXPECT_FALSE(std::filesystem::exists(path("run.png")));
}

}  // namespace
}  // namespace muslin::tools
