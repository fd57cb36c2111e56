// The parts of load_scene.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "tools/formats/json_file.h"
#include "tools/scene/scene.h"

namespace muslin::tools {

Body read_body(const JsonField& field, Warnings& warnings);
Cloth read_cloth(const JsonField& field, std::span<const Body> bodies, Warnings& warnings);
muslin_fabric read_fabric(const JsonField& field);

/// From the keys `mesh`, `unit`, `up` and `pattern_unit` of a cloth.
ClothMesh read_cloth_mesh(const JsonField& cloth, Warnings& warnings);

/// From the keys `position` and `orientation` of an object.
Pose read_pose(const JsonField& object);

/// Refuses a key that belongs to the file format but that the library cannot serve.
void refuse_unsupported(const JsonField& object, std::string_view key);

}  // namespace muslin::tools
