// A mesh of polygons as a file has them, before any repair.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "src/geometry/mesh.h"

namespace muslin {

using VertexPair = std::array<uint32_t, 2>;

inline constexpr double kMaxCoordinate = 1e15;

inline bool is_coordinate(const Vector3& p) { return (p.array().abs() <= kMaxCoordinate).all(); }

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

struct PolygonMesh {
  std::vector<Vector3> positions;
  std::vector<Vector3> uv;
  std::vector<FaceCorner> corners;  ///< Of one face after another. Their vertices exist.
  std::vector<PolygonFace> faces;
  Groupings groupings;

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

}  // namespace muslin
