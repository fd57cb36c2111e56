#pragma once

#include <string>

#include "src/geometry/polygons.h"
#include "src/support/diagnostics.h"

namespace muslin::io {

inline constexpr size_t kMaxFaceCorners = 2048;

/// How large a mesh file may be. Readers check each count before they take memory for it.
struct MeshLimits {
  size_t bytes = size_t{1} << 30;
  size_t vertices = 20'000'000;  ///< As many as the library takes.
  size_t triangles = 20'000'000;

  void check_bytes(const std::string& file, size_t count) const { check(file, count, bytes, "bytes"); }
  void check_vertices(const std::string& file, size_t count) const {
    check(file, count, vertices, "vertices");
  }
  void check_triangles(const std::string& file, size_t count) const {
    check(file, count, triangles, "triangles");
  }
  void check_texture_coordinates(const std::string& file, size_t count) const {
    check(file, count, 3 * triangles, "texture coordinates");
  }

 private:
  static void check(const std::string& file, size_t count, size_t max_count, const char* noun) {
    if (count > max_count)
      throw InputError(file, ": has at least ", count, ' ', noun, ", and the limit is ", max_count);
  }
};

}  // namespace muslin::io
