#include "tools/formats/obj.h"

#include <tiny_obj_loader.h>

#include <algorithm>
#include <set>
#include <span>
#include <sstream>

#include "tools/formats/obj_screen.h"
#include "tools/formats/polygon.h"
#include "tools/formats/text_file.h"

namespace muslin::tools {
namespace {

/// The library refuses a triangle that is no higher than this [m].
constexpr double kLeastHeight = 1e-7;

/// Zero-based indices, not yet known to be in range: a face may come before its vertices.
struct Corner {
  int64_t vertex;
  int64_t uv;
  int vertex_as_written;
};
using Face = std::vector<Corner>;

struct Polygons {
  std::vector<Vec3> positions;
  std::vector<Vec3> uv;
  std::vector<Face> faces;
};

/// OBJ counts from 1, or backwards from the latest element. Zero, which means none, becomes -1.
int64_t zero_based(int index, size_t count_so_far) {
  return index < 0 ? static_cast<int64_t>(count_so_far) + index : int64_t{index} - 1;
}

bool in_range(int64_t index, size_t count) { return index >= 0 && index < static_cast<int64_t>(count); }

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
                      zero_based(index.texcoord_index, polygons.uv.size()), index.vertex_index});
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

/// Faces that share one fault, for one warning about them all.
struct Tally {
  size_t count = 0;
  size_t first_line = 0;

  void add(size_t line) {
    if (count++ == 0) first_line = line;
  }
};

class Triangulator {
 public:
  Triangulator(const Polygons& polygons, double least_height)
      : polygons_(polygons), least_height_(least_height) {
    mesh_.positions = polygons.positions;
  }

  void add(Face face, size_t line) {
    // Some exporters write a triangle as a quad that repeats a corner.
    const auto same = [](const Corner& a, const Corner& b) { return a.vertex == b.vertex; };
    face.erase(std::unique(face.begin(), face.end(), same), face.end());
    if (same(face.front(), face.back())) face.pop_back();
    if (face.size() < 3) {
      collapsed_.add(line);
      return;
    }
    // Two copies of a polygon could be split along different diagonals, so compare them whole.
    if (face.size() > 3 && !is_new(face)) {
      repeated_.add(line);
      return;
    }
    if (!std::ranges::all_of(face, [&](const Corner& c) { return in_range(c.uv, polygons_.uv.size()); })) {
      without_uv_.add(line);
    }
    std::vector<Vec3> outline;
    for (const Corner& corner : face) outline.push_back(polygons_.positions[corner.vertex]);
    for (const auto& [a, b, c] : triangulate_polygon(outline))
      add_triangle({face[a], face[b], face[c]}, line);
  }

  Mesh finish(const std::string& file, Warnings& warnings) && {
    const auto warn = [&](const Tally& tally, std::string_view action, std::string_view noun) {
      if (tally.count == 0) return;
      warnings.push_back(concat(file, ": ", action, ' ', count_of(tally.count, noun), " (first on line ",
                                tally.first_line, ")"));
    };
    warn(repeated_, "dropped", "repeated face");
    warn(collapsed_, "dropped", "collapsed face");
    if (!polygons_.uv.empty()) warn(without_uv_, "ignored the texture coordinates, missing from", "face");
    if (without_uv_.count > 0) mesh_.uv.clear();
    return std::move(mesh_);
  }

 private:
  bool is_new(std::span<const Corner> corners) {
    std::vector<int64_t> vertices;
    for (const Corner& corner : corners) vertices.push_back(corner.vertex);
    std::ranges::sort(vertices);
    return seen_.insert(std::move(vertices)).second;
  }

  void add_triangle(const std::array<Corner, 3>& corners, size_t line) {
    const auto& [a, b, c] = corners;
    const Triangle triangle{static_cast<uint32_t>(a.vertex), static_cast<uint32_t>(b.vertex),
                            static_cast<uint32_t>(c.vertex)};
    if (is_collapsed(mesh_.corners(triangle), least_height_)) {
      collapsed_.add(line);
    } else if (!is_new(corners)) {
      repeated_.add(line);
    } else {
      mesh_.triangles.push_back(triangle);
      if (without_uv_.count > 0) return;
      mesh_.uv.push_back({polygons_.uv[a.uv], polygons_.uv[b.uv], polygons_.uv[c.uv]});
    }
  }

  const Polygons& polygons_;
  double least_height_;
  Mesh mesh_;
  std::set<std::vector<int64_t>> seen_;
  Tally repeated_, collapsed_, without_uv_;
};

}  // namespace

MeshFile read_obj(const std::filesystem::path& path, Warnings& warnings, std::optional<double> unit) {
  const std::string file = path.string();
  std::string text = read_text_file(path);
  simplify_typography(text);
  ScreenedObj screened = screen_obj(text, file);
  const Polygons polygons = parse(std::move(screened.statements), file);
  if (polygons.faces.empty()) throw InputError(file, ": has no faces (lines such as \"f 1 2 3\")");

  if (!unit) unit = screened.unit;
  Triangulator triangulator(polygons, kLeastHeight / unit.value_or(1));
  for (size_t i = 0; i < polygons.faces.size(); ++i) {
    const size_t line = screened.face_lines[i];
    for (const Corner& corner : polygons.faces[i]) {
      if (in_range(corner.vertex, polygons.positions.size())) continue;
      throw InputError(file, ": line ", line, ": there is no vertex ", corner.vertex_as_written,
                       "; the file has ", polygons.positions.size(), ", counted from 1");
    }
    triangulator.add(polygons.faces[i], line);
  }
  Mesh mesh = std::move(triangulator).finish(file, warnings);
  if (mesh.triangles.empty()) throw InputError(file, ": none of its faces has any area");
  return {std::move(mesh), unit};
}

}  // namespace muslin::tools
