#include "tools/render/parallel.h"

#include <atomic>
#include <future>
#include <vector>

namespace muslin::tools {

void parallel_for(int count, unsigned threads, const std::function<void(int)>& work) {
  std::atomic<int> next = 0;
  const auto take_turns = [&] {
    for (int index = next++; index < count; index = next++) work(index);
  };
  std::vector<std::future<void>> others;  // which wait for their threads, even if this one throws
  while (others.size() + 1 < threads && std::ssize(others) + 1 < count)
    others.push_back(std::async(std::launch::async, take_turns));
  take_turns();
  for (std::future<void>& other : others) other.get();
}

}  // namespace muslin::tools
