#pragma once

#include <optional>
#include <vector>

#include "src/io/meshes/bytes.h"
#include "src/io/meshes/limits.h"

namespace muslin::io {

struct PlyProperty {
  std::string name;  ///< In lower case.
  NumberType type;
  std::optional<NumberType> length;  ///< For a list.
};

struct PlyElement {
  std::string name;
  size_t count;
  std::vector<PlyProperty> properties;
};

struct PlyHeader {
  std::optional<std::endian> byte_order;  ///< None for text.
  std::vector<PlyElement> elements;
  size_t line_count = 0;
};

/// Removes the header from `content`. Throws InputError, naming `file` and the line.
PlyHeader take_ply_header(std::string_view& content, const std::string& file, const MeshLimits& limits);

}  // namespace muslin::io
