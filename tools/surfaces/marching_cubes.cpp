#include "tools/surfaces/marching_cubes.h"

#include <bit>
#include <map>
#include <stdexcept>
#include <unordered_map>

namespace muslin::tools {
namespace {

// A cube's corner is a number with a bit for each axis. Its edge is 3 * the lower corner + the axis.

uint32_t edge_between(uint32_t a, uint32_t b) { return 3 * (a & b) + std::countr_zero(a ^ b); }

bool share_a_face(uint32_t a, uint32_t b) {
  const uint32_t fixed_axes = 7U & ~(1U << a % 3) & ~(1U << b % 3);
  return (fixed_axes & ~(a / 3 ^ b / 3)) != 0;
}

/// For each edge that the surface cuts, the next along its outline on the cube's faces.
std::map<uint32_t, uint32_t> trace_outlines(uint32_t inside) {
  std::map<uint32_t, uint32_t> next;
  for (uint32_t face = 0; face < 6; ++face) {
    const uint32_t axis = face / 2, side = (face % 2) << axis;
    uint32_t u = 1U << (axis + 1) % 3, v = 1U << (axis + 2) % 3;
    if (side == 0) std::swap(u, v);
    const std::array corners{side, side | u, side | u | v, side | v};  // anticlockwise, from outside
    const auto is_inside = [&](size_t k) { return (inside >> corners[k % 4] & 1) != 0; };
    const auto edge_from = [&](size_t k) { return edge_between(corners[k % 4], corners[(k + 1) % 4]); };
    // Each run of outside corners is cut off on its own. The cube across the face does the same.
    for (size_t first = 0; first < 4; ++first) {
      if (!is_inside(first) || is_inside(first + 1)) continue;
      size_t last = first + 1;
      while (!is_inside(last + 1)) ++last;
      next[edge_from(last)] = edge_from(first);
    }
  }
  return next;
}

/// Draws no diagonal within a face, where the next cube might draw it too. Returns whether that is possible.
bool fill_outline(std::span<const uint32_t> outline, std::vector<Triangle>& triangles) {
  if (outline.size() < 3) return true;
  const auto fill_behind = [&](std::span<const uint32_t> part) {
    return (part.size() == 2 || !share_a_face(part.front(), part.back())) && fill_outline(part, triangles);
  };
  const size_t before = triangles.size();
  for (size_t apex = 1; apex + 1 < outline.size(); ++apex) {
    triangles.push_back({outline.front(), outline[apex], outline.back()});
    if (fill_behind(outline.first(apex + 1)) && fill_behind(outline.subspan(apex))) return true;
    triangles.resize(before);
  }
  return false;
}

/// For each set of inside corners, triangles between the cube's edges.
std::vector<std::vector<Triangle>> work_out_cases() {
  std::vector<std::vector<Triangle>> cases(256);
  for (uint32_t inside = 0; inside < cases.size(); ++inside) {
    for (std::map<uint32_t, uint32_t> next = trace_outlines(inside); !next.empty();) {
      std::vector<uint32_t> outline;
      for (auto link = next.begin(); link != next.end();) {
        const auto [edge, following] = *link;
        outline.push_back(edge);
        next.erase(link);
        link = next.find(following);
      }
      if (!fill_outline(outline, cases[inside])) throw std::logic_error("a cube cannot be triangulated");
    }
  }
  return cases;
}

GridPoint corner_offset(uint32_t corner) {
  return (corner & 1) * kGridSteps[0] + (corner >> 1 & 1) * kGridSteps[1] + (corner >> 2) * kGridSteps[2];
}

}  // namespace

Isosurface march_cubes(std::span<const GridPoint> inside) {
  static const std::vector<std::vector<Triangle>> kCases = work_out_cases();
  std::unordered_map<GridPoint, uint8_t> corners_inside(2 * inside.size());  // by a cube's lowest corner
  std::vector<GridPoint> cubes;
  for (const GridPoint point : inside) {
    for (uint32_t corner = 0; corner < 8; ++corner) {
      const auto [entry, is_new] = corners_inside.try_emplace(point - corner_offset(corner));
      entry->second |= 1U << corner;
      if (is_new) cubes.push_back(entry->first);
    }
  }

  Isosurface surface;
  std::unordered_map<uint64_t, uint32_t> vertices(cubes.size());
  for (const GridPoint cube : cubes) {
    for (Triangle triangle : kCases[corners_inside[cube]]) {
      for (uint32_t& edge : triangle) {
        const GridPoint start = cube + corner_offset(edge / 3);
        const auto [entry, is_new] = vertices.try_emplace(3 * start + edge % 3, surface.edges.size());
        if (is_new) surface.edges.push_back({start, start + kGridSteps[edge % 3]});
        edge = entry->second;
      }
      surface.triangles.push_back(triangle);
    }
  }
  return surface;
}

}  // namespace muslin::tools
