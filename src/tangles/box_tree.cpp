#include "src/tangles/box_tree.h"

#include <algorithm>

namespace muslin::tangles {

BoxTree::BoxTree(const std::vector<Box>& boxes) : leaf_of_(boxes.size()) {
  if (boxes.empty()) return;
  std::vector<Item> items(boxes.size());
  for (int i = 0; i < std::ssize(boxes); ++i) items[i] = {boxes[i].center(), i};
  nodes_.reserve(2 * boxes.size());
  build(boxes, items.data(), items.data() + items.size());
}

int BoxTree::build(const std::vector<Box>& boxes, Item* first, Item* last) {
  const int index = static_cast<int>(nodes_.size());
  if (last - first == 1) {
    nodes_.push_back({.box = boxes[first->index], .item = first->index});
    leaf_of_[first->index] = index;
    return index;
  }
  Box centres;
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

void BoxTree::update(int i, const Box& box) {
  nodes_[leaf_of_[i]].box = box;
  for (int index = nodes_[leaf_of_[i]].parent; index >= 0; index = nodes_[index].parent) {
    Node& node = nodes_[index];
    const Box fitted = nodes_[index + 1].box.merged(nodes_[node.second].box);
    if (fitted.min() == node.box.min() && fitted.max() == node.box.max()) break;
    node.box = fitted;
  }
}

}  // namespace muslin::tangles
