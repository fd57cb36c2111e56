// The step program on the CPU. Compiled once for each instruction set, with MUSLIN_TARGET naming it.
#include "kernels/cpu/step_entry.h"

#include "kernels/cpu/pack.h"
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
  template <class Term>
  float sum_packs(int count, float* partials, const Term& term) {
    const auto sum_block = [&](int first) {
      float terms[kBlock];
      for (int k = 0; k < kBlock; k += kWidth<Pack>) store(terms + k, term(first + k));
      partials[first / kBlock] = fold(terms);
    };
    share_out(pool_, count, &run_range<kBlock, decltype(sum_block)>, &sum_block);
    float strands[kSumStrands] = {};
    for (int block = 0; block < count / kBlock; ++block) strands[block % kSumStrands] += partials[block];
    return fold(strands);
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

  template <class KeyOf>
  static void sort_by_key(int count, int keys, const KeyOf& key_of, int* starts, int* order, int* ranks) {
    for (int key = 0; key < keys; ++key) starts[key] = 0;
    for (int i = 0; i < count; ++i) {
      if (key_of(i) < keys) ranks[i] = starts[key_of(i)]++;
    }
    exclusive_scan(starts, keys);
    for (int i = 0; i < count; ++i) {
      if (key_of(i) < keys) order[starts[key_of(i)] + ranks[i]] = i;
    }
  }

  void lap(Stage stage) {
    const long long now = steady_nanoseconds();
    control_.stage_nanoseconds[stage] += now - last_lap_;
    last_lap_ = now;
  }

 private:
  /// Adds in the order of a warp's shuffles.
  template <int kCount>
  static float fold(float (&values)[kCount]) {
    for (int half = kCount / 2; half > 0; half /= 2) {
      for (int k = 0; k < half; ++k) values[k] += values[k + half];
    }
    return values[0];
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
    Solver solver;
    start_task(job, workspace, task, solver);
    CpuExecutor executor(pool, task.state.control[0]);
    StepProgram(executor, task, solver).run();
  });
}

}  // namespace muslin::MUSLIN_TARGET
