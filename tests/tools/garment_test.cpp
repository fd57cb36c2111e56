// muslin inspect and muslin hang, on garments from the generators.
#include <iomanip>
#include <numbers>

#include "src/io/scene/scene_file.h"
#include "tests/tools/command.h"
#include "tools/garment/garment.h"
#include "tools/render/pattern_picture.h"

namespace muslin::tools {
namespace {

using std::numbers::pi;

/// Upright along Z, in metres, with its pattern.
Mesh tshirt(double cell = 0.04) {
  muslin_tshirt_def def = defaults(muslin_tshirt_def_init);
  def.cell = cell;
  muslin_mesh* generated = nullptr;
  check(muslin_mesh_create_tshirt(&def, &generated));
  muslin_cloth_def cloth = defaults(muslin_cloth_def_init);
  check(muslin_mesh_fill_cloth_def(generated, &cloth));
  const size_t corners = size_t{3} * cloth.triangle_count;
  Mesh mesh = from_arrays({cloth.positions, size_t{3} * cloth.vertex_count}, {cloth.triangles, corners},
                          {cloth.pattern, 2 * corners});
  muslin_mesh_destroy(generated);
  return mesh;
}

/// An open cone, 0.6 m high.
Mesh skirt(double waist_radius, double hem_radius) {
  constexpr uint32_t kAround = 24;
  Mesh mesh;
  for (uint32_t k = 0; k < kAround; ++k) {
    const Vector3 outwards{std::cos(2 * pi * k / kAround), std::sin(2 * pi * k / kAround), 0};
    mesh.positions.emplace_back(outwards * hem_radius);
    mesh.positions.emplace_back(outwards * waist_radius + Vector3{0, 0, 0.6});
    const uint32_t next = 2 * ((k + 1) % kAround);
    mesh.triangles.push_back({2 * k, next, next + 1});
    mesh.triangles.push_back({2 * k, next + 1, 2 * k + 1});
  }
  return mesh;
}

std::string obj_text(const Mesh& mesh, double scale = 1, double uv_scale = 1) {
  std::ostringstream text;
  text << std::setprecision(9);
  for (const Vector3& p : mesh.positions)
    text << "v " << scale * p.x() << ' ' << scale * p.y() << ' ' << scale * p.z() << '\n';
  for (size_t t = 0; t < mesh.triangles.size(); ++t) {
    std::string face = "f";
    for (size_t k = 0; k < 3; ++k) {
      face += concat(' ', mesh.triangles[t][k] + 1);
      if (mesh.uv.empty()) continue;
      text << "vt " << uv_scale * mesh.uv[t][k].x() << ' ' << uv_scale * mesh.uv[t][k].y() << '\n';
      face += concat('/', 3 * t + k + 1);
    }
    text << face << '\n';
  }
  return text.str();
}

/// From the axes of the hanger's shapes to a fine grid of points on each triangle, less their radii.
double least_gap(const Mesh& mesh, const HangerFit& fit) {
  constexpr int kSteps = 10;
  double least = kInfinity;
  for (const muslin_shape_def& shape : hanger_shapes(fit.def, "")) {
    const bool is_pad = shape.type == MUSLIN_SHAPE_SPHERE;
    const Vector3 start = fit.position + load_vector(is_pad ? shape.center : shape.a);
    const Vector3 axis = is_pad ? Vector3{1e-9, 0, 0} : load_vector(shape.b) - load_vector(shape.a);
    for (const Triangle& triangle : mesh.triangles) {
      const auto [a, b, c] = mesh.corners(triangle);
      for (int i = 0; i <= kSteps; ++i) {
        for (int j = 0; i + j <= kSteps; ++j) {
          const Vector3 p = a + ((b - a) * i + (c - a) * j) * (1.0 / kSteps) - start;
          least = std::min(
              least, (p - axis * std::clamp(p.dot(axis) / axis.dot(axis), 0.0, 1.0)).norm() - shape.radius);
        }
      }
    }
  }
  return least;
}

TEST(Topology, OpeningsAreFoundWhateverTheWindingAndWhereTheyTouch) {
  Mesh tube = skirt(0.1, 0.2);
  std::swap(tube.triangles[4][0], tube.triangles[4][1]);
  const std::vector<Loop> openings = find_openings(tube);
  ASSERT_EQ(openings.size(), 2);
  EXPECT_NEAR(perimeter(tube.positions, openings[0]), 48 * 0.2 * std::sin(pi / 24), 1e-12);
  EXPECT_LT((centre(tube.positions, openings[1]) - Vector3{0, 0, 0.6}).norm(), 1e-12);
  int miswound_edges = 0;
  for_each_edge(tube.triangles, [&](std::span<const HalfEdge> sides) {
    miswound_edges += sides.size() == 2 && sides[0].from == sides[1].from ? 1 : 0;
  });
  EXPECT_EQ(miswound_edges, 2);

  const Mesh bow_tie{{{0, 0, 0}, {1, 1, 0}, {1, -1, 0}, {-1, 1, 0}, {-1, -1, 0}}, {{1, 0, 2}, {0, 3, 4}}, {}};
  EXPECT_EQ(find_openings(bow_tie).size(), 2);
  EXPECT_EQ(find_pieces(bow_tie).count, 1);
}

TEST(PatternPicture, IslandsFarApartStillFillIt) {
  Mesh mesh = tshirt();
  const Partition islands = find_islands(mesh);
  ASSERT_EQ(islands.count, 4);  // front, back and sleeves
  for (size_t t = 0; t < mesh.uv.size(); ++t) {
    for (Vector3& corner : mesh.uv[t]) corner.x() += 100 * islands.of_triangle[t];
  }
  const Image image = draw_pattern(mesh);
  double coloured = 0;
  for (size_t i = 0; i < image.rgb.size(); i += 3) coloured += image.rgb[i + 1] < 230 ? 1 : 0;
  EXPECT_GT(coloured / (image.width * image.height), 0.35);
}

class Hanging : public Scratch {
 protected:
  Garment load(const Mesh& mesh, double scale = 1) {
    Warnings warnings;
    return load_garment(write("garment.obj", obj_text(mesh, scale)), defaults(muslin_mesh_file_def_init),
                        warnings);
  }
};

TEST_F(Hanging, ShirtIsStoodUpAndFittedInAnyAxesAndUnit) {
  const Mesh upright = tshirt();
  const Quaternion y_up = rotation_about({1, 0, 0}, -pi / 2);
  const std::vector<std::pair<Quaternion, double>> files{{Quaternion::Identity(), 1},
                                                         {y_up, 100},
                                                         {y_up * rotation_about({0, 0, 1}, 0.7), 1000},
                                                         {rotation_about({1, 0, 0}, pi), 10},
                                                         {rotation_about({0, 1, 0}, pi / 2), 1}};
  for (const auto& [turn, scale] : files) {
    SCOPED_TRACE(scale);
    const Garment garment = load(rotated(upright, turn), scale);
    ASSERT_TRUE(garment.shoulders);
    EXPECT_DOUBLE_EQ(garment.unit, 1 / scale);
    EXPECT_LT((garment.mesh.bounds().sizes() - upright.bounds().sizes()).norm(), 0.01);
    double neck_top = -kInfinity;
    for (const uint32_t vertex : garment.openings.at(garment.shoulders->neckline))
      neck_top = std::max(neck_top, garment.mesh.positions[vertex].z());
    EXPECT_NEAR(neck_top, upright.bounds().max().z(), 1e-6);

    const HangerFit fit = fit_hanger(garment, 0.004);
    // It is lowered in steps of 2 mm, and the grid's points miss the nearest one by less.
    EXPECT_NEAR(least_gap(garment.mesh, fit), 0.006, 0.002);
    EXPECT_GT(fit.def.reach, defaults(muslin_tshirt_def_init).neck_width);
    EXPECT_GT(fit.position.z() + fit.def.stem_length, garment.mesh.bounds().max().z());
    EXPECT_TRUE(is_on_hanger(garment.mesh, fit.def, fit.position));
    EXPECT_FALSE(is_on_hanger(garment.mesh, fit.def, fit.position + Vector3{0, 0, 0.2}));
    EXPECT_FALSE(is_on_hanger(garment.mesh, fit.def, fit.position + Vector3{0.4, 0, 0}));
  }
}

TEST_F(Hanging, SkirtsHaveNoShoulders) {
  for (const double hem_radius : {0.13, 0.2, 0.5})
    EXPECT_FALSE(load(skirt(0.13, hem_radius)).shoulders) << hem_radius;
}

TEST_F(Hanging, FlatRingsHaveNoShoulders) {
  Mesh ring = skirt(0.13, 0.5);
  for (Vector3& position : ring.positions) position.z() = 0.3;
  for (const double tilt : {0.0, 0.1, pi / 2})
    EXPECT_FALSE(load(rotated(ring, rotation_about({0, 1, 0}, tilt))).shoulders) << tilt;
}

TEST_F(Command, InspectMeasuresAGarment) {
  // Two panels of 0.3 m by 0.2 m at a right angle, in centimetres, and their pattern in millimetres.
  write("fold.obj",
        "v 0 0 0\nv 30 0 0\nv 30 20 0\nv 0 20 0\nv 30 0 20\nv 0 0 20\nv 9 9 9\n"
        "vt 0 0\nvt 300 0\nvt 300 200\nvt 0 200\nvt 500 0\nvt 800 0\nvt 800 200\nvt 500 200\n"
        "g seat\nf 1/1 2/2 3/3 4/4\ng back\nf 1/5 2/6 5/7 6/8\n");
  const Outcome outcome = invoke({"inspect", "fold.obj"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const std::string grams = rounded(120 * defaults(muslin_fabric_init).density);
  EXPECT_TRUE(
      mentions(outcome.out, {"Unit:      cm (likely", "7, of which no face uses 1", "Triangles: 4",
                             "Pieces:    1", "\"seat\": 2 triangles", "Openings:  1", "1.4 m around",
                             "yes, in mm", "Islands:   2", "0.12 m², of the pattern", grams + " g",
                             "200 to 361 mm", "1 between triangles wound opposite ways", "33.7° at worst"}));
  EXPECT_TRUE(read("fold-pattern.png").starts_with("\x89PNG"));
}

TEST_F(Command, InspectCountsCrossings) {
  // Two edges of a spike pass through a level triangle, at x = 0.2 and 0.3.
  write("spike.obj",
        "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0.25 0.2 0.1\nv 0.15 0.2 -0.1\nv 0.35 0.2 -0.1\nf 1 2 3\nf 4 5 6\n");
  EXPECT_TRUE(mentions(invoke({"inspect", "spike.obj"}).out,
                       {"Pieces:    2", "Crossings: 2, between (0.200, 0.200, ", "and (0.300, "}));
}

TEST_F(Command, InspectTellsAnAtlasFromAPattern) {
  write("atlas.obj", obj_text(tshirt(), 1, 0.6));
  const Outcome outcome = invoke({"inspect", "atlas.obj", "--picture", "none"});
  EXPECT_TRUE(mentions(outcome.out, {"no, a texture atlas", "of the mesh", "Openings:  4", "the neckline"}));
  EXPECT_FALSE(std::filesystem::exists(path("atlas-pattern.png")));
}

TEST_F(Command, HangRunsAShirtFromItsFile) {
  write("my shirt.obj",
        obj_text(rotated(tshirt(0.05), rotation_about({1, 0, 0}, -pi / 2) * rotation_about({0, 0, 1}, 1)),
                 100, 1000));
  const Outcome outcome = invoke(
      {"hang", "my shirt.obj", "--out", "out", "--duration", "0.3", "--backend", "cpu", "--threads", "1"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.err, "");
  EXPECT_TRUE(mentions(outcome.out, {"stayed on the hanger for 0.3 s"}));
  EXPECT_EQ(report()["cloths"][0]["rest_shape"], "pattern");
  const std::vector<double> wrenches = array<double>("wrenches").values;
  double impulse = 0;
  for (size_t i = 2; i < wrenches.size(); i += 6) impulse -= wrenches[i] / 30;
  EXPECT_GT(impulse, 0.1) << "a shirt of over 1 N has lain on the hanger for most of 0.3 s";
}

TEST_F(Command, HangWritesASceneAndKeepsAnEditedOne) {
  write("shirt.obj", obj_text(tshirt()));
  ASSERT_EQ(invoke({"hang", "shirt.obj", "--no-run"}).status, 0);
  EXPECT_FALSE(std::filesystem::exists(path("shirt-hang/report.json")));
  const Scene scene = load_scene(path("shirt-hang/scene.json"));
  EXPECT_EQ(scene.duration, 6);
  const Motion& motion = scene.bodies.at(0).motion;
  const auto travel = [&](double time) {
    return (motion.pose_at(time).position - motion.pose_at(0).position).norm();
  };
  double greatest = 0;
  for (const Motion::Key& key : motion.keys) greatest = std::max(greatest, travel(key.time));
  EXPECT_NEAR(greatest, 0.03, 1e-6);
  EXPECT_EQ((std::vector{travel(2), travel(3), travel(5), travel(6)}), std::vector(4, 0.0));

  write("shirt-hang/scene.json", "edited");
  EXPECT_TRUE(mentions(invoke({"hang", "shirt.obj", "--no-run"}).err, {"scene.json.old"}));
  EXPECT_EQ(read("shirt-hang/scene.json.old"), "edited");
}

TEST_F(Command, HangSaysWhyNot) {
  Mesh flat = tshirt();
  for (Vector3& position : flat.positions) position.y() *= 0.02;
  for (const auto& [mesh, cause] :
       {std::pair(skirt(0.13, 0.25), "no neckline with shoulders"), {flat, "no room"}}) {
    write("garment.obj", obj_text(mesh));
    const Outcome outcome = invoke({"hang", "garment.obj"});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_TRUE(mentions(outcome.err, {"garment.obj", cause}));
  }
  EXPECT_FALSE(std::filesystem::exists(path("garment-hang")));
}

TEST_F(Command, WithoutOpenUsdTheMessageSaysHowToGetIt) {
  write("shirt.usda", "#usda 1.0\n");
  set_variable("MUSLIN_USD_PYTHON", path("no-python"));
  const Outcome outcome = invoke({"inspect", "shirt.usda"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_TRUE(mentions(outcome.err, {"shirt.usda", "no-python", "tools/scripts/install-usd", "usd-core"}));
}

}  // namespace
}  // namespace muslin::tools
