// A scene with its files read and its generators run, in SI units. The `place` of a part says where the scene
// file describes it, for when the library refuses it.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tools/common/library.h"
#include "tools/common/motion.h"
#include "tools/scene/mesh_arrays.h"
#include "tools/scene/move.h"

namespace muslin::tools {

/// Parts of a cloth that have fabrics of their own.
struct Panels {
  std::vector<muslin_fabric> fabrics;
  std::vector<uint32_t> of_triangle;  ///< One past the last fabric stands for the cloth's own.
};

struct Pin {
  std::vector<uint32_t> vertices;
  std::optional<size_t> body;  ///< Index into the scene's bodies; none is the world.
};

struct Cloth {
  std::string name;
  std::string place;
  MeshArrays mesh;
  muslin_fabric fabric = defaults(muslin_fabric_init);
  muslin_rest_angles rest_angles = MUSLIN_REST_FLAT;
  Pose pose;
  Vector3 velocity = Vector3::Zero();
  std::vector<Pin> pins;
  Panels panels;
  std::vector<uint32_t> stitches;  ///< Two vertices each.
  std::vector<Landmark> landmarks;
  std::vector<float> wind;  ///< xyz at each vertex; empty if the scene's wind holds.
};

struct Shape {
  muslin_shape_def def = defaults(muslin_shape_def_init);
  std::string name;  ///< May be empty. The parts of a hanger share one.
  std::string place;
  std::shared_ptr<const MeshArrays> mesh;  ///< What `def` points into, for a mesh shape.
  std::filesystem::path mesh_file;
};

struct Body {
  std::string name;
  std::string place;
  muslin_body_def def = defaults(muslin_body_def_init);  ///< But for its pose.
  std::optional<muslin_drive> drive;
  Motion motion;            ///< A fixed pose is a single key.
  std::vector<Move> moves;  ///< From that fixed pose, one after another.
  std::vector<Shape> shapes;
};

struct Part {
  enum class Kind { kCloth, kBody, kShape };
  Kind kind;
  size_t index;  ///< Among its kind. Shapes count through all bodies.
};

struct VertexList {
  size_t cloth = 0;
  std::vector<uint32_t> vertices;
};

/// What a gripper keeps of all that it holds: a list, or else the `count` vertices nearest to a spot.
struct Subset {
  std::string place;
  VertexList list;
  uint32_t count = 0;
  std::optional<Spot> near;  ///< None is the tool point.
};

struct GripperEvent {
  /// kWait only ends a step, at a time when the library softens the hold further.
  enum class Action { kClose, kKeep, kSoften, kWait, kOpen };
  double time;  ///< [s]
  Action action;
  Subset subset;  ///< For kKeep.
};

struct Gripper {
  std::string name;
  std::string place;
  muslin_gripper_def def = defaults(muslin_gripper_def_init);  ///< But for its ids.
  std::optional<size_t> body;                                  ///< None is the world.
  std::optional<Part> pad;
  VertexList list;                ///< What it closes on. If empty, it takes what is in reach.
  double softening_interval = 0;  ///< [s]
  uint32_t softening_steps = 0;
  std::vector<GripperEvent> events;  ///< In order of time.
};

/// A cloth, and something that it passes through.
struct IgnoredPair {
  size_t cloth;
  Part other;
};

struct Scene {
  std::filesystem::path file;
  std::string settings;  ///< All that the file says but its duration, to tell whether it has changed.
  double duration = 0;   ///< [s]
  double fps = 30;
  double pace = 1;  ///< The times of bodies and grippers are already divided by it.
  muslin_world_def world = defaults(muslin_world_def_init);
  muslin_environment environment = defaults(muslin_environment_init);
  std::vector<Cloth> cloths;
  std::vector<Body> bodies;
  std::vector<Gripper> grippers;
  std::vector<IgnoredPair> ignored;
  Warnings warnings;  ///< From reading the files.

  /// Before anything tears.
  [[nodiscard]] size_t vertex_count() const {
    size_t count = 0;
    for (const Cloth& cloth : cloths) count += cloth.mesh.vertex_count();
    return count;
  }

  [[nodiscard]] size_t shape_count() const {
    size_t count = 0;
    for (const Body& body : bodies) count += body.shapes.size();
    return count;
  }
};

}  // namespace muslin::tools
