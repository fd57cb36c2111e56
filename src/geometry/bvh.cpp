#include "src/geometry/bvh.h"

#include <algorithm>

namespace muslin {

Bvh::Bvh(const Mesh& mesh) : leaf_of_(mesh.triangles.size()) {
  if (mesh.triangles.empty()) return;
  std::vector<Bounds> boxes;
  boxes.reserve(mesh.triangles.size());
  for (const Triangle& triangle : mesh.triangles) boxes.push_back(bounds_of(mesh.corners(triangle)));
  std::vector<Item> items(boxes.size());
  for (int i = 0; i < std::ssize(boxes); ++i) items[i] = {boxes[i].center(), i};
  nodes_.reserve(2 * boxes.size());
  build(boxes, items.data(), items.data() + items.size());
}

int Bvh::build(const std::vector<Bounds>& boxes, Item* first, Item* last) {
  const int index = static_cast<int>(nodes_.size());
  if (last - first == 1) {
    nodes_.push_back({.box = boxes[first->index], .item = first->index});
    leaf_of_[first->index] = index;
    return index;
  }
  Bounds centres;
  for (const Item* item = first; item != last; ++item) centres.extend(item->centre);
  int axis = 0;
  centres.sizes().maxCoeff(&axis);
  Item* middle = first + (last - first) / 2;
  std::nth_element(first, middle, last, [axis](const Item& a, const Item& b) {
    return a.centre[axis] != b.centre[axis] ? a.centre[axis] < b.centre[axis] : a.index < b.index;
  });
  nodes_.emplace_back();
  build(boxes, first, middle);
  const int second = build(boxes, middle, last);
  nodes_[index] = {.box = nodes_[index + 1].box.merged(nodes_[second].box), .second = second};
  nodes_[index + 1].parent = nodes_[second].parent = index;
  return index;
}

void Bvh::update(int i, const Bounds& box) {
  nodes_[leaf_of_[i]].box = box;
  for (int index = nodes_[leaf_of_[i]].parent; index >= 0; index = nodes_[index].parent) {
    Node& node = nodes_[index];
    const Bounds fitted = nodes_[index + 1].box.merged(nodes_[node.second].box);
    if (fitted.min() == node.box.min() && fitted.max() == node.box.max()) break;
    node.box = fitted;
  }
}

MeshPoint closest_point(const Vector3& p, const Mesh& mesh, const Bvh& bvh, uint32_t guess,
                        double near_enough) {
  MeshPoint best{{Vector3::Zero(), Vector3::Zero()}, guess};
  double reach_squared = kInfinity;
  const auto offer = [&](uint32_t triangle) {
    const ClosestPoint point = closest_point(p, mesh.corners(mesh.triangles[triangle]));
    if (!(point.offset.squaredNorm() < reach_squared)) return;
    best = {point, triangle};
    reach_squared = point.offset.norm() <= near_enough ? 0 : point.offset.squaredNorm();
  };
  offer(guess);
  bvh.for_each_near(Bounds(p), reach_squared, offer);
  return best;
}

}  // namespace muslin
