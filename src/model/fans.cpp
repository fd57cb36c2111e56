#include "src/model/fans.h"

#include <algorithm>
#include <numeric>

namespace muslin {
namespace {

constexpr float kNeverBreaks = 1e30F;

/// A triangle as seen from one corner: the other two, and their shape functions' gradients.
struct Wedge {
  int from, to;
  Eigen::Vector2f from_gradient, to_gradient;
  float area;
  int fabric;
  float breaks = kNeverBreaks;

  void flip() {
    std::swap(from, to);
    std::swap(from_gradient, to_gradient);
  }
};

/// Puts first a wedge that starts at an open end, if there is one, so that a walk covers its whole fan.
void start_at_open_end(std::vector<Wedge>::iterator first, std::vector<Wedge>::iterator last) {
  constexpr int kMostTries = 32;  // keeps a vertex of huge valence from costing its cube
  const auto is_open = [&](int node) {
    return std::count_if(first, last, [&](const Wedge& w) { return w.from == node || w.to == node; }) == 1;
  };
  for (auto wedge = first; wedge != last && wedge - first < kMostTries; ++wedge) {
    if (is_open(wedge->to)) wedge->flip();
    if (is_open(wedge->from)) return std::iter_swap(first, wedge);
  }
}

/// One row for each wedge, and one without area wherever the walk has to start afresh.
std::vector<Wedge> walk_around(std::vector<Wedge> wedges) {
  std::vector<Wedge> walk;
  for (auto next = wedges.begin(); next != wedges.end(); ++next) {
    const int at = walk.empty() ? -1 : walk.back().to;
    const auto joined =
        std::find_if(next, wedges.end(), [&](const Wedge& w) { return w.from == at || w.to == at; });
    if (joined == wedges.end()) {
      start_at_open_end(next, wedges.end());
      walk.push_back({next->from, next->from, Eigen::Vector2f::Zero(), Eigen::Vector2f::Zero(), 0, 0});
    } else {
      std::iter_swap(next, joined);
      if (next->to == at) next->flip();
    }
    walk.push_back(*next);
  }
  return walk;
}

}  // namespace

Fans::Fans(const std::vector<Cloth>& cloths, const Numbering& numbering, Method method) {
  std::vector<std::vector<Wedge>> wedges(numbering.vertex_count());
  int first_fabric = 0;
  bool tears = false;
  for (size_t cloth = 0; cloth < cloths.size(); ++cloth) {
    for (const RestTriangle& triangle : cloths[cloth].rest->triangles) {
      const auto node = [&](int corner) { return numbering.node_of[cloth][triangle.vertices[corner % 3]]; };
      const double breaking = cloths[cloth].breaking_strain(triangle, method);
      tears |= breaking > 0;
      for (int k = 0; k < 3; ++k) {
        wedges[node(k)].push_back(
            {node(k + 1), node(k + 2), triangle.gradient((k + 1) % 3).cast<float>(),
             triangle.gradient((k + 2) % 3).cast<float>(),
             static_cast<float>(triangle.area * triangle.firmness), first_fabric + triangle.panel,
             breaking > 0 ? static_cast<float>((1 + breaking) * (1 + breaking)) : kNeverBreaks});
      }
    }
    first_fabric += static_cast<int>(cloths[cloth].fabrics.size());
  }
  for (std::vector<Wedge>& around : wedges) around = walk_around(std::move(around));

  const auto idle = [](int first) {
    FanRow row{};
    std::iota(row.neighbour, row.neighbour + kBlock, first);
    return row;
  };
  triangles = {wedges, idle, [](FanRow& row, int lane, const Wedge& wedge) {
                 row.neighbour[lane] = wedge.to;
                 row.area[lane] = wedge.area;
                 row.u_previous[lane] = wedge.from_gradient.x();
                 row.u_current[lane] = wedge.to_gradient.x();
                 row.v_previous[lane] = wedge.from_gradient.y();
                 row.v_current[lane] = wedge.to_gradient.y();
               }};
  const auto set_fabric = [](IndexRow& row, int lane, const Wedge& wedge) { row.index[lane] = wedge.fabric; };
  fabrics = Rows<IndexRow>(
                wedges, [](int) { return IndexRow{}; }, set_fabric)
                .rows;
  if (!tears) return;
  const auto no_triangle = [](int) { return ValueRow{}; };  // whose threads have no length
  const auto set_breaks = [](ValueRow& row, int lane, const Wedge& wedge) { row.value[lane] = wedge.breaks; };
  breaks = Rows<ValueRow>(wedges, no_triangle, set_breaks).rows;
}

}  // namespace muslin
