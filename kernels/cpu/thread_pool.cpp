#include "kernels/cpu/thread_pool.h"

#include <algorithm>
#include <chrono>

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

namespace muslin {
namespace {

constexpr int kRunsPerThread = 4;
constexpr int kMinBlocksToShare = 8;
constexpr int kSpinsBeforeYield = 1000;
constexpr int kSpinsBeforeSleep = 2000;

void relax(int spins) {
  if (spins >= kSpinsBeforeYield) {
    std::this_thread::yield();
    return;
  }
#if defined(__SSE2__)
  _mm_pause();
#endif
}

bool has_runs(uint64_t share) { return static_cast<uint32_t>(share) < share >> 32U; }

}  // namespace

#if defined(__SSE2__)
FloatMode::FloatMode() : saved_(_mm_getcsr()) { _mm_setcsr(0x9FC0); }
FloatMode::~FloatMode() { _mm_setcsr(static_cast<unsigned>(saved_)); }
#else
FloatMode::FloatMode() {
  asm volatile("mrs %0, fpcr" : "=r"(saved_));
  asm volatile("msr fpcr, %0" : : "r"(uint64_t{1} << 24U));
}
FloatMode::~FloatMode() { asm volatile("msr fpcr, %0" : : "r"(saved_)); }
#endif

ThreadPool::ThreadPool(int threads) : shares_(threads) {
  try {
    for (int thread = 1; thread < threads; ++thread) workers_.emplace_back([this, thread] { work(thread); });
  } catch (...) {
    stop();
    throw;
  }
}

ThreadPool::~ThreadPool() { stop(); }

void ThreadPool::stop() {
  stopping_ = true;
  ++alarm_;
  alarm_.notify_all();
  for (std::thread& worker : workers_) worker.join();
}

void ThreadPool::run(int count, RangeTask task, const void* context) {
  const int blocks = (count + kBlock - 1) / kBlock;
  if (size() == 1 || blocks < kMinBlocksToShare) {
    task(context, 0, count);
    return;
  }
  offer(count, std::min(blocks, size() * std::clamp(blocks / (size() * 16), kRunsPerThread, 16)), task,
        context);
  finish();
}

void ThreadPool::offer(int count, int run_count, RangeTask task, const void* context) {
  task_ = task;
  context_ = context;
  count_ = count;
  run_count_ = run_count;
  finished_.store(0, std::memory_order_relaxed);
  for (int thread = size() - 1; thread >= 0; --thread) {
    const auto edge = [&](int k) { return static_cast<uint64_t>(run_count) * k / size(); };
    shares_[thread].runs.store(edge(thread + 1) << 32U | edge(thread), std::memory_order_release);
  }
}

void ThreadPool::finish() {
  // A worker that falls asleep just now may miss this loop, which the others then finish.
  if (sleepers_.load(std::memory_order_relaxed) > 0 && sleepers_.exchange(0) > 0) {
    ++alarm_;
    alarm_.notify_all();
  }
  const int left = run_count_ - take_runs(0);
  for (int spins = 0; finished_.load(std::memory_order_acquire) != left;
       spins = std::min(spins + 1, kSpinsBeforeYield)) {
    relax(spins);
  }
}

int ThreadPool::take_runs(int thread) {
  int taken = 0;
  for (int k = 0; k < size(); ++k) {
    std::atomic<uint64_t>& runs = shares_[(thread + k) % size()].runs;
    uint64_t seen = runs.load(std::memory_order_relaxed);
    while (has_runs(seen)) {
      // Owners take from the front and others from the back, so that shares move little.
      const uint64_t rest = k == 0 ? seen + 1 : seen - (uint64_t{1} << 32U);
      if (!runs.compare_exchange_weak(seen, rest, std::memory_order_acquire)) continue;
      const int64_t run = k == 0 ? static_cast<uint32_t>(seen) : static_cast<uint32_t>(rest >> 32U);
      const int64_t blocks = (count_ + kBlock - 1) / kBlock;
      const auto edge = [&](int64_t n) {
        return std::min(count_, static_cast<int>(blocks * n / run_count_) * kBlock);
      };
      task_(context_, edge(run), edge(run + 1));
      ++taken;
      seen = runs.load(std::memory_order_relaxed);
    }
  }
  return taken;
}

void ThreadPool::work(int thread) {
  const FloatMode mode;
  int spins = 0;
  for (;;) {
    const uint32_t alarm = alarm_.load();
    if (stopping_) return;
    if (has_runs(shares_[thread].runs.load(std::memory_order_relaxed))) {
      finished_.fetch_add(take_runs(thread), std::memory_order_release);
      spins = 0;
    } else if (++spins < kSpinsBeforeSleep) {
      relax(spins);
    } else {
      ++sleepers_;
      if (!has_runs(shares_[thread].runs.load())) alarm_.wait(alarm);
      spins = 0;
    }
  }
}

void share_out(ThreadPool& pool, int count, RangeTask task, const void* context) {
  pool.run(count, task, context);
}

long long steady_nanoseconds() {
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::nanoseconds>(now).count();
}

}  // namespace muslin
