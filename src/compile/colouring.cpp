#include "src/compile/colouring.h"

#include <algorithm>
#include <queue>
#include <tuple>

namespace muslin {

std::vector<int> colour_graph(const std::vector<std::vector<int>>& neighbours) {
  constexpr int kNone = -1;
  const int count = static_cast<int>(neighbours.size());
  std::vector<int> colours(count, kNone);
  std::vector<std::vector<int>> taken(count);  // the distinct colours next to each vertex, sorted

  // Most constrained first. A vertex is queued again whenever its constraints grow.
  std::priority_queue<std::tuple<size_t, size_t, int>> queue;
  const auto enqueue = [&](int vertex) {
    queue.emplace(taken[vertex].size(), neighbours[vertex].size(), vertex);
  };
  for (int vertex = 0; vertex < count; ++vertex) enqueue(vertex);

  while (!queue.empty()) {
    const int vertex = std::get<2>(queue.top());
    queue.pop();
    if (colours[vertex] != kNone) continue;
    int colour = 0;
    while (colour < std::ssize(taken[vertex]) && taken[vertex][colour] == colour) ++colour;
    colours[vertex] = colour;
    for (const int other : neighbours[vertex]) {
      const auto place = std::lower_bound(taken[other].begin(), taken[other].end(), colour);
      if (colours[other] != kNone || (place != taken[other].end() && *place == colour)) continue;
      taken[other].insert(place, colour);
      enqueue(other);
    }
  }
  return colours;
}

}  // namespace muslin
