#include "src/measure/shell.h"

#include <algorithm>
#include <limits>
#include <map>
#include <numbers>
#include <span>

namespace muslin::measure {
namespace {

using Face = std::array<int, 3>;
using tangles::Corners;
using tangles::Edge;

/// An edge as one face has it.
struct Side {
  std::uint64_t key;
  int face;
  Edge ends;
  int tip;
};

struct Neighbour {
  int face;
  bool wound_alike;
};

/// How the faces hang together, as they were wound when given.
struct Joints {
  std::vector<std::vector<Neighbour>> neighbours;  ///< Of each face.
  std::vector<Side> borders;
};

Corners corners_at(const Points& points, const Face& face) {
  return {points[face[0]], points[face[1]], points[face[2]]};
}

/// Of the sides on one edge, the two that go on from each other most nearly flat. A third is a pocket.
std::array<Side, 2> flattest_pair(std::span<const Side> sides, const Points& points) {
  std::array<Side, 2> best{sides[0], sides[1]};
  if (sides.size() == 2) return best;
  const Vector3 &a = points[sides[0].ends[0]], &b = points[sides[0].ends[1]];
  const auto normal = [&](const Side& side) -> Vector3 {
    return (b - a).cross(points[side.tip] - a).normalized();
  };
  for (size_t i = 0; i < sides.size(); ++i) {
    for (size_t j = 0; j < i; ++j) {
      if (normal(sides[i]).dot(normal(sides[j])) < normal(best[0]).dot(normal(best[1])))
        best = {sides[i], sides[j]};
    }
  }
  return best;
}

Joints find_joints(const std::vector<Face>& faces, const Points& points) {
  std::vector<Side> sides;
  for (int f = 0; f < std::ssize(faces); ++f) {
    for (int k = 0; k < 3; ++k) {
      const Edge ends{faces[f][k], faces[f][(k + 1) % 3]};
      sides.push_back({tangles::edge_key(ends[0], ends[1]), f, ends, faces[f][(k + 2) % 3]});
    }
  }
  std::stable_sort(sides.begin(), sides.end(), [](const Side& a, const Side& b) { return a.key < b.key; });
  Joints joints{std::vector<std::vector<Neighbour>>(faces.size()), {}};
  for (size_t first = 0, last = 0; first < sides.size(); first = last) {
    while (last < sides.size() && sides[last].key == sides[first].key) ++last;
    if (last - first == 1) {
      joints.borders.push_back(sides[first]);
      continue;
    }
    const auto [a, b] = flattest_pair({&sides[first], last - first}, points);
    joints.neighbours[a.face].push_back({b.face, a.ends != b.ends});
    joints.neighbours[b.face].push_back({a.face, a.ends != b.ends});
  }
  return joints;
}

struct Orientation {
  std::vector<int> piece;     ///< Of each face, named by its first face.
  std::vector<bool> flipped;  ///< Whether it is wound against that one.
};

Orientation orient(const Joints& joints) {
  const auto count = static_cast<int>(joints.neighbours.size());
  Orientation found{std::vector<int>(count, -1), std::vector<bool>(count)};
  for (int first = 0; first < count; ++first) {
    if (found.piece[first] >= 0) continue;
    found.piece[first] = first;
    for (std::vector<int> pending{first}; !pending.empty();) {
      const int face = pending.back();
      pending.pop_back();
      for (const Neighbour& next : joints.neighbours[face]) {
        if (found.piece[next.face] >= 0) continue;
        found.piece[next.face] = first;
        found.flipped[next.face] = found.flipped[face] == next.wound_alike;
        pending.push_back(next.face);
      }
    }
  }
  return found;
}

/// Each time a walk along the borders comes back to a vertex of its path, what lies between is a rim. That
/// tells apart rims that touch at a vertex.
std::vector<Rim> trace_rims(const std::vector<Side>& borders, size_t vertex_count) {
  std::vector<std::vector<uint32_t>> unwalked(vertex_count);
  for (const Side& side : borders) {
    unwalked[side.ends[0]].push_back(side.ends[1]);
    unwalked[side.ends[1]].push_back(side.ends[0]);
  }
  std::vector<Rim> rims;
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
        rims.push_back({{first, path.end()}});
        for (const uint32_t vertex : rims.back().vertices) on_path[vertex] = false;
        path.erase(first, path.end());
      }
      path.push_back(next);
    }
  }
  return rims;
}

template <class Visit>
void for_each_segment(const Rim& rim, const Points& points, const Visit& visit) {
  for (size_t i = 0; i < rim.vertices.size(); ++i)
    visit(points[rim.vertices[i]], points[rim.vertices[(i + 1) % rim.vertices.size()]]);
}

/// Van Oosterom and Strackee, "The solid angle of a plane triangle", 1983.
double solid_angle(const Corners& corners, const Vector3& from) {
  const Vector3 a = corners[0] - from, b = corners[1] - from, c = corners[2] - from;
  const double la = a.norm(), lb = b.norm(), lc = c.norm();
  return 2 * std::atan2(a.dot(b.cross(c)), la * lb * lc + a.dot(b) * lc + b.dot(c) * la + c.dot(a) * lb);
}

}  // namespace

double Rim::perimeter(const Points& points) const {
  double length = 0;
  for_each_segment(*this, points, [&](const Vector3& a, const Vector3& b) { length += (b - a).norm(); });
  return length;
}

Vector3 Rim::center(const Points& points) const {
  Vector3 moment = Vector3::Zero();
  for_each_segment(*this, points,
                   [&](const Vector3& a, const Vector3& b) { moment += (a + b) * ((b - a).norm() / 2); });
  const double length = perimeter(points);
  return length > 0 ? Vector3(moment / length) : points[vertices[0]];
}

double Rim::gap(const Points& points, const Vector3& normal, const Vector3& forward) const {
  const Vector3 middle = center(points);
  double low = std::numeric_limits<double>::infinity(), high = -low;
  for_each_segment(*this, points, [&](const Vector3& a, const Vector3& b) {
    const double at_a = normal.dot(a - middle), at_b = normal.dot(b - middle);
    if ((at_a < 0) == (at_b < 0)) return;
    const double cut = forward.dot(a + (b - a) * (at_a / (at_a - at_b)));
    low = std::min(low, cut);
    high = std::max(high, cut);
  });
  return std::max(high - low, 0.0);
}

TangleScene Rim::cap(const Points& points) const {
  const auto count = static_cast<int>(vertices.size());
  TangleScene fan;
  for (int i = 0; i <= count; ++i) {
    fan.points.push_back(i < count ? points[vertices[i]] : center(points));
    fan.seam_key.push_back(i);
    if (i < count) fan.cloth.push_back({{i, (i + 1) % count, count}, 0});
  }
  fan.thickness.resize(fan.points.size());
  fan.movable.resize(fan.points.size());
  return fan;
}

Shell::Shell(const TangleScene& cloth) {
  const Points& points = cloth.points;
  for (const tangles::Triangle& triangle : cloth.cloth) {
    Face face = triangle.points;
    for (int& vertex : face) vertex = cloth.seam_key[vertex];
    if (face[0] != face[1] && face[1] != face[2] && face[2] != face[0]) faces_.push_back(face);
  }
  const Joints joints = find_joints(faces_, points);
  const Orientation orientation = orient(joints);
  rims_ = trace_rims(joints.borders, points.size());
  std::stable_sort(rims_.begin(), rims_.end(),
                   [&](const Rim& a, const Rim& b) { return a.perimeter(points) > b.perimeter(points); });

  // Wind each piece like its first face, with its caps, and then turn over those whose volume is negative.
  std::vector<double> volume(faces_.size());
  const auto add_volume = [&](int piece, const Corners& corners) {
    volume[piece] += area_normal(corners).dot(corners[0] - points[faces_[piece][0]]);
  };
  for (size_t f = 0; f < faces_.size(); ++f) {
    if (orientation.flipped[f]) std::swap(faces_[f][1], faces_[f][2]);
    add_volume(orientation.piece[f], corners_at(points, faces_[f]));
  }
  std::map<std::uint64_t, const Side*> border_at;
  for (const Side& side : joints.borders) border_at[side.key] = &side;
  std::vector<int> piece_of_rim;
  for (Rim& rim : rims_) {
    const Edge first{static_cast<int>(rim.vertices[0]), static_cast<int>(rim.vertices[1])};
    const Side& side = *border_at.at(tangles::edge_key(first[0], first[1]));
    if ((side.ends == first) != orientation.flipped[side.face])
      std::reverse(rim.vertices.begin(), rim.vertices.end());
    const int piece = piece_of_rim.emplace_back(orientation.piece[side.face]);
    const TangleScene cap = rim.cap(points);
    for (const tangles::Triangle& triangle : cap.cloth) add_volume(piece, tangles::corners_of(cap, triangle));
  }
  for (size_t f = 0; f < faces_.size(); ++f) {
    if (volume[orientation.piece[f]] < 0) std::swap(faces_[f][1], faces_[f][2]);
  }
  for (size_t r = 0; r < rims_.size(); ++r) {
    if (volume[piece_of_rim[r]] < 0) std::reverse(rims_[r].vertices.begin(), rims_[r].vertices.end());
  }
}

std::vector<int> Shell::winding(const Points& points, const Points& places) const {
  std::vector<Corners> surface;
  surface.reserve(faces_.size());
  for (const Face& face : faces_) surface.push_back(corners_at(points, face));
  for (const Rim& rim : rims_) {
    const TangleScene cap = rim.cap(points);
    for (const tangles::Triangle& triangle : cap.cloth) surface.push_back(tangles::corners_of(cap, triangle));
  }
  tangles::Box box;
  for (const Corners& corners : surface) box.extend(tangles::box_of(corners));
  std::vector<int> numbers;
  for (const Vector3& place : places) {
    double angle = 0;
    if (box.contains(place)) {
      for (const Corners& corners : surface) angle += solid_angle(corners, place);
    }
    numbers.push_back(static_cast<int>(std::lround(angle / (4 * std::numbers::pi))));
  }
  return numbers;
}

}  // namespace muslin::measure
