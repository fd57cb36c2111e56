#include "tools/surfaces/triangle_tree.h"

namespace muslin::tools {
namespace {

double gap_squared(const Bounds& a, const Bounds& b) {
  const Vector3 below = b.min() - a.max(), above = a.min() - b.max();
  const Vector3 gap{std::max(std::max(below.x(), above.x()), 0.0),
                    std::max(std::max(below.y(), above.y()), 0.0),
                    std::max(std::max(below.z(), above.z()), 0.0)};
  return gap.dot(gap);
}

}  // namespace

Foot foot_on(const std::array<Vector3, 3>& corners, const Vector3& point) {
  const Vector3 normal = area_normal(corners);
  const double scale = 1 / normal.dot(normal);
  std::array<double, 3> inner{};
  Foot foot;
  double least = kInfinity;
  for (size_t k = 0; k < 3; ++k) {
    const size_t from = (k + 1) % 3, to = (k + 2) % 3;
    const Vector3 side = corners[to] - corners[from], arm = point - corners[from];
    inner[k] = side.cross(arm).dot(normal) * scale;
    if (inner[k] >= 0) continue;  // a triangle with no area goes on
    const double along = arm.dot(side);
    const double share = along > 0 ? std::min(along / side.dot(side), 1.0) : 0;
    const Vector3 offset = arm - side * share;
    if (offset.dot(offset) >= least) continue;
    least = offset.dot(offset);
    std::array<double, 3> weights{};
    weights[from] = 1 - share;
    weights[to] = share;
    foot = {load_vector(weights.data()), offset};
  }
  if (least < kInfinity) return foot;
  return {load_vector(inner.data()), normal * ((point - corners[0]).dot(normal) * scale)};
}

TriangleTree::TriangleTree(const Mesh& mesh) : mesh_(&mesh) {
  std::vector<Node> leaves(mesh.triangles.size());
  for (uint32_t t = 0; t < leaves.size(); ++t) {
    leaves[t].triangle = t;
    for (const Vector3& corner : mesh.corners(mesh.triangles[t])) leaves[t].box.extend(corner);
  }
  nodes_.reserve(2 * leaves.size());
  if (!leaves.empty()) add_nodes(leaves);
}

void TriangleTree::add_nodes(std::span<Node> leaves) {
  const size_t index = nodes_.size();
  nodes_.push_back(leaves[0]);
  if (leaves.size() > 1) {
    Bounds& box = nodes_.back().box;
    for (const Node& leaf : leaves) {
      box.extend(leaf.box.min());
      box.extend(leaf.box.max());
    }
    const Vector3 size = box.sizes();
    int axis = size.x() > size.y() ? 0 : 1;
    if (size.z() > size[axis]) axis = 2;
    const auto middle = leaves.begin() + std::ssize(leaves) / 2;
    std::nth_element(leaves.begin(), middle, leaves.end(), [&](const Node& a, const Node& b) {
      return a.box.min()[axis] + a.box.max()[axis] < b.box.min()[axis] + b.box.max()[axis];
    });
    add_nodes({leaves.begin(), middle});
    add_nodes({middle, leaves.end()});
  }
  nodes_[index].end = static_cast<uint32_t>(nodes_.size());
}

void TriangleTree::find_near(const Bounds& box, double reach, std::vector<uint32_t>& found) const {
  for (uint32_t index = 0; index < nodes_.size();) {
    const Node& node = nodes_[index];
    const bool is_near = gap_squared(node.box, box) <= reach * reach;
    if (is_near && node.end == index + 1) found.push_back(node.triangle);
    index = is_near ? index + 1 : node.end;
  }
}

Foot TriangleTree::nearest(const Vector3& point, uint32_t guess, double near_enough) const {
  Foot best = foot_on(mesh_->corners(mesh_->triangles.at(guess)), point);
  best.triangle = guess;
  search(0, point, near_enough * near_enough, best);
  return best;
}

void TriangleTree::search(uint32_t node, const Vector3& point, double enough_squared, Foot& best) const {
  if (best.offset.dot(best.offset) <= enough_squared) return;
  if (nodes_[node].end == node + 1) {
    const Foot foot = foot_on(mesh_->corners(mesh_->triangles[nodes_[node].triangle]), point);
    if (foot.offset.dot(foot.offset) < best.offset.dot(best.offset))
      best = {foot.weights, foot.offset, nodes_[node].triangle};
    return;
  }
  const auto child = [&](uint32_t index) {
    return std::pair(gap_squared(nodes_[index].box, {point, point}), index);
  };
  std::array children{child(node + 1), child(nodes_[node + 1].end)};
  if (children[1] < children[0]) std::swap(children[0], children[1]);
  for (const auto& [gap, index] : children) {
    if (gap < best.offset.dot(best.offset)) search(index, point, enough_squared, best);
  }
}

}  // namespace muslin::tools
