// The CPU backend: host memory, a pool of threads, and the step program for the processor at hand.
#include <sched.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <new>
#include <numeric>
#include <system_error>
#include <vector>

#include "kernels/backend.h"
#include "kernels/cpu/thread_pool.h"
#include "kernels/step/exchange.h"

namespace muslin {
namespace {

/// They spare a large world up to a tenth of its time. If the system refuses, nothing else changes.
void ask_for_huge_pages(void* memory, size_t bytes) {
  constexpr size_t kHugePage = size_t{2} << 20U;
  if (std::align(kHugePage, kHugePage, memory, bytes) != nullptr)
    madvise(memory, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
}

/// Whole pages are handed back instead, and return zeroed once they are touched. Most of the room for
/// near pairs never is.
void* clear(void* memory, size_t bytes) {
  constexpr size_t kRun = size_t{64} << 10U;  // a multiple of any size of page
  void* pages = memory;
  size_t size = bytes;
  size = std::align(kRun, kRun, pages, size) == nullptr ? 0 : size / kRun * kRun;
  if (size == 0 || madvise(pages, size, MADV_DONTNEED) != 0) return std::memset(memory, 0, bytes);
  char* const end = static_cast<char*>(memory) + bytes;
  std::fill(static_cast<char*>(memory), static_cast<char*>(pages), 0);
  std::fill(static_cast<char*>(pages) + size, end, 0);
  return memory;
}

/// With fewer, a thread spends more time handing over than working.
constexpr int kMinVerticesPerThread = 600;

struct InstructionSet {
  Simd simd;
  const char* name;
  bool supported;
  void (*run_step)(ThreadPool&, const Job&, char* workspace);
};

InstructionSet choose_instruction_set(Simd simd) {
  const InstructionSet widest_first[] = {
#ifdef MUSLIN_HAS_AVX512
    {Simd::kAvx512, "AVX-512",
     __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
         __builtin_cpu_supports("avx512vl"),
     avx512::run_step},
#endif
#ifdef MUSLIN_HAS_AVX2
    {Simd::kAvx2, "AVX2", __builtin_cpu_supports("avx2") != 0, avx2::run_step},
#endif
#if defined(MUSLIN_HAS_BASELINE) && defined(__x86_64__)
    {Simd::kBaseline, "SSE2", true, baseline::run_step},
#elif defined(MUSLIN_HAS_BASELINE)
    {Simd::kBaseline, "NEON", true, baseline::run_step},
#endif
  };
  for (const InstructionSet& set : widest_first) {
    if (set.supported && (simd == Simd::kWidest || simd == set.simd)) return set;
  }
  constexpr const char* kNames[] = {"instruction set in common with the other", "SSE2", "AVX2", "AVX-512"};
  throw BackendUnavailable(std::string("this processor or this build has no ") +
                           kNames[static_cast<int>(simd)]);
}

int usable_cores() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
  return static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));
}

class CpuBackend final : public Backend {
 public:
  CpuBackend(Simd simd, int threads)
      : set_(choose_instruction_set(simd)),
        name_(std::string("CPU (") + set_.name + ")"),
        threads_(threads) {}

  [[nodiscard]] const std::string& device_name() const override { return name_; }
  [[nodiscard]] int device_index() const override { return -1; }
  [[nodiscard]] int thread_count() const override { return pool_ ? pool_->size() : threads_; }

  void* allocate(size_t bytes) override {
    void* memory = operator new(bytes, kAlignment);
    ask_for_huge_pages(memory, bytes);
    return clear(memory, bytes);
  }
  void release(void* memory) noexcept override { operator delete(memory, kAlignment); }
  void* allocate_staging(size_t bytes) override { return allocate(bytes); }
  void release_staging(void* memory) noexcept override { release(memory); }
  void upload(void* to, const void* from, size_t bytes) override { copy(to, from, bytes); }
  void download(void* to, const void* from, size_t bytes) override { copy(to, from, bytes); }
  void copy(void* to, const void* from, size_t bytes) override { std::memcpy(to, from, bytes); }

  [[nodiscard]] int team_count(const Call& call) const override {
    const int across = std::min(call.count, threads_ > 0 ? threads_ : cores_);
    return across >= threads_within(call) || call.count > call.max_vertices / kMinVerticesPerThread ? across
                                                                                                    : 1;
  }

  void step(const Call& call, const StreamOrder& /*order*/) override {
    const int across = std::clamp(call.roster->workspace_count, 1, call.team_count);
    const int threads = threads_ > 0 ? threads_ : std::max(across, threads_within(call));
    if (!pool_ || pool_->size() < threads || (call.count == 1 && pool_->size() != threads)) {
      try {
        pool_ = std::make_unique<ThreadPool>(threads);
      } catch (const std::system_error& error) {
        throw DeviceOutOfMemory("cannot start " + std::to_string(threads) + " threads: " + error.what());
      }
    }
    const FloatMode mode;
    std::atomic<int> next = 0;
    const auto take_worlds = [&](int workspace, ThreadPool& pool) {
      for (int index = next++; index < call.count; index = next++)
        step_world(scalar::Entry(call, index), workspace, pool);
    };
    if (across == 1) return take_worlds(0, *pool_);
    pool_->run_tasks(across, [&](int workspace) { take_worlds(workspace, alone_); });
  }

 private:
  static constexpr std::align_val_t kAlignment{64};

  [[nodiscard]] int threads_within(const Call& call) const {
    return threads_ > 0 ? threads_ : std::clamp(call.max_vertices / kMinVerticesPerThread, 1, cores_);
  }

  void step_world(const scalar::Entry& entry, int workspace, ThreadPool& pool) const {
    bool poses_are_good = true;
    for (int body = 0; body < scalar::bodies_to_log(entry); ++body)
      poses_are_good &= scalar::log_target(entry, body);
    if (scalar::resets_here(entry, poses_are_good)) scalar::reset_world(entry.roster, entry.job, 0, 1);
    scalar::open_step(entry, poses_are_good);
    for (int item = 0; item < scalar::items_to_open(entry); ++item) scalar::open_item(entry, item);
    if (entry.ledger.runs) set_.run_step(pool, entry.job, entry.roster.workspace(workspace));
    const int items = scalar::items_to_close(entry);
    for (int item = 0; item < items; ++item) scalar::close_item(entry, item);
  }

  InstructionSet set_;
  std::string name_;
  int threads_;
  int cores_ = usable_cores();
  std::unique_ptr<ThreadPool> pool_;
  ThreadPool alone_{1};  ///< It has no state, so all threads can use it.
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend(Simd simd, int threads) {
  return std::make_unique<CpuBackend>(simd, threads);
}

}  // namespace muslin
