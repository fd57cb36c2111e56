#include "src/geometry/topology.h"

#include <map>
#include <numeric>

#include "src/geometry/disjoint_sets.h"

namespace muslin {
namespace {

/// Of the triangles on one edge, the two that continue each other most nearly flat. A third is a pocket.
std::array<HalfEdge, 2> flattest_pair(std::span<const HalfEdge> sides, std::span<const Vector3> points) {
  std::array best{sides[0], sides[1]};
  if (sides.size() == 2) return best;
  const auto normal = [&](const HalfEdge& side) {
    return area_normal({points[sides[0].from], points[sides[0].to], points[side.tip]}).normalized();
  };
  for (size_t i = 0; i < sides.size(); ++i) {
    for (size_t j = 0; j < i; ++j) {
      if (normal(sides[i]).dot(normal(sides[j])) < normal(best[0]).dot(normal(best[1])))
        best = {sides[i], sides[j]};
    }
  }
  return best;
}

struct Orientation {
  std::vector<uint32_t> component;  ///< For each triangle, the first of its component.
  std::vector<bool> flipped;        ///< Whether it is wound against that one.
};

Orientation orient(const Mesh& mesh) {
  // Element 2t is triangle t as it is, and 2t + 1 is that flipped. A set holds windings that agree.
  DisjointSets windings(2 * mesh.triangles.size());
  for_each_edge(mesh.triangles, [&](std::span<const HalfEdge> sides) {
    if (sides.size() < 2) return;
    const auto [first, second] = flattest_pair(sides, mesh.positions);
    const uint32_t a = 2 * first.triangle, b = 2 * second.triangle + (first.from == second.from ? 1 : 0);
    if (windings.find(a) / 2 == windings.find(b) / 2) return;
    windings.join(a, b);
    windings.join(a ^ 1, b ^ 1);
  });
  Orientation found;
  for (uint32_t t = 0; t < mesh.triangles.size(); ++t) {
    found.component.push_back(windings.find(2 * t) / 2);
    found.flipped.push_back(windings.find(2 * t) % 2 == 1);
  }
  return found;
}

/// Walks along the boundary edges. Each time the walk returns to a vertex of its path, what lies between is a
/// loop, which separates loops that touch at a vertex.
std::vector<Loop> trace_loops(const std::map<uint64_t, HalfEdge>& boundary, size_t vertex_count) {
  std::vector<std::vector<uint32_t>> unwalked(vertex_count);
  for (const auto& [key, side] : boundary) {
    unwalked[side.from].push_back(side.to);
    unwalked[side.to].push_back(side.from);
  }
  std::vector<Loop> loops;
  std::vector<bool> on_path(vertex_count);
  for (uint32_t start = 0; start < vertex_count; ++start) {
    for (std::vector<uint32_t> path{start}; !path.empty();) {
      const uint32_t here = path.back();
      on_path[here] = !unwalked[here].empty();
      if (unwalked[here].empty()) {
        path.pop_back();
        continue;
      }
      const uint32_t next = unwalked[here].back();
      unwalked[here].pop_back();
      std::erase(unwalked[next], here);
      if (on_path[next]) {
        const auto first = std::find(path.begin(), path.end(), next);
        for (const uint32_t vertex : loops.emplace_back(first, path.end())) on_path[vertex] = false;
        path.erase(first, path.end());
      }
      path.push_back(next);
    }
  }
  return loops;
}

}  // namespace

void for_each_edge(std::span<const Triangle> triangles,
                   const std::function<void(std::span<const HalfEdge>)>& visit) {
  // A linked list of corners for each lower vertex leaves only short runs to sort.
  constexpr uint32_t kEnd = UINT32_MAX;
  std::vector<uint32_t> heads, next(3 * triangles.size());
  const auto half_edge = [&](uint32_t corner) {
    const Triangle& t = triangles[corner / 3];
    return HalfEdge{t[corner % 3], t[(corner + 1) % 3], t[(corner + 2) % 3], corner / 3, corner % 3};
  };
  for (uint32_t corner = 0; corner < next.size(); ++corner) {
    const size_t low = std::min(half_edge(corner).from, half_edge(corner).to);
    if (low >= heads.size()) heads.resize(low + 1, kEnd);
    next[corner] = std::exchange(heads[low], corner);
  }
  const auto high = [](const HalfEdge& side) { return std::max(side.from, side.to); };
  std::vector<HalfEdge> run;
  for (const uint32_t head : heads) {
    run.clear();
    for (uint32_t corner = head; corner != kEnd; corner = next[corner]) run.push_back(half_edge(corner));
    std::ranges::sort(run, {}, [&](const HalfEdge& s) { return std::tuple(high(s), s.triangle, s.side); });
    for (auto first = run.begin(), last = first; first != run.end(); first = last) {
      while (last != run.end() && high(*last) == high(*first)) ++last;
      visit({first, last});
    }
  }
}

Partition find_pieces(const Mesh& mesh) {
  DisjointSets vertices(mesh.positions.size());
  for (const auto& [a, b, c] : mesh.triangles) {
    vertices.join(a, b);
    vertices.join(a, c);
  }
  std::map<uint32_t, uint32_t> numbers;
  Partition pieces;
  for (const Triangle& triangle : mesh.triangles)
    pieces.of_triangle.push_back(
        numbers.try_emplace(vertices.find(triangle[0]), numbers.size()).first->second);
  pieces.count = static_cast<uint32_t>(numbers.size());
  return pieces;
}

Partition find_islands(const Mesh& mesh) {
  return mesh.uv.empty() ? Partition() : find_pieces(cut_along_seams(mesh).mesh);
}

FlatPattern cut_along_seams(const Mesh& mesh) {
  constexpr uint32_t kUnused = UINT32_MAX;
  constexpr uint32_t kLast = UINT32_MAX - 1;
  FlatPattern flat{{std::vector<Vector3>(mesh.positions.size(), Vector3::Zero()), mesh.triangles, {}},
                   std::vector<uint32_t>(mesh.positions.size())};
  std::iota(flat.origins.begin(), flat.origins.end(), 0);
  std::vector<Vector3>& points = flat.mesh.positions;
  std::vector<uint32_t> next_copy(points.size(), kUnused);
  for (size_t corner = 0; corner < 3 * mesh.uv.size(); ++corner) {
    const Vector3 uv = mesh.uv[corner / 3][corner % 3];
    uint32_t& vertex = flat.mesh.triangles[corner / 3][corner % 3];
    while (next_copy[vertex] != kUnused && points[vertex] != uv) {
      if (next_copy[vertex] == kLast) {
        next_copy[vertex] = static_cast<uint32_t>(points.size());
        next_copy.push_back(kUnused);
        points.push_back(uv);
        flat.origins.push_back(flat.origins[vertex]);
      }
      vertex = next_copy[vertex];
    }
    if (next_copy[vertex] == kUnused) next_copy[vertex] = kLast;
    points[vertex] = uv;
  }
  return flat;
}

std::vector<bool> find_miswound(const Mesh& mesh) { return orient(mesh).flipped; }

double perimeter(std::span<const Vector3> points, const Loop& loop) {
  double length = 0;
  for (size_t i = 0; i < loop.size(); ++i)
    length += (points[loop[(i + 1) % loop.size()]] - points[loop[i]]).norm();
  return length;
}

Vector3 centre(std::span<const Vector3> points, const Loop& loop) {
  Vector3 moment = Vector3::Zero();
  for (size_t i = 0; i < loop.size(); ++i) {
    const Vector3 &a = points[loop[i]], &b = points[loop[(i + 1) % loop.size()]];
    moment += (a + b) * ((b - a).norm() / 2);
  }
  const double length = perimeter(points, loop);
  return length > 0 ? Vector3(moment / length) : points[loop[0]];
}

Mesh cap(std::span<const Vector3> points, const Loop& loop) {
  const auto count = static_cast<uint32_t>(loop.size());
  Mesh fan;
  for (uint32_t i = 0; i < count; ++i) {
    fan.positions.push_back(points[loop[i]]);
    fan.triangles.push_back({i, (i + 1) % count, count});
  }
  fan.positions.push_back(centre(points, loop));
  return fan;
}

Shell::Shell(Mesh mesh) {
  std::map<uint64_t, HalfEdge> boundary;
  for_each_edge(mesh.triangles, [&](std::span<const HalfEdge> sides) {
    if (sides.size() == 1) boundary.emplace(edge_key(sides[0].from, sides[0].to), sides[0]);
  });
  const std::vector<Vector3>& points = mesh.positions;
  openings = trace_loops(boundary, points.size());
  std::ranges::stable_sort(openings, std::greater(),
                           [&](const Loop& loop) { return perimeter(points, loop); });

  // Wind each component and its caps like its first triangle, and then flip those of negative volume.
  Orientation orientation = orient(mesh);
  flip_triangles(mesh, orientation.flipped);
  std::vector<double> volume(mesh.triangles.size());
  const auto add_volume = [&](uint32_t component, const Corners& corners) {
    volume[component] += area_normal(corners).dot(corners[0] - points[mesh.triangles[component][0]]);
  };
  for (size_t t = 0; t < volume.size(); ++t)
    add_volume(orientation.component[t], mesh.corners(mesh.triangles[t]));
  std::vector<uint32_t> component_of_opening;
  for (Loop& loop : openings) {
    const HalfEdge& side = boundary.at(edge_key(loop[0], loop[1]));
    if ((side.from == loop[0]) != orientation.flipped[side.triangle]) std::ranges::reverse(loop);
    const uint32_t component = component_of_opening.emplace_back(orientation.component[side.triangle]);
    const Mesh fan = cap(points, loop);
    for (const Triangle& triangle : fan.triangles) add_volume(component, fan.corners(triangle));
  }
  triangles = std::move(mesh.triangles);
  for (size_t t = 0; t < triangles.size(); ++t) {
    if (volume[orientation.component[t]] < 0) std::swap(triangles[t][1], triangles[t][2]);
  }
  for (size_t k = 0; k < openings.size(); ++k) {
    if (volume[component_of_opening[k]] < 0) std::ranges::reverse(openings[k]);
  }
}

}  // namespace muslin
