// The parts of load_scene.
#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>

#include "src/io/formats/json_file.h"
#include "src/io/meshes/mesh_file.h"
#include "src/io/scene/scene.h"

namespace muslin::io {

/// The largest coordinate that the library accepts [m].
inline constexpr double kMaxSceneCoordinate = 1e6;

void read_solver(const JsonField& solver, bool method_overridden, muslin_world_def& world);

/// Reads all of a body but its motion, which may refer to cloths and other bodies.
Body read_body(const JsonField& field, Warnings& warnings);
void read_mass(const JsonField& field, Body& body);
Motion read_motion(const JsonField& body, const Scene& scene, Warnings& warnings);
std::vector<Move> read_moves(const JsonField& body, const Scene& scene);
Cloth read_cloth(const JsonField& field, const std::vector<Body>& bodies, Warnings& warnings);
Gripper read_gripper(const JsonField& field, const Scene& scene);
std::vector<IgnoredPair> read_ignored(const JsonField& root, const Scene& scene);
muslin_fabric read_fabric(const JsonField& field);

/// A cloth's mesh in metres with Z up.
struct ClothSource {
  Mesh mesh;
  std::optional<double> pattern_unit;  ///< [m], if the texture coordinates are a cutting pattern.
  TriangleGroups groups;
  std::string place;
  std::vector<uint32_t> stitches;
  std::vector<Landmark> landmarks;
  std::vector<uint32_t> welded_to{};  ///< See MeshArrays.
};

/// From the keys `mesh`, `prim`, `unit`, `up` and `pattern_unit` of a cloth.
ClothSource read_cloth_mesh(const JsonField& cloth, Warnings& warnings);
Panels read_panels(const JsonField& cloth, const ClothSource& source);

/// The cloth's landmarks so far, with those of the object's key `landmarks` added or put in their place.
std::vector<Landmark> read_landmarks(const JsonField& object, const Cloth& cloth);

/// The cloth that an object's key `cloth` names, or the only one.
size_t read_cloth_choice(const JsonField& object, const Scene& scene);
/// A vertex by its number or its landmark's name.
uint32_t read_vertex(const JsonField& field, const Cloth& cloth);
/// One such vertex, or a list of one or more.
std::vector<uint32_t> read_vertices(const JsonField& field, const Cloth& cloth);
Spot read_spot(const JsonField& field, const Scene& scene);

/// The file that `key` of an object names, under its keys `prim`, `unit` and `up`.
MeshFile read_mesh_file(const JsonField& object, std::string_view key, Warnings& warnings);

/// [m]
double read_unit(const JsonField& field);

/// From the keys `position` and `orientation` of an object.
Pose read_pose(const JsonField& object);

Quaternion read_orientation(const JsonField& object);
Vector3 read_vector(const JsonField& field);

/// Fails at the first of these keys that the object has.
void refuse_keys(const JsonField& object, std::initializer_list<std::string_view> keys,
                 std::string_view cause);

}  // namespace muslin::io
