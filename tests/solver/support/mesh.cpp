#include "tests/solver/support/mesh.h"

#include <algorithm>
#include <memory>
#include <numeric>

#include "tests/solver/support/api.h"

namespace muslin::test {
namespace {

/// Fills the band between the last two rows of points, which start at these indices.
void join_rows(Mesh& mesh, uint32_t lower, uint32_t upper) {
  const uint32_t lower_last = upper - 1;
  const auto upper_last = static_cast<uint32_t>(mesh.points.size() - 1);
  const auto next_middle = [&](uint32_t i) { return mesh.points[i].x + mesh.points[i + 1].x; };
  while (lower < lower_last || upper < upper_last) {
    const bool on_lower =
        upper == upper_last || (lower < lower_last && next_middle(lower) < next_middle(upper));
    mesh.triangles.insert(mesh.triangles.end(), {lower, on_lower ? lower + 1 : upper + 1, upper});
    ++(on_lower ? lower : upper);
  }
}

}  // namespace

Mesh Mesh::mapped(const std::function<Vector(Vector)>& map) const {
  Mesh result = *this;
  for (Vector& point : result.points) point = map(point);
  return result;
}

Mesh Mesh::moved(Vector by) const {
  return mapped([&](Vector point) { return point + by; });
}

Mesh Mesh::turned(Vector axis, double angle) const {
  return mapped([&](Vector point) { return turn(point, axis, angle); });
}

Mesh Mesh::inside_out() const {
  Mesh result{points, triangles, {}};
  std::ranges::reverse(result.triangles);
  return result;
}

Mesh Mesh::joined(const Mesh& other) const {
  Mesh result = *this;
  result.points.insert(result.points.end(), other.points.begin(), other.points.end());
  result.pattern.insert(result.pattern.end(), other.pattern.begin(), other.pattern.end());
  for (const uint32_t vertex : other.triangles) result.triangles.push_back(vertex + points.size());
  return result;
}

Mesh Mesh::with_grain(double angle) const {
  Mesh result = *this;
  for (size_t i = 0; i < pattern.size(); i += 2) {
    const Vector uv = turn({pattern[i], pattern[i + 1], 0}, kZ, angle);
    result.pattern[i] = static_cast<float>(uv.x);
    result.pattern[i + 1] = static_cast<float>(uv.y);
  }
  return result;
}

Indices Mesh::where(const std::function<bool(Vector)>& chosen) const {
  Indices vertices;
  for (uint32_t i = 0; i < points.size(); ++i) {
    if (chosen(points[i])) vertices.push_back(i);
  }
  return vertices;
}

Indices Mesh::all() const {
  return where([](Vector) { return true; });
}

std::vector<double> Mesh::vertex_areas() const {
  std::vector<double> areas(points.size());
  const auto uv = [&](size_t corner) { return Vector{pattern[2 * corner], pattern[2 * corner + 1], 0}; };
  for (size_t first = 0; first < triangles.size(); first += 3) {
    const double third = norm(cross(uv(first + 1) - uv(first), uv(first + 2) - uv(first))) / 6;
    for (size_t k = 0; k < 3; ++k) areas[triangles[first + k]] += third;
  }
  return areas;
}

double Mesh::area() const {
  const std::vector<double> areas = vertex_areas();
  return std::accumulate(areas.begin(), areas.end(), 0.0);
}

Vector Mesh::mean(const Points& values) const {
  const std::vector<double> areas = vertex_areas();
  return std::inner_product(values.begin(), values.end(), areas.begin(), Vector{}) * (1 / area());
}

Mesh sheet(double width, double length, double cell) {
  const long bands = std::lround(length / cell);
  const long halves = 2 * std::lround(width / cell * std::numbers::sqrt3 / 2);
  const auto place = [](long i, long count) {
    return static_cast<double>(i) / static_cast<double>(count) - 0.5;
  };
  Mesh mesh;
  uint32_t row_before = 0;
  for (long row = 0; row <= bands; ++row) {
    const auto start = static_cast<uint32_t>(mesh.points.size());
    for (long half = 0; half <= halves; ++half) {
      if (half != 0 && half != halves && half % 2 != row % 2) continue;
      mesh.points.push_back({width * place(half, halves), length * place(row, bands), 0});
    }
    if (row > 0) join_rows(mesh, row_before, start);
    row_before = start;
  }
  for (const uint32_t vertex : mesh.triangles) {
    mesh.pattern.push_back(static_cast<float>(mesh.points[vertex].x));
    mesh.pattern.push_back(static_cast<float>(mesh.points[vertex].y));
  }
  return mesh;
}

Mesh hanging_sheet(double width, double length, double cell) {
  return sheet(width, length, cell).mapped([&](Vector p) { return Vector{p.x, 0, p.y - length / 2}; });
}

Indices top_edge(const Mesh& hanging) {
  return hanging.where([](Vector p) { return p.z > -1e-9; });
}

Mesh lathe(const Points& profile, uint32_t sides) {
  Mesh mesh;
  Indices below;
  for (const Vector& point : profile) {
    const bool on_axis = point.x < 1e-12;
    Indices ring;
    for (uint32_t k = 0; k < sides; ++k) {
      if (k == 0 || !on_axis) mesh.points.push_back(turn(point, kZ, 2 * kPi * k / sides));
      ring.push_back(mesh.points.size() - 1);
    }
    for (uint32_t k = 0; k < below.size(); ++k) {
      const uint32_t next = (k + 1) % sides;
      if (below[k] != below[next])
        mesh.triangles.insert(mesh.triangles.end(), {below[k], below[next], ring[k]});
      if (!on_axis) mesh.triangles.insert(mesh.triangles.end(), {below[next], ring[next], ring[k]});
    }
    below = ring;
  }
  return mesh;
}

Mesh globe(double radius, uint32_t rings, uint32_t sides, double angle) {
  Points profile;
  for (uint32_t k = 0; k <= rings; ++k) profile.push_back(turn(kZ * -radius, kY, -angle * k / rings));
  return lathe(profile, sides);
}

Mesh brick(Vector size) {
  Mesh mesh{{},
            {0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4,
             2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5},
            {}};
  for (int i = 0; i < 8; ++i) {
    mesh.points.push_back(
        {size.x * ((i & 1) - 0.5), size.y * ((i >> 1 & 1) - 0.5), size.z * ((i >> 2) - 0.5)});
  }
  return mesh;
}

Mesh tshirt() {
  const auto shirt = initialised(muslin_tshirt_def_init);
  muslin_mesh* generated = nullptr;
  check(muslin_mesh_create_tshirt(&shirt, &generated));
  const std::unique_ptr<muslin_mesh, void (*)(muslin_mesh*)> owner(generated, muslin_mesh_destroy);
  auto def = initialised(muslin_cloth_def_init);
  check(muslin_mesh_fill_cloth_def(generated, &def));
  const size_t corners = size_t{3} * def.triangle_count;
  Mesh mesh{{}, {def.triangles, def.triangles + corners}, {def.pattern, def.pattern + 2 * corners}};
  for (size_t i = 0; i < def.vertex_count; ++i) {
    mesh.points.push_back({def.positions[3 * i], def.positions[3 * i + 1], def.positions[3 * i + 2]});
  }
  return mesh;
}

Vector mean_over(const Indices& vertices, const Points& values) {
  Vector sum;
  for (const uint32_t vertex : vertices) sum = sum + values[vertex];
  return sum * (1 / static_cast<double>(vertices.size()));
}

double greatest_distance(const Points& first, const Points& second) {
  double greatest = 0;
  for (size_t i = 0; i < first.size(); ++i) {
    const double apart = distance(first[i], second.at(i));
    if (std::isnan(apart)) return apart;
    greatest = std::max(greatest, apart);
  }
  return greatest;
}

double greatest_norm(const Points& values) { return greatest_distance(values, Points(values.size())); }

}  // namespace muslin::test
