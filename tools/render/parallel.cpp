#include "tools/render/parallel.h"

#include <atomic>
#include <exception>
#include <thread>
#include <vector>

namespace muslin::tools {

void share_out(int count, unsigned threads, const std::function<void(int)>& work) {
  std::atomic<int> next = 0;
  std::atomic<bool> has_failed = false;
  std::exception_ptr failure;
  const auto take_turns = [&] {
    try {
      for (int index = next++; index < count && !has_failed; index = next++) work(index);
    } catch (...) {
      if (!has_failed.exchange(true)) failure = std::current_exception();
    }
  };
  {
    std::vector<std::jthread> others;
    while (others.size() + 1 < threads && std::ssize(others) + 1 < count) others.emplace_back(take_turns);
    take_turns();
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace muslin::tools
