// Threads for loops that last a few microseconds each.
//
// Each thread has its own share of a loop, the same from one loop to the next, so its part of the cloth
// stays in its cache; it takes runs from other shares once its own is done. The caller waits for finished
// runs, not for threads, so a thread that has lost its core between runs holds nobody up.
#pragma once

#include <atomic>
#include <cstdint>
#include <thread>
#include <vector>

#include "kernels/cpu/step_entry.h"

namespace muslin {

class ThreadPool {
 public:
  /// `threads` includes the caller.
  explicit ThreadPool(int threads);
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  [[nodiscard]] int size() const { return static_cast<int>(shares_.size()); }
  void run(int count, RangeTask task, const void* context);

  /// Calls task(i) for each i below `count`, which is at most size(). It suits tasks that last long.
  template <class Task>
  void run_tasks(int count, const Task& task) {
    const auto each = [](const void* context, int begin, int) {
      (*static_cast<const Task*>(context))(begin / kBlock);
    };
    offer(count * kBlock, count, each, &task);
    sleepers_.fetch_add(0);  // orders the offer before the look at sleepers, so that none sleeps through it
    finish();
  }

 private:
  struct alignas(64) Share {
    std::atomic<uint64_t> runs{0};  ///< The end in the high half, the next run to take in the low.
  };

  void offer(int count, int run_count, RangeTask task, const void* context);
  void finish();
  int take_runs(int thread);
  void work(int thread);
  void stop();

  // The loop in hand. A thread reads it only while it holds a run, and so only while it stands.
  alignas(64) RangeTask task_ = nullptr;
  const void* context_ = nullptr;
  int count_ = 0;
  int run_count_ = 0;
  std::vector<Share> shares_;

  alignas(64) std::atomic<int> finished_{0};
  alignas(64) std::atomic<int> sleepers_{0};
  std::atomic<uint32_t> alarm_{0};
  std::atomic<bool> stopping_{false};
  std::vector<std::thread> workers_;
};

/// Sets the floating-point mode that kernels expect, whatever the embedding program uses: round to
/// nearest, no traps, and denormals flushed to zero as on the GPU.
class FloatMode {
 public:
  FloatMode();
  FloatMode(const FloatMode&) = delete;
  FloatMode& operator=(const FloatMode&) = delete;
  ~FloatMode();

 private:
  uint64_t saved_ = 0;
};

}  // namespace muslin
