#include "src/geometry/weld.h"
#include "src/io/formats/text_file.h"
#include "src/io/meshes/bytes.h"
#include "src/io/meshes/parsers.h"

namespace muslin::io {
namespace {

constexpr size_t kStlTitleBytes = 80;
constexpr size_t kStlHeaderBytes = 84;
constexpr size_t kStlFacetBytes = 50;

size_t declared_facets(std::string_view bytes) { return load_value<uint32_t>(bytes.substr(kStlTitleBytes)); }

/// Three corners for each facet.
std::vector<Vector3> binary_stl_corners(std::string_view bytes, const std::string& file,
                                        const MeshLimits& limits) {
  const size_t declared = declared_facets(bytes);
  const size_t present = (bytes.size() - kStlHeaderBytes) / kStlFacetBytes;
  limits.check_triangles(file, declared);
  if (present != declared) {
    throw InputError(file, ": its header counts ", count_of(declared, "triangle"), ", but it holds ", present,
                     present < declared ? "; it may be cut short" : "");
  }
  if (declared == 0) throw InputError(file, ": has no faces");
  std::vector<Vector3> corners;
  for (size_t facet = 0; facet < declared; ++facet) {
    // A facet has a normal, three corners and two spare bytes.
    const std::string_view record = bytes.substr(kStlHeaderBytes + facet * kStlFacetBytes);
    const auto value = [&](size_t index) { return load_value<float>(record.substr(sizeof(float) * index)); };
    for (const size_t first : {3, 6, 9}) {
      if (!is_coordinate(corners.emplace_back(value(first), value(first + 1), value(first + 2))))
        throw InputError(file, ": face ", facet,
                         ": a corner is not finite, or is too large for a coordinate");
    }
  }
  return corners;
}

/// The same, in the binary form's precision.
std::vector<Vector3> text_stl_corners(std::string_view text, const std::string& file,
                                      const MeshLimits& limits) {
  std::vector<Vector3> corners;
  size_t facets = 0;
  bool is_closed = false;
  for (size_t line = 1; !text.empty(); ++line) {
    std::string_view words = take_line(text);
    const auto place = [&] { return concat(file, ": line ", line); };
    const std::string keyword = lowercase(take_word(words));
    const size_t pending = corners.size() - 3 * facets;
    is_closed = keyword == "endsolid" || (is_closed && keyword != "vertex");
    if (keyword == "vertex") {
      for (double& value : corners.emplace_back())
        value = static_cast<float>(parse_coordinate(take_word(words), place));
    } else if (keyword == "endfacet" || (pending > 0 && (keyword == "facet" || keyword == "endsolid"))) {
      if (pending != 3) throw InputError(place(), ": a facet needs 3 vertices, and this one has ", pending);
      limits.check_triangles(file, ++facets);
    }
  }
  if (facets == 0) throw InputError(file, ": has no faces, or is not an STL file");
  if (!is_closed) throw InputError(file, ": ends without \"endsolid\"; it may be cut short");
  return corners;
}

/// Some binary files also start with "solid", so the count that follows the title tells the forms apart.
std::vector<Vector3> stl_corners(std::string_view bytes, const std::string& file, const MeshLimits& limits) {
  if (bytes.size() < kStlHeaderBytes)
    return text_stl_corners(with_ascii_typography(decode_text(bytes, file)), file, limits);
  const bool count_fits = bytes.size() == kStlHeaderBytes + declared_facets(bytes) * kStlFacetBytes;
  std::optional<std::string> text = count_fits ? std::nullopt : try_decode_text(bytes);
  return text ? text_stl_corners(with_ascii_typography(std::move(*text)), file, limits)
              : binary_stl_corners(bytes, file, limits);
}

}  // namespace

Polygons parse_stl(std::string_view bytes, const std::string& file, const MeshLimits& limits) {
  Polygons polygons;
  polygons.positions = stl_corners(bytes, file, limits);
  for (int64_t corner = 0; corner < std::ssize(polygons.positions); ++corner)
    polygons.corners.push_back({corner, -1});
  for (size_t face = 0; 3 * face < polygons.corners.size(); ++face) polygons.faces.push_back({3, 0, face});
  weld(polygons);
  drop_unused_vertices(polygons);
  limits.check_vertices(file, polygons.positions.size());
  return polygons;
}

}  // namespace muslin::io
