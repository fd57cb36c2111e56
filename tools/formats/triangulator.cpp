#include "tools/formats/triangulator.h"

#include <algorithm>

#include "tools/formats/polygon.h"

namespace muslin::tools {
namespace {

/// The library refuses a triangle that is no higher than this [m].
constexpr double kLeastHeight = 1e-7;

}  // namespace

Triangulator::Triangulator(std::vector<Vec3> positions, std::vector<Vec3> uv, double unit)
    : uv_(std::move(uv)), least_height_(kLeastHeight / unit) {
  result_.mesh.positions = std::move(positions);
}

void Triangulator::add(Face face, size_t origin, std::span<const std::string> groups) {
  // Some exporters write a triangle as a quad that repeats a corner.
  const auto same = [](const Corner& a, const Corner& b) { return a.vertex == b.vertex; };
  face.erase(std::unique(face.begin(), face.end(), same), face.end());
  if (!face.empty() && same(face.front(), face.back())) face.pop_back();
  if (face.size() < 3) {
    collapsed_.add(origin);
    return;
  }
  // Two copies of a polygon could be split along different diagonals, so compare them whole.
  if (face.size() > 3 && !is_new(face)) {
    repeated_.add(origin);
    return;
  }
  if (!std::ranges::all_of(face, [&](const Corner& c) { return in_range(c.uv, uv_.size()); })) {
    without_uv_.add(origin);
  }
  std::vector<Vec3> outline;
  for (const Corner& corner : face) outline.push_back(result_.mesh.positions[corner.vertex]);
  for (const auto& [a, b, c] : triangulate_polygon(outline)) {
    const auto index = static_cast<uint32_t>(result_.mesh.triangles.size());
    if (!add_triangle({face[a], face[b], face[c]}, origin)) continue;
    for (const std::string& name : groups) {
      std::vector<uint32_t>& members = result_.groups[name];
      if (members.empty() || members.back() != index) members.push_back(index);
    }
  }
}

MeshFile Triangulator::finish(const std::string& file, std::string_view origin_words, Warnings& warnings) && {
  if (result_.mesh.triangles.empty()) throw InputError(file, ": none of its faces has any area");
  const auto warn = [&](const Tally& tally, std::string_view action, std::string_view noun) {
    if (tally.count == 0) return;
    warnings.push_back(concat(file, ": ", action, ' ', count_of(tally.count, noun), " (first ", origin_words,
                              ' ', tally.first_origin, ")"));
  };
  warn(repeated_, "dropped", "repeated face");
  warn(collapsed_, "dropped", "collapsed face");
  if (!uv_.empty()) warn(without_uv_, "ignored the texture coordinates, missing from", "face");
  if (without_uv_.count > 0) result_.mesh.uv.clear();
  return std::move(result_);
}

bool Triangulator::is_new(std::span<const Corner> corners) {
  std::vector<int64_t> vertices;
  for (const Corner& corner : corners) vertices.push_back(corner.vertex);
  std::ranges::sort(vertices);
  return seen_.insert(std::move(vertices)).second;
}

bool Triangulator::add_triangle(const std::array<Corner, 3>& corners, size_t origin) {
  Mesh& mesh = result_.mesh;
  const auto& [a, b, c] = corners;
  const Triangle triangle{static_cast<uint32_t>(a.vertex), static_cast<uint32_t>(b.vertex),
                          static_cast<uint32_t>(c.vertex)};
  if (is_collapsed(mesh.corners(triangle), least_height_)) {
    collapsed_.add(origin);
    return false;
  }
  if (!is_new(corners)) {
    repeated_.add(origin);
    return false;
  }
  mesh.triangles.push_back(triangle);
  if (without_uv_.count == 0) mesh.uv.push_back({uv_[a.uv], uv_[b.uv], uv_[c.uv]});
  return true;
}

}  // namespace muslin::tools
