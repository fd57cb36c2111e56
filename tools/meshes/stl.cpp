// Assimp takes a text file that is cut short for a whole one, and knows one spelling of each word. So it is
// given only what has been checked here.
#include "tools/meshes/stl.h"

#include "tools/meshes/assimp_import.h"
#include "tools/meshes/bytes.h"
#include "tools/meshes/text_numbers.h"
#include "tools/meshes/weld.h"

namespace muslin::tools {
namespace {

constexpr size_t kStlTitleBytes = 80;
constexpr size_t kStlHeaderBytes = 84;
constexpr size_t kStlFacetBytes = 50;

size_t declared_facets(std::string_view bytes) { return load_value<uint32_t>(bytes.substr(kStlTitleBytes)); }

std::string_view screen_binary_stl(std::string_view bytes, const std::string& file,
                                   const MeshLimits& limits) {
  const size_t declared = declared_facets(bytes);
  const size_t present = (bytes.size() - kStlHeaderBytes) / kStlFacetBytes;
  limits.check_triangles(file, declared);
  if (present != declared) {
    throw InputError(file, ": its header counts ", count_of(declared, "triangle"), ", but it holds ", present,
                     present < declared ? "; it may be cut short" : "");
  }
  if (declared == 0) throw InputError(file, ": has no faces");
  return bytes.substr(0, kStlHeaderBytes + declared * kStlFacetBytes);
}

std::string screen_text_stl(std::string_view text, const std::string& file, const MeshLimits& limits) {
  std::string screened = "solid\n";
  size_t facets = 0;
  size_t corners = 0;
  bool is_closed = false;
  for (size_t line = 1; !text.empty(); ++line) {
    std::string_view words = take_line(text);
    if (trim(words).empty()) continue;
    const auto place = [&] { return concat(file, ": line ", line); };
    const std::string keyword = lowercase(take_word(words));
    is_closed = keyword == "endsolid" || (is_closed && keyword != "vertex");
    if (keyword == "vertex") {
      screened += corners++ == 0 ? "facet normal 0 0 1\nouter loop\nvertex" : "vertex";
      for (int axis = 0; axis < 3; ++axis) copy_coordinate(take_word(words), screened, place);
      screened += '\n';
    } else if (keyword == "endfacet" || (corners > 0 && (keyword == "facet" || keyword == "endsolid"))) {
      if (corners != 3) throw InputError(place(), ": a facet needs 3 vertices, and this one has ", corners);
      limits.check_triangles(file, ++facets);
      screened += "endloop\nendfacet\n";
      corners = 0;
    }
  }
  if (facets == 0) throw InputError(file, ": has no faces, or is not an STL file");
  if (!is_closed) throw InputError(file, ": ends without \"endsolid\"; it may be cut short");
  return screened + "endsolid\n";
}

}  // namespace

bool is_binary_stl(std::string_view bytes) {
  if (bytes.size() < kStlHeaderBytes) return false;
  if (bytes.size() == kStlHeaderBytes + declared_facets(bytes) * kStlFacetBytes) return true;
  using namespace std::string_view_literals;
  const bool is_utf16 =
      std::ranges::count(std::array{"\xff\xfe"sv, "\xfe\xff"sv, "s\0"sv, "\0s"sv}, bytes.substr(0, 2)) > 0;
  return !is_utf16 && bytes.find('\0') != std::string_view::npos;
}

Polygons parse_stl(std::string_view content, const std::string& file, const MeshLimits& limits) {
  Polygons polygons = is_binary_stl(content)
                          ? import_with_assimp(screen_binary_stl(content, file, limits), "stl", file)
                          : import_with_assimp(screen_text_stl(content, file, limits), "stl", file);
  for (size_t corner = 0; corner < polygons.corners.size(); ++corner) {
    if (!is_coordinate(polygons.positions[polygons.corners[corner].vertex])) {
      throw InputError(file, ": face ", corner / 3,
                       ": a corner is not finite, or is too large for a coordinate");
    }
  }
  weld(polygons);
  drop_unused_vertices(polygons);
  limits.check_vertices(file, polygons.positions.size());
  return polygons;
}

}  // namespace muslin::tools
