#include "tests/generators/surface.h"

#include <algorithm>
#include <map>
#include <memory>
#include <numbers>
#include <numeric>
#include <set>
#include <stdexcept>

namespace muslin::testing {
namespace {

using Edge = std::pair<uint32_t, uint32_t>;

void check(muslin_status status) {
  if (status != MUSLIN_OK) throw std::invalid_argument(muslin_last_error());
}

template <class Def>
Def initialised(muslin_status (*init)(Def*, size_t)) {
  Def def{};
  check(init(&def, sizeof def));
  return def;
}

template <class Def>
Surface generate_mesh(muslin_status (*create)(const Def*, muslin_mesh**), const Def& def) {
  muslin_mesh* mesh = nullptr;
  check(create(&def, &mesh));
  const std::unique_ptr<muslin_mesh, void (*)(muslin_mesh*)> owner(mesh, muslin_mesh_destroy);
  muslin_cloth_def cloth{};
  cloth.struct_size = sizeof cloth;
  check(muslin_mesh_fill_cloth_def(mesh, &cloth));
  Surface surface;
  for (size_t v = 0; v < cloth.vertex_count; ++v) {
    surface.positions.emplace_back(cloth.positions[3 * v], cloth.positions[3 * v + 1],
                                   cloth.positions[3 * v + 2]);
  }
  for (size_t t = 0; t < cloth.triangle_count; ++t) {
    const uint32_t* corners = cloth.triangles + 3 * t;
    const float* uv = cloth.pattern + 6 * t;
    surface.triangles.push_back({corners[0], corners[1], corners[2]});
    surface.pattern.push_back({Vector(uv[0], uv[1], 0), Vector(uv[2], uv[3], 0), Vector(uv[4], uv[5], 0)});
  }
  for (size_t s = 0; s < cloth.stitch_count; ++s) {
    surface.stitches.push_back({cloth.stitches[2 * s], cloth.stitches[2 * s + 1]});
  }
  uint32_t landmark_count = 0;
  check(muslin_mesh_get_landmark_count(mesh, &landmark_count));
  for (uint32_t index = 0; index < landmark_count; ++index) {
    const char* name = nullptr;
    uint32_t vertex = 0;
    check(muslin_mesh_get_landmark(mesh, index, &name, &vertex));
    surface.landmarks[name] = vertex;
  }
  return surface;
}

std::set<Edge> directed_edges(const Surface& surface) {
  std::set<Edge> edges;
  for (const auto& [a, b, c] : surface.triangles) edges.insert({{a, b}, {b, c}, {c, a}});
  return edges;
}

/// Van Oosterom and Strackee's formula.
double solid_angle(const Corners& corners, const Vector& point) {
  const Vector a = (corners[0] - point).normalized();
  const Vector b = (corners[1] - point).normalized();
  const Vector c = (corners[2] - point).normalized();
  return 2 * std::atan2(a.dot(b.cross(c)), 1 + a.dot(b) + b.dot(c) + c.dot(a));
}

}  // namespace

muslin_sheet_def default_sheet() { return initialised(muslin_sheet_def_init); }
muslin_tshirt_def default_tshirt() { return initialised(muslin_tshirt_def_init); }
muslin_hanger_def default_hanger() { return initialised(muslin_hanger_def_init); }

muslin_tshirt_def child_tshirt() {
  muslin_tshirt_def def = default_tshirt();
  def.body_width = 0.36;
  def.body_length = 0.5;
  def.sleeve_length = 0.14;
  def.sleeve_width = 0.16;
  def.neck_width = 0.12;
  def.neck_depth = 0.06;
  def.cell = 0.02;
  def.posture = MUSLIN_POSTURE_FLAT;
  return def;
}

bool is_refused(const muslin_tshirt_def& def) {
  muslin_mesh* mesh = nullptr;
  const muslin_status status = muslin_mesh_create_tshirt(&def, &mesh);
  muslin_mesh_destroy(mesh);
  return status == MUSLIN_INVALID_ARGUMENT;
}

Surface generate(const muslin_sheet_def& def) { return generate_mesh(muslin_mesh_create_sheet, def); }
Surface generate(const muslin_tshirt_def& def) { return generate_mesh(muslin_mesh_create_tshirt, def); }

std::vector<muslin_shape_def> generate(const muslin_hanger_def& def) {
  uint32_t count = 0;
  check(muslin_hanger_get_shape_count(&def, &count));
  std::vector<muslin_shape_def> shapes(count);
  for (uint32_t i = 0; i < count; ++i) {
    shapes[i].struct_size = sizeof(muslin_shape_def);
    check(muslin_hanger_get_shape(&def, i, &shapes[i]));
  }
  return shapes;
}

Corners posed_corners(const Surface& surface, size_t triangle) {
  const auto& [a, b, c] = surface.triangles[triangle];
  return {surface.positions.at(a), surface.positions.at(b), surface.positions.at(c)};
}

Surface welded(const Surface& surface) {
  std::vector<uint32_t> group(surface.positions.size());
  std::iota(group.begin(), group.end(), 0);
  for (const auto& [a, b] : surface.stitches) {
    const auto [kept, dropped] = std::minmax({group[a], group[b]});
    std::replace(group.begin(), group.end(), dropped, kept);
  }
  Surface result;
  std::vector<uint32_t> index(group.size());
  for (size_t v = 0; v < group.size(); ++v) {
    index[v] = static_cast<uint32_t>(result.positions.size());
    if (group[v] == v) result.positions.push_back(surface.positions[v]);
  }
  for (const auto& [a, b, c] : surface.triangles) {
    result.triangles.push_back({index[group[a]], index[group[b]], index[group[c]]});
  }
  result.pattern = surface.pattern;
  return result;
}

bool is_consistently_wound(const Surface& surface) {
  return directed_edges(surface).size() == 3 * surface.triangles.size();
}

int euler_characteristic(const Surface& surface) {
  std::set<Edge> edges;
  for (const auto& [a, b] : directed_edges(surface)) edges.emplace(std::min(a, b), std::max(a, b));
  return static_cast<int>(surface.positions.size() + surface.triangles.size()) -
         static_cast<int>(edges.size());
}

std::vector<Loop> boundary_loops(const Surface& surface) {
  const std::set<Edge> edges = directed_edges(surface);
  std::map<uint32_t, uint32_t> after;
  for (const auto& [a, b] : edges) {
    if (!edges.contains({b, a})) after[a] = b;
  }
  std::vector<Loop> loops;
  while (!after.empty()) {
    Loop& loop = loops.emplace_back();
    for (uint32_t vertex = after.begin()->first; after.contains(vertex);
         vertex = after.extract(vertex).mapped()) {
      loop.push_back(vertex);
    }
  }
  return loops;
}

Vector centre(const Surface& surface, const Loop& loop) {
  Vector sum = Vector::Zero();
  for (const uint32_t vertex : loop) sum += surface.positions[vertex];
  return sum / static_cast<double>(loop.size());
}

double girth(const Surface& surface, const Loop& loop) {
  double sum = 0;
  for (size_t i = 0; i < loop.size(); ++i) {
    sum += (surface.positions[loop[(i + 1) % loop.size()]] - surface.positions[loop[i]]).norm();
  }
  return sum;
}

double winding_number(const Surface& surface, const Vector& point) {
  double sum = 0;
  for (size_t t = 0; t < surface.triangles.size(); ++t) sum += solid_angle(posed_corners(surface, t), point);
  for (const Loop& loop : boundary_loops(surface)) {
    const Vector hub = centre(surface, loop);
    for (size_t i = 0; i < loop.size(); ++i) {
      sum += solid_angle({hub, surface.positions[loop[(i + 1) % loop.size()]], surface.positions[loop[i]]},
                         point);
    }
  }
  return sum / (4 * std::numbers::pi);
}

std::vector<std::vector<size_t>> pattern_pieces(const Surface& surface) {
  std::vector<size_t> parent(surface.pattern.size());
  std::iota(parent.begin(), parent.end(), 0);
  const auto root = [&](size_t t) {
    for (; parent[t] != t; t = parent[t]) parent[t] = parent[parent[t]];
    return t;
  };
  std::map<std::pair<double, double>, size_t> first_user;
  for (size_t t = 0; t < parent.size(); ++t) {
    for (const Vector& uv : surface.pattern[t]) {
      const size_t other = root(first_user.try_emplace({uv.x(), uv.y()}, t).first->second);
      parent[root(t)] = other;
    }
  }
  std::map<size_t, size_t> piece_of_root;
  std::vector<std::vector<size_t>> pieces;
  for (size_t t = 0; t < parent.size(); ++t) {
    const auto [entry, is_new] = piece_of_root.try_emplace(root(t), pieces.size());
    if (is_new) pieces.emplace_back();
    pieces[entry->second].push_back(t);
  }
  return pieces;
}

double pattern_area(const Surface& surface) {
  double sum = 0;
  for (const auto& [a, b, c] : surface.pattern) sum += (b - a).cross(c - a).norm() / 2;
  return sum;
}

Quality quality(const Surface& surface) {
  Quality q;
  for (size_t t = 0; t < surface.triangles.size(); ++t) {
    const Corners& flat = surface.pattern[t];
    const Corners posed = posed_corners(surface, t);
    for (size_t k = 0; k < 3; ++k) {
      const Vector edge = flat[(k + 1) % 3] - flat[k];
      const Vector other = flat[(k + 2) % 3] - flat[k];
      const double angle = std::atan2(edge.cross(other).z(), edge.dot(other)) * 180 / std::numbers::pi;
      const double strain = (posed[(k + 1) % 3] - posed[k]).norm() / edge.norm() - 1;
      if (!std::isfinite(strain)) throw std::invalid_argument("an edge has no finite strain");
      q.shortest_edge = std::min(q.shortest_edge, edge.norm());
      q.longest_edge = std::max(q.longest_edge, edge.norm());
      q.least_angle = std::min(q.least_angle, angle);
      q.greatest_angle = std::max(q.greatest_angle, angle);
      q.greatest_strain = std::max(q.greatest_strain, std::abs(strain));
    }
  }
  return q;
}

}  // namespace muslin::testing
