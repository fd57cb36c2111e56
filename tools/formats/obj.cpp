#include "tools/formats/obj.h"

#include <tiny_obj_loader.h>

#include <span>
#include <sstream>

#include "tools/formats/obj_screen.h"
#include "tools/formats/text_file.h"
#include "tools/formats/triangulator.h"

namespace muslin::tools {
namespace {

/// Its indices are not yet known to be in range: a face may come before its vertices.
struct ParsedObj {
  Polygons polygons;
  std::vector<int> written_vertices;  ///< Of every corner, for messages.
};

/// OBJ counts from 1, or backwards from the latest element. Zero, which means none, becomes -1.
int64_t zero_based(int index, size_t count_so_far) {
  return index < 0 ? static_cast<int64_t>(count_so_far) + index : int64_t{index} - 1;
}

ParsedObj parse_statements(std::string statements, const std::string& file) {
  using Real = tinyobj::real_t;
  tinyobj::callback_t callbacks;
  callbacks.vertex_cb = [](void* parsed, Real x, Real y, Real z, Real /*weight*/) {
    static_cast<ParsedObj*>(parsed)->polygons.positions.push_back({x, y, z});
  };
  callbacks.texcoord_cb = [](void* parsed, Real u, Real v, Real /*w*/) {
    static_cast<ParsedObj*>(parsed)->polygons.uv.push_back({u, v, 0});
  };
  callbacks.index_cb = [](void* parsed, tinyobj::index_t* indices, int count) {
    auto& [polygons, written_vertices] = *static_cast<ParsedObj*>(parsed);
    for (const tinyobj::index_t& index : std::span(indices, static_cast<size_t>(count))) {
      polygons.corners.push_back({zero_based(index.vertex_index, polygons.positions.size()),
                                  zero_based(index.texcoord_index, polygons.uv.size())});
      written_vertices.push_back(index.vertex_index);
    }
  };

  ParsedObj parsed;
  std::istringstream stream(std::move(statements));
  std::string error;
  if (!tinyobj::LoadObjWithCallback(stream, callbacks, &parsed, nullptr, nullptr, &error)) {
    throw InputError(file, ": ", error);
  }
  return parsed;
}

void check_vertices_exist(const ParsedObj& parsed, const std::string& file) {
  const size_t vertex_count = parsed.polygons.positions.size();
  auto written = parsed.written_vertices.begin();
  parsed.polygons.for_each_face([&](const PolygonFace& face, std::span<const FaceCorner> corners) {
    for (const FaceCorner& corner : corners) {
      if (!in_range(corner.vertex, vertex_count)) {
        throw InputError(file, ": line ", face.origin, ": there is no vertex ", *written, "; the file has ",
                         vertex_count, ", counted from 1");
      }
      ++written;
    }
  });
}

}  // namespace

MeshFile parse_obj(std::string_view text, const std::string& file, const MeshOptions& options,
                   Warnings& warnings) {
  ScreenedObj screened = screen_obj(text, file, options.limits);
  if (screened.faces.empty()) throw InputError(file, ": has no faces (lines such as \"f 1 2 3\")");
  ParsedObj parsed = parse_statements(std::move(screened.statements), file);
  parsed.polygons.faces = std::move(screened.faces);
  parsed.polygons.groupings = std::move(screened.groupings);
  parsed.polygons.origin_words = "on line";
  check_vertices_exist(parsed, file);

  const std::optional<double> unit = options.unit ? options.unit : screened.unit;
  MeshFile result = triangulate(std::move(parsed.polygons), file, unit.value_or(1), options, warnings);
  result.unit = unit;
  result.stray_lines = screened.stray_lines;
  return result;
}

MeshFile read_obj(const std::filesystem::path& path, Warnings& warnings, const MeshOptions& options) {
  std::string text = read_text_file(path);
  simplify_typography(text);
  return parse_obj(text, path.string(), options, warnings);
}

}  // namespace muslin::tools
