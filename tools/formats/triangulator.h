// From a file's polygons to triangles that the library accepts.
#pragma once

#include <set>
#include <span>

#include "tools/formats/mesh_file.h"

namespace muslin::tools {

/// Zero-based indices. A `uv` that is out of range means none.
struct Corner {
  int64_t vertex;
  int64_t uv;
};
using Face = std::vector<Corner>;

inline constexpr size_t kMaxFaceCorners = 2048;

inline bool in_range(int64_t index, size_t count) {
  return index >= 0 && index < static_cast<int64_t>(count);
}

class Triangulator {
 public:
  /// `unit` is that of the positions [m].
  Triangulator(std::vector<Vec3> positions, std::vector<Vec3> uv, double unit);

  /// The face's vertices must exist. `origin` is its line or number in the file.
  void add(Face face, size_t origin, std::span<const std::string> groups);

  /// `origin_words` come before an origin in a warning, as in "on line". Throws InputError if no triangle is
  /// left.
  MeshFile finish(const std::string& file, std::string_view origin_words, Warnings& warnings) &&;

 private:
  /// Faces that share one fault, for one warning about them all.
  struct Tally {
    size_t count = 0;
    size_t first_origin = 0;

    void add(size_t origin) {
      if (count++ == 0) first_origin = origin;
    }
  };

  bool is_new(std::span<const Corner> corners);
  bool add_triangle(const std::array<Corner, 3>& corners, size_t origin);

  std::vector<Vec3> uv_;
  double least_height_;
  MeshFile result_;
  std::set<std::vector<int64_t>> seen_;
  Tally repeated_, collapsed_, without_uv_;
};

}  // namespace muslin::tools
