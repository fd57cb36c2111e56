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
struct Polygons {
  std::vector<Vec3> positions;
  std::vector<Vec3> uv;
  std::vector<Face> faces;
  std::vector<int> written_vertices;  ///< Of every corner, for messages.
};

/// OBJ counts from 1, or backwards from the latest element. Zero, which means none, becomes -1.
int64_t zero_based(int index, size_t count_so_far) {
  return index < 0 ? static_cast<int64_t>(count_so_far) + index : int64_t{index} - 1;
}

Polygons parse(std::string statements, const std::string& file) {
  using Real = tinyobj::real_t;
  tinyobj::callback_t callbacks;
  callbacks.vertex_cb = [](void* polygons, Real x, Real y, Real z, Real /*weight*/) {
    static_cast<Polygons*>(polygons)->positions.push_back({x, y, z});
  };
  callbacks.texcoord_cb = [](void* polygons, Real u, Real v, Real /*w*/) {
    static_cast<Polygons*>(polygons)->uv.push_back({u, v, 0});
  };
  callbacks.index_cb = [](void* data, tinyobj::index_t* indices, int count) {
    Polygons& polygons = *static_cast<Polygons*>(data);
    Face& face = polygons.faces.emplace_back();
    for (const tinyobj::index_t& index : std::span(indices, static_cast<size_t>(count))) {
      face.push_back({zero_based(index.vertex_index, polygons.positions.size()),
                      zero_based(index.texcoord_index, polygons.uv.size())});
      polygons.written_vertices.push_back(index.vertex_index);
    }
  };

  Polygons polygons;
  std::istringstream stream(std::move(statements));
  std::string error;
  if (!tinyobj::LoadObjWithCallback(stream, callbacks, &polygons, nullptr, nullptr, &error)) {
    throw InputError(file, ": ", error);
  }
  return polygons;
}

}  // namespace

MeshFile read_obj(const std::filesystem::path& path, Warnings& warnings, std::optional<double> unit) {
  const std::string file = path.string();
  std::string text = read_text_file(path);
  simplify_typography(text);
  ScreenedObj screened = screen_obj(text, file);
  Polygons polygons = parse(std::move(screened.statements), file);
  if (polygons.faces.empty()) throw InputError(file, ": has no faces (lines such as \"f 1 2 3\")");

  if (!unit) unit = screened.unit;
  const size_t vertex_count = polygons.positions.size();
  Triangulator triangulator(std::move(polygons.positions), std::move(polygons.uv), unit.value_or(1));
  auto written = polygons.written_vertices.begin();
  for (size_t i = 0; i < polygons.faces.size(); ++i) {
    const auto& [line, grouping] = screened.faces[i];
    for (const Corner& corner : polygons.faces[i]) {
      if (!in_range(corner.vertex, vertex_count)) {
        throw InputError(file, ": line ", line, ": there is no vertex ", *written, "; the file has ",
                         vertex_count, ", counted from 1");
      }
      ++written;
    }
    triangulator.add(std::move(polygons.faces[i]), line, screened.groupings[grouping]);
  }
  MeshFile result = std::move(triangulator).finish(file, "on line", warnings);
  result.unit = unit;
  return result;
}

}  // namespace muslin::tools
