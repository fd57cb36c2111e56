// The parts of load_scene.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "tools/formats/json_file.h"
#include "tools/formats/mesh_file.h"
#include "tools/scene/scene.h"

namespace muslin::tools {

Body read_body(const JsonField& field, Warnings& warnings);
Cloth read_cloth(const JsonField& field, std::span<const Body> bodies, Warnings& warnings);
std::vector<IgnoredPair> read_ignored(const JsonField& root, const Scene& scene);
muslin_fabric read_fabric(const JsonField& field);

/// A cloth's mesh in metres with Z up.
struct ClothSource {
  Mesh mesh;
  std::optional<double> pattern_unit;  ///< [m], if the texture coordinates are a cutting pattern.
  TriangleGroups groups;
  std::string place;
};

/// From the keys `mesh`, `prim`, `unit`, `up` and `pattern_unit` of a cloth.
ClothSource read_cloth_mesh(const JsonField& cloth, Warnings& warnings);
Panels read_panels(const JsonField& cloth, const ClothSource& source);

/// The file that `key` of an object names, under its keys `prim`, `unit` and `up`.
MeshFile read_mesh_file(const JsonField& object, std::string_view key, Warnings& warnings);

/// [m]
double read_unit(const JsonField& field);

/// From the keys `position` and `orientation` of an object.
Pose read_pose(const JsonField& object);

/// Refuses a key that belongs to the file format but that the library cannot serve.
void refuse_unsupported(const JsonField& object, std::string_view key);

}  // namespace muslin::tools
