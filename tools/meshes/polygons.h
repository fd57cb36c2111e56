// What every mesh reader gives: a file's faces as it has them, before any repair.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "src/geometry/mesh.h"
#include "tools/common/units.h"

namespace muslin::tools {

inline bool in_range(int64_t index, size_t count) {
  return index >= 0 && index < static_cast<int64_t>(count);
}

/// Zero-based indices. A `uv` that is out of range means none.
struct FaceCorner {
  int64_t vertex;
  int64_t uv;
};

/// Places in a file that share one fault, for one warning about them all.
struct FaultCount {
  size_t count = 0;
  size_t first_origin = 0;

  void add(size_t origin) {
    if (count++ == 0) first_origin = origin;
  }
};

/// The sets of groups that faces belong to. Set 0 is empty.
struct Groupings {
  std::map<std::string, uint32_t> numbers;  ///< Of each group's name.
  std::vector<std::vector<uint32_t>> sets{1};

  uint32_t number_of(const std::string& name) {
    return numbers.try_emplace(name, static_cast<uint32_t>(numbers.size())).first->second;
  }
  uint32_t add(std::vector<uint32_t> set) {
    sets.push_back(std::move(set));
    return static_cast<uint32_t>(sets.size() - 1);
  }
};

struct PolygonFace {
  uint32_t corner_count;
  uint32_t grouping;  ///< Index into the groupings' sets.
  size_t origin;      ///< Its line or number in the file.
};

struct Polygons {
  MeshFrame frame;
  std::string prim;        ///< The mesh's path in a USD file, or the name that chose it in a glTF file.
  FaultCount stray_lines;  ///< Of an OBJ file.
  std::vector<Vector3> positions;
  std::vector<Vector3> uv;
  std::vector<FaceCorner> corners;  ///< Of one face after another. Their vertices exist.
  std::vector<PolygonFace> faces;
  Groupings groupings;
  std::string_view origin_words = "is face";  ///< They come before an origin in a warning.

  /// Calls visit(face, its corners).
  template <class Visit>
  void for_each_face(const Visit& visit) const {
    size_t first = 0;
    for (const PolygonFace& face : faces) {
      visit(face, std::span(corners).subspan(first, face.corner_count));
      first += face.corner_count;
    }
  }
};

}  // namespace muslin::tools
