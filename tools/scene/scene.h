// A scene with its files read and its generators run, in SI units. The `place` of a part says where the scene
// file describes it, for when the library refuses it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tools/common/library.h"
#include "tools/common/motion.h"

namespace muslin::tools {

/// The arrays of a muslin_cloth_def.
struct ClothMesh {
  std::vector<float> positions;
  std::vector<uint32_t> triangles;
  std::vector<float> pattern;  ///< May be empty.
  std::string place;

  [[nodiscard]] uint32_t vertex_count() const { return static_cast<uint32_t>(positions.size() / 3); }
  [[nodiscard]] uint32_t triangle_count() const { return static_cast<uint32_t>(triangles.size() / 3); }
};

struct Pin {
  std::vector<uint32_t> vertices;
  std::optional<size_t> body;  ///< Index into the scene's bodies; none is the world.
};

struct Cloth {
  std::string name;
  std::string place;
  ClothMesh mesh;
  muslin_fabric fabric = defaults(muslin_fabric_init);
  muslin_rest_angles rest_angles = MUSLIN_REST_FLAT;
  Pose pose;
  Vec3 velocity;
  std::vector<Pin> pins;
};

struct Shape {
  muslin_shape_def def = defaults(muslin_shape_def_init);
  std::string place;
};

struct Body {
  std::string name;
  std::string place;
  double friction = defaults(muslin_body_def_init).friction;
  Motion motion;  ///< A fixed pose is a single key.
  std::vector<Shape> shapes;
};

struct Scene {
  std::filesystem::path file;
  double duration = 0;  ///< [s]
  double fps = 30;
  muslin_world_def world = defaults(muslin_world_def_init);
  muslin_environment environment = defaults(muslin_environment_init);
  std::vector<Cloth> cloths;
  std::vector<Body> bodies;
  Warnings warnings;  ///< From reading the files.
};

}  // namespace muslin::tools
