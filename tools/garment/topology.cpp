#include "tools/garment/topology.h"

#include <map>
#include <numeric>
#include <span>
#include <tuple>

#include "tools/common/gauge.h"
#include "tools/scene/mesh_arrays.h"

namespace muslin::tools {
namespace {

constexpr double kGaugedSize = 1000;

/// Joins the triangles that have a corner with the same key. `first_with(triangle, corner)` gives the first
/// triangle that was asked about with that corner's key.
template <class FirstWith>
Partition partition(size_t triangle_count, const FirstWith& first_with) {
  std::vector<uint32_t> parent(triangle_count);
  std::iota(parent.begin(), parent.end(), 0U);
  const auto root = [&](uint32_t t) {
    while (parent[t] != t) t = parent[t] = parent[parent[t]];
    return t;
  };
  for (uint32_t t = 0; t < triangle_count; ++t) {
    for (size_t corner = 0; corner < 3; ++corner) {
      const uint32_t a = root(first_with(t, corner));
      const uint32_t b = root(t);
      parent[std::max(a, b)] = std::min(a, b);
    }
  }
  Partition parts;
  for (uint32_t t = 0; t < triangle_count; ++t) {
    parts.of_triangle.push_back(root(t) == t ? parts.count++ : parts.of_triangle[root(t)]);
  }
  return parts;
}

struct Side {
  uint32_t low;
  uint32_t high;
  bool ascends;
};

/// Calls visit(sides) for each edge, with the sides of the triangles that meet along it.
template <class Visit>
void for_each_edge(const Mesh& mesh, const Visit& visit) {
  std::vector<Side> sides;
  for (const Triangle& triangle : mesh.triangles) {
    for (size_t k = 0; k < 3; ++k) {
      const uint32_t from = triangle[k];
      const uint32_t to = triangle[(k + 1) % 3];
      sides.push_back({std::min(from, to), std::max(from, to), from < to});
    }
  }
  const auto edge = [](const Side& side) { return std::pair(side.low, side.high); };
  std::ranges::sort(sides, {}, edge);
  for (auto first = sides.begin(); first != sides.end();) {
    const auto end = std::find_if(first, sides.end(), [&](const Side& s) { return edge(s) != edge(*first); });
    visit(std::span(first, end));
    first = end;
  }
}

}  // namespace

Partition find_pieces(const Mesh& mesh) {
  std::vector<uint32_t> first(mesh.positions.size(), std::numeric_limits<uint32_t>::max());
  return partition(mesh.triangles.size(), [&](uint32_t t, size_t corner) {
    uint32_t& at_vertex = first[mesh.triangles[t][corner]];
    return at_vertex = std::min(at_vertex, t);
  });
}

Partition find_islands(const Mesh& mesh) {
  std::map<std::tuple<uint32_t, double, double>, uint32_t> first;
  return partition(mesh.uv.size(), [&](uint32_t t, size_t corner) {
    const Vector3 uv = mesh.uv[t][corner];
    return first.try_emplace({mesh.triangles[t][corner], uv.x(), uv.y()}, t).first->second;
  });
}

EdgeSurvey survey_edges(const Mesh& mesh) {
  EdgeSurvey survey;
  for_each_edge(mesh, [&](std::span<const Side> sides) {
    survey.lengths.push_back((mesh.positions[sides[0].high] - mesh.positions[sides[0].low]).norm());
    if (sides.size() > 2) ++survey.non_manifold;
    if (sides.size() == 2 && sides[0].ascends == sides[1].ascends) ++survey.miswound;
  });
  std::ranges::sort(survey.lengths);
  return survey;
}

std::vector<Loop> find_openings(const Mesh& mesh) {
  // The mesh may be in any unit, and the library takes only sizes that cloth can have in metres.
  const double scale = kGaugedSize / mesh.bounds().sizes().norm();
  Mesh scaled{std::vector<Vector3>(mesh.positions.size(), Vector3::Zero()), mesh.triangles, {}};
  const Vector3 middle = mesh.bounds().center();
  for (const Triangle& triangle : mesh.triangles) {
    for (const uint32_t vertex : triangle)
      scaled.positions[vertex] = (mesh.positions[vertex] - middle) * scale;
  }
  const MeshArrays arrays = to_arrays(scaled, std::nullopt, "the mesh");
  std::vector<Loop> loops;
  for (Opening& opening : Gauge(arrays.cloth_def(), arrays.place).openings())
    loops.push_back(std::move(opening.vertices));
  return loops;
}

double perimeter(const Mesh& mesh, const Loop& loop) {
  double length = 0;
  for (size_t i = 0; i < loop.size(); ++i) {
    length += (mesh.positions[loop[(i + 1) % loop.size()]] - mesh.positions[loop[i]]).norm();
  }
  return length;
}

Vector3 centre(const Mesh& mesh, const Loop& loop) {
  Vector3 sum = Vector3::Zero();
  for (size_t i = 0; i < loop.size(); ++i) {
    const Vector3 a = mesh.positions[loop[i]];
    const Vector3 b = mesh.positions[loop[(i + 1) % loop.size()]];
    sum += (a + b) * ((b - a).norm() / 2);
  }
  return sum * (1 / perimeter(mesh, loop));
}

}  // namespace muslin::tools
