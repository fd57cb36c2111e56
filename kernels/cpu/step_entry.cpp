// The step program on the CPU. Compiled once for each instruction set, with MUSLIN_TARGET naming it.
#include "kernels/cpu/step_entry.h"

#include "kernels/cpu/pack.h"
#include "kernels/cpu/pack_query.h"
#include "kernels/solvers/solvers.h"
#include "kernels/step/program.h"

namespace muslin::MUSLIN_TARGET {
namespace {

/// See kernels/step/program.h. Every loop is finished when it returns, so barriers have nothing left to do.
class CpuExecutor {
 public:
  using Real = Pack;
  static constexpr bool kPauses = false;

  CpuExecutor(ThreadPool& pool, Control& control) : pool_(pool), control_(control) {}

  template <class Body>
  void each(int count, const Body& body) {
    share_out(pool_, count, &run_range<1, Body>, &body);
  }
  template <class Body>
  void each_pack(int count, const Body& body) {
    share_out(pool_, count, &run_range<kWidth<Pack>, Body>, &body);
  }
  /// Gives each thread the same part of every colour, which is the part that it has in the sweeps.
  template <class Body>
  void each_node_pack(const Model& model, int first, int end, const Body& body) {
    if (first != 0 || model.colour_count < 2) {
      each_pack(end - first, [&](int k) { body(first + k); });
      return;
    }
    const NodeLoop<Body> loop = {model, end, body};
    share_out(pool_, end, &run_nodes<Body>, &loop);
  }
  template <class Term, class Put>
  void each_block_sum(int count, const Term& term, const Put& put) {
    constexpr int kCount = decltype(term(0))::kSize;
    const auto sum_block = [&](int first) {
      float terms[kCount][kBlock];
      for (int lane = 0; lane < kBlock; lane += kWidth<Pack>) {
        const Terms<Pack, kCount> pack = term(first + lane);
        for (int k = 0; k < kCount; ++k) store(terms[k] + lane, pack.of[k]);
      }
      Terms<float, kCount> sums;
      for (int k = 0; k < kCount; ++k) sums.of[k] = fold<kBlock>(terms[k]);
      put(first / kBlock, sums);
    };
    share_out(pool_, count, &run_range<kBlock, decltype(sum_block)>, &sum_block);
  }
  template <class Term>
  void add_packs(float* partials, int count, const Term& term) {
    constexpr int kCount = decltype(term(0))::kSize;
    const auto put = [partials](int block, const Terms<float, kCount>& sums) {
      for (int k = 0; k < kCount; ++k)
        partials[(block / kGroupBlocks * kCount + k) * kGroupBlocks + block % kGroupBlocks] = sums.of[k];
    };
    each_block_sum(count, term, put);
    for (int block = count / kBlock; block % kGroupBlocks != 0; ++block) put(block, {});
  }
  template <int kCount>
  static Terms<float, kCount> total(const float* partials, int groups) {
    static_assert(kGroupBlocks == 8);
    Terms<float, kCount> totals;
    for (int k = 0; k < kCount; ++k) {
      float strands[kSumStrands] = {};
      for (int group = 0; group < groups; ++group) {
        const float* of = partials + (ptrdiff_t{group} * kCount + k) * kGroupBlocks;
        strands[group % kSumStrands] +=
            ((of[0] + of[1]) + (of[2] + of[3])) + ((of[4] + of[5]) + (of[6] + of[7]));
      }
      totals.of[k] = fold<kSumStrands>(strands);
    }
    return totals;
  }
  static void barrier() {}
  static bool leads() { return true; }
  template <class Change>
  static void change_task(const Change& change) {
    change();
  }
  static bool is_out_of_time() { return false; }

  static int exclusive_scan(int* values, int count) {
    long long sum = 0;
    for (int i = 0; i <= count; ++i) {
      const int value = i < count ? values[i] : 0;
      values[i] = sum < INT32_MAX ? static_cast<int>(sum) : INT32_MAX;
      sum += value;
    }
    return values[count];
  }

  template <class Pick, class Put>
  int select_packs(int count, int* scratch, const Pick& pick, const Put& put) {
    each_pack(count, [&](int first) { scratch[first / kWidth<Pack>] = pick(first); });
    const int total = exclusive_scan(scratch, count / kWidth<Pack>);
    each_pack(total > 0 ? count : 0, [&](int first) { put(first, scratch[first / kWidth<Pack>]); });
    return total;
  }

  /// The ranges follow each other.
  template <class KeyOf>
  static void sort_by_key(int count, int keys, const KeyOf& key_of, Range* ranges, int* order, int* ranks) {
    for (int i = 0; i < count; ++i) {
      if (key_of(i) < keys) ranks[i] = ranges[key_of(i)].end++;
    }
    for (int key = 0, listed = 0; key < keys; listed = ranges[key++].end)
      ranges[key] = {listed, listed + ranges[key].end};
    for (int i = 0; i < count; ++i) {
      if (key_of(i) < keys) order[ranges[key_of(i)].begin + ranks[i]] = i;
    }
  }

  void run_queries(Task& task, int search) {
    each_pack(task.model.bvhs[task.model.searches[search].queries].count,
              [&](int query) { run_pack_of_queries<Pack>(task, search, query); });
  }

  void lap(Stage stage) {
    const long long now = steady_nanoseconds();
    control_.stage_nanoseconds[stage] += now - last_lap_;
    last_lap_ = now;
  }

 private:
  /// Adds in the order of a warp's shuffles.
  template <int kCount>
  static float fold(const float* values) {
    return by_halves<kCount>(values, [](float a, float b) { return a + b; });
  }

  template <int kStride, class Body>
  __attribute__((flatten)) static void run_range(const void* context, int begin, int end) {
    const Body& body = *static_cast<const Body*>(context);
    for (int i = begin; i < end; i += kStride) body(i);
  }

  template <class Body>
  struct NodeLoop {
    const Model& model;
    int count;
    const Body& body;
  };

  /// Takes `begin` and `end` as fractions of the count, in each colour and in the bodies' nodes after them.
  /// It goes patch by patch, so that what neighbours have in common is still in the cache.
  template <class Body>
  static void run_nodes(const void* context, int begin, int end) {
    constexpr int kPatch = 32 * kBlock;
    const auto& [model, count, body] = *static_cast<const NodeLoop<Body>*>(context);
    for (int from = begin; from < end; from += kPatch) {
      const int to = end - from < kPatch ? end : from + kPatch;
      for (int colour = 0; colour <= model.colour_count; ++colour) {
        const int first = model.colour_start[colour];
        const long long blocks =
            ((colour < model.colour_count ? model.colour_start[colour + 1] : count) - first) / kBlock;
        run_range<kWidth<Pack>, Body>(&body, first + static_cast<int>(blocks * from / count) * kBlock,
                                      first + static_cast<int>(blocks * to / count) * kBlock);
      }
    }
  }

  ThreadPool& pool_;
  Control& control_;
  long long last_lap_ = steady_nanoseconds();
};

}  // namespace

void run_step(ThreadPool& pool, const Job& job, char* workspace) {
  with_solver(job.model.method, [&]<class Solver>() {
    Task task;
    static_cast<Job&>(task) = job;
    Solver solver;
    start_task(workspace, task, solver);
    CpuExecutor executor(pool, task.state.control[0]);
    StepProgram(executor, task, solver).run();
  });
}

}  // namespace muslin::MUSLIN_TARGET
