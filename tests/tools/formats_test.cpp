#include <numbers>

#include "src/io/formats/motion_csv.h"
#include "src/io/formats/npy.h"
#include "src/io/formats/text_file.h"
#include "src/io/meshes/mesh_file.h"
#include "tests/tools/scratch.h"

namespace muslin::tools {
namespace {

using Cases = std::vector<std::pair<std::string, std::vector<std::string>>>;

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  replace_all(text, from, to);
  return text;
}

std::string utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(big_endian ? unit / 256 : unit % 256);
    bytes += static_cast<char>(big_endian ? unit % 256 : unit / 256);
  }
  return bytes;
}

double area(const Mesh& mesh) {
  double sum = 0;
  for (const Triangle& triangle : mesh.triangles) sum += area_normal(mesh.corners(triangle)).norm() / 2;
  return sum;
}

std::string read_text_file(const std::filesystem::path& path) {
  return decode_text(read_whole_file(path), path.string());
}

using TextFile = Scratch;

TEST_F(TextFile, EveryEncodingAndLineEndBecomesPlainUtf8) {
  const std::string expected = "caf\u00e9\n\U0001F455\n";
  for (const std::string& bytes :
       {expected, std::string("\ufeffcaf\u00e9\r\n\U0001F455\r"),
        utf16(u"\ufeffcaf\u00e9\r\n\U0001F455\n", false), utf16(u"\ufeffcaf\u00e9\n\U0001F455\n", true),
        utf16(u"caf\u00e9\n\U0001F455\n", false)}) {
    EXPECT_EQ(read_text_file(write("a.txt", bytes)), expected);
  }
  EXPECT_EQ(read_text_file(write("latin1.txt", "caf\xe9 au lait")), "caf\u00e9 au lait");
}

TEST_F(TextFile, WhatIsNoTextFileIsNamed) {
  EXPECT_TRUE(mentions(refusal([&] { read_text_file(path("gone.txt")); }), {"gone.txt", "cannot be read"}));
  EXPECT_TRUE(mentions(refusal([&] { read_text_file(path("")); }), {"is a folder"}));
  write("a.zip", std::string("PK\3\4\0\0", 6));
  EXPECT_TRUE(mentions(refusal([&] { read_text_file(path("a.zip")); }), {"a.zip", "not a text file"}));
}

class Obj : public Scratch {
 protected:
  MeshFile load(const std::string& text) { return read_mesh_file(write("mesh.obj", text), {}, warnings); }
  Warnings warnings;
};

TEST_F(Obj, OtherSpellingsGiveTheSameMesh) {
  const std::string points = "v 0 0 0\nv 0.1 0 0\nv 0.1 0.1 0\nv 0 0.1 0\n";
  const std::vector<Vector3> expected{{0, 0, 0}, {0.1, 0, 0}, {0.1, 0.1, 0}, {0, 0.1, 0}};
  for (const std::string& text : {
           points + "f 1 2 3 4",
           points + "f -4 -3 -2 -1 # a quad\n",
           points + "mtllib gone.mtl\nusemtl\ng a b\nvn 0 0 1\nf 1//1 2//1 3//1\nl 1 2\nf 1// 3// 4//\n",
           points + "f 1 2 \\\n 3 4\nof File\n",
           points + "# from C:\\meshes\\\nf 1 2 3 3\nf 1 3 4 1\n",
           "f 1 2 3 4\n" + points,
           replaced(kSquareObj, "0.1", "0,1"),
           replaced(kSquareObj, "0.1", "+.1E0"),
           replaced(kSquareObj, " ", "\u00a0"),
           replaced(kSquareObj, " 0\n", "\t0 0.5 0.5 1 \r\n"),
           replaced(kSquareObj, " 0\n", " 0 2\n"),
       }) {
    SCOPED_TRACE(text);
    const Mesh mesh = load(text).mesh;
    ASSERT_EQ(mesh.positions.size(), expected.size());
    for (size_t i = 0; i < expected.size(); ++i) EXPECT_LT((mesh.positions[i] - expected[i]).norm(), 1e-15);
    EXPECT_EQ(mesh.triangles, (std::vector<Triangle>{{0, 1, 2}, {0, 2, 3}}));
  }
  ASSERT_EQ(warnings.size(), 1);
  EXPECT_TRUE(mentions(warnings[0], {"1 stray line", "line 7"}));  // "of File"
}

TEST_F(Obj, UnusedVerticesKeepTheirPlace) {
  const Mesh mesh = load("v 9 9 9\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf -3 -2 -1\nv 8 8 8\n").mesh;
  EXPECT_EQ(mesh.positions.size(), 5);
  EXPECT_EQ(mesh.triangles, (std::vector<Triangle>{{1, 2, 3}}));
}

TEST_F(Obj, ConcavePolygonKeepsItsAreaFromAnyFirstCorner) {
  // A 3 x 2 rectangle less a 1 x 1 notch, with a corner in the middle of its straight base.
  const std::string points =
      "v 0 5 0\nv 1.5 5 0\nv 3 5 0\nv 3 5 2\nv 2 5 2\nv 2 5 1\nv 1 5 1\nv 1 5 2\nv 0 5 2\nf";
  for (int first = 0; first < 9; ++first) {
    std::string text = points;
    for (int k = 0; k < 9; ++k) text += concat(' ', (first + k) % 9 + 1);
    const Mesh mesh = load(text).mesh;
    EXPECT_EQ(mesh.triangles.size(), 7) << text;
    EXPECT_DOUBLE_EQ(area(mesh), 5) << text;
  }
}

TEST_F(Obj, HoleReachedAlongADoubledEdgeStaysOpen) {
  const std::string points = "v 0 0 0\nv 3 0 0\nv 3 3 0\nv 0 3 0\nv 1 1 0\nv 1 2 0\nv 2 2 0\nv 2 1 0\n";
  EXPECT_DOUBLE_EQ(area(load(points + "f 1 2 3 4 1 5 6 7 8 5\n").mesh), 9 - 1);
}

TEST_F(Obj, RepeatedAndCollapsedFacesAreDroppedWithAWarning) {
  const Mesh mesh = load(std::string(kSquareObj) + "f 3 2 1\nf 1 1 2\nv 0.05 0 0\nf 1 5 2\n").mesh;
  EXPECT_EQ(mesh.triangles.size(), 2);
  ASSERT_EQ(warnings.size(), 2);
  EXPECT_TRUE(mentions(warnings[0], {"mesh.obj", "1 repeated face", "line 7"}));
  EXPECT_TRUE(mentions(warnings[1], {"2 collapsed faces", "line 8"}));
  EXPECT_EQ(load("v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\nf 4 3 2 1\n").mesh.triangles.size(), 2);
}

TEST_F(Obj, TextureCoordinatesBelongToCornersAndMustBeComplete) {
  const std::string text = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 5 6\nvt 7 8\nvt 9 3\nf 1/3 2/1 3/-2\n";
  const Mesh mesh = load(text).mesh;
  ASSERT_EQ(mesh.uv.size(), 1);
  EXPECT_EQ(mesh.uv[0][0].x(), 9);
  EXPECT_EQ(mesh.uv[0][2].y(), 8);
  EXPECT_TRUE(load(text + "f 1/1 3/2 4/44\n").mesh.uv.empty());
  ASSERT_EQ(warnings.size(), 1);
  EXPECT_TRUE(mentions(warnings[0], {"texture coordinates", "line 9"}));
}

TEST_F(Obj, MistakesAreRefusedWithTheirLine) {
  for (const auto& mistake : Cases{{"v nan 0 0", {"nan"}},
                                   {"v 1 2", {"3 coordinates"}},
                                   {"v 1 2 3x", {"3x"}},
                                   {"v 1e300 0 0", {"too large"}},
                                   {"f 1 2 999", {"999"}},
                                   {"f 0 1 2", {"no vertex 0"}},
                                   {"f 1 2 -5", {"-5"}},
                                   {"f 1 2 4294967299", {"4294967299"}},
                                   {"f 1 2 3.5", {"3.5"}},
                                   {"f 1 2", {"corners"}}}) {
    const std::string message = refusal([&] { load(kSquareObj + mistake.first); });
    EXPECT_TRUE(mentions(message, {"mesh.obj: line 7"}));
    EXPECT_TRUE(mentions(message, mistake.second));
  }
  EXPECT_TRUE(mentions(refusal([&] { load(""); }), {"mesh.obj", "no faces"}));
  EXPECT_TRUE(mentions(refusal([&] { load("v 0 0 0\nf 1 1 1"); }), {"mesh.obj", "area"}));
}

class MotionCsv : public Scratch {
 protected:
  Motion load(const std::string& text) { return read_motion_csv(write("path.csv", text), warnings); }
  Warnings warnings;
};

TEST_F(MotionCsv, OtherSpellingsGiveTheSameMotion) {
  for (const char* text : {
           "t,x,y,z\n0,0,0,0\n0.5,1.25,-2,3\n",
           "sep=;\nt;x;y;z\n0;0;0;0\n0,5;1,25;-2;3",
           "A 5\" \"hanger, shaken\n\nT,X,Y,Z,,\r\n,,,\r\n0,0,0,0,,\r\n\r\n0.5,1.25,\u22122,3,,\r\n",
           "z, note, t, x, y\n0, \"a, \"\"b\"\"\nc\", 0, 0, 0\n3,, .5, +1.25, -2E0\n",
           "\"t\",\"x\",\"y\",\"z\"\n\"0\",\"0\",\"0\",\"0\"\n\"0,5\",\"1,25\",\"-2\",\"3\"\n",
           "Time (ms)\tx [mm]\ty (cm)\tz (m)\n0\t0\t0\t0\n500\t1250\t-200\t3\n",
           "t,x,y,z\ns,[cm],m,-\n0,0,0,0\n0.5,125,-2,3\n",
           "# t x y z\n0   0    0  0\n# halfway\n0.5 1.25 -2 3\n0.5 1.25 -2 3\n",
       }) {
    SCOPED_TRACE(text);
    const Motion motion = load(text);
    ASSERT_EQ(motion.keys.size(), 2);
    EXPECT_DOUBLE_EQ(motion.keys[1].time, 0.5);
    EXPECT_LT((motion.keys[1].pose.position - Vector3{1.25, -2, 3}).norm(), 1e-15);
  }
}

TEST_F(MotionCsv, InterpolatesTheShorterTurnAndHoldsTheEnds) {
  // A quarter turn about Z, written with the opposite sign and not of unit length.
  const Motion motion = load("t,x,y,z,qx,qy,qz,qw\n1,0,0,0,0,0,0,1\n4,6,0,0,0,0,-0.7,-0.7\n");
  EXPECT_LT((motion.pose_at(0).to_world({1, 0, 0}) - Vector3{1, 0, 0}).norm(), 1e-12);
  EXPECT_LT((motion.pose_at(2).to_world({1, 0, 0}) - Vector3{2 + std::numbers::sqrt3 / 2, 0.5, 0}).norm(),
            1e-12);
  EXPECT_LT((motion.pose_at(9).to_world({1, 0, 0}) - Vector3{6, 1, 0}).norm(), 1e-12);
}

TEST_F(MotionCsv, ColumnsThatMayBeARotationAreNotIgnoredSilently) {
  load("t,x,y,z,yaw\n0,0,0,0,1\n");
  ASSERT_EQ(warnings.size(), 1);
  EXPECT_TRUE(mentions(warnings[0], {"path.csv", "yaw"}));
}

TEST_F(MotionCsv, WrongAndAmbiguousFilesAreRefusedWithTheLine) {
  const std::string start = "t,x,y,z\n0.5,0,0,0\n";
  for (const auto& mistake : Cases{{start + "0.25,0,0,0", {"line 3", "increase"}},
                                   {start + "0.5,1,0,0", {"line 3", "increase"}},
                                   {start + "1,,0,0", {"line 3", "column x", "empty"}},
                                   {start + "1,0,0", {"line 3", "column z", "empty"}},
                                   {start + "1,0,inf,0", {"line 3", "inf"}},
                                   {start + "#N/A,0,0,0", {"line 3", "#N/A"}},
                                   {start + "1,5,0,0,2", {"line 3", "decimal commas"}},
                                   {start + "1,\"1,250\",0,0", {"line 3", "decimal mark"}},
                                   {start + "1,0,0,\"0\n2,0,0,0", {"line 3", "quotation mark"}},
                                   {"t;x;y;z\n0;1,250;0;0", {"line 2", "thousands"}},
                                   {"t,x,y,z,qw,qx,qy,qz\n0,0,0,0,0,0,0,0", {"line 2", "quaternion"}},
                                   {"t,x,y,z,qx,qy,qz\n", {"line 1", "qw"}},
                                   {"t,x,y,z,x\n", {"line 1", "two columns"}},
                                   {"t,x (ft),y,z\n", {"line 1", "unit"}},
                                   {"t,x,y,z\n", {"no rows"}},
                                   {"0,0,0,0\n", {"header"}}}) {
    const std::string message = refusal([&] { load(mistake.first); });
    EXPECT_TRUE(mentions(message, {"path.csv"}));
    EXPECT_TRUE(mentions(message, mistake.second));
  }
}

using Npy = Scratch;

TEST_F(Npy, IsValidAtEveryMomentAndShowsCommittedRows) {
  NpyWriter<float> writer(path("a.npy"), {2});
  EXPECT_EQ(NpyArray<float>(read("a.npy")).shape, (std::vector<size_t>{0, 2}));
  writer.append(std::vector<float>{1, 2});
  writer.commit();
  writer.append(std::vector<float>{3, 4});
  EXPECT_EQ(NpyArray<float>(read("a.npy")).values, (std::vector<float>{1, 2}));
  writer.commit();
  const NpyArray<float> array(read("a.npy"));
  EXPECT_EQ(array.type, "<f4");
  EXPECT_EQ(array.values, (std::vector<float>{1, 2, 3, 4}));
}

}  // namespace
}  // namespace muslin::tools
