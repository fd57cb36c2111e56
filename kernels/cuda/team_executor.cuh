// The executor of kernels/step/program.h on CUDA. Loops are dealt out to a team's warps.
#pragma once

#include "kernels/cuda/scan.cuh"
#include "kernels/cuda/sort.cuh"
#include "kernels/cuda/warp_query.cuh"
#include "kernels/data/sums.h"

namespace muslin::MUSLIN_TARGET {

class TeamExecutor {
 public:
  using Real = float;
  static constexpr bool kPauses = true;

  /// Consecutive turns go to different blocks, so that a short loop still spreads over all multiprocessors.
  MUSLIN_FN explicit TeamExecutor(Control& control)
      : control_(control), turn_(warp_of_thread() * team().size + team().rank) {
    if (leads()) team().last_lap = nanoseconds();
  }

  template <class Body>
  MUSLIN_FN void each(int count, const Body& body) {
    each_span(count, [&](int i) {
      if (i < count) body(i);
    });
  }
  template <class Body>
  MUSLIN_FN void each_pack(int count, const Body& body) {
    each(count, body);
  }
  template <class Body>
  MUSLIN_FN void each_node_pack(const Model&, int first, int end, const Body& body) {
    each(end - first, [&](int k) { body(first + k); });
  }

  template <class Term, class Put>
  MUSLIN_FN void each_block_sum(int count, const Term& term, const Put& put) {
    each_span(count, [&](int i) {
      const auto sums = fold_blocks(i, count, term);
      if (i % kBlock == 0 && i < count) put(i / kBlock, sums);
    });
  }

  /// A group's four spans take half of its room. Successive sums take the two halves in turn, so that a warp
  /// that is ahead cannot overwrite what another has yet to add.
  template <class Term>
  MUSLIN_FN void add_packs(float* partials, int count, const Term& term) {
    constexpr int kGroup = kGroupBlocks * kBlock;
    each_span(sum_groups(count) * kGroup, [&, own = partials + half_](int i) {
      auto sums = fold_blocks(i, count, term);
      for (float& sum : sums.of) sum += __shfl_xor_sync(kAllLanes, sum, kBlock);
      if (i % kWarp != 0) return;
      for (int k = 0; k < sums.kSize; ++k)
        own[(i / kGroup * sums.kSize + k) * kGroupBlocks + i % kGroup / kWarp] = sums.of[k];
    });
  }
  /// Every block adds up the partial sums for itself, which saves a second barrier.
  template <int kCount>
  MUSLIN_FN Terms<float, kCount> total(const float* partials, int groups) {
    static_assert(kSumStrands == kWarp && kGroupBlocks * kBlock == 4 * kWarp);
    __shared__ Terms<float, kCount> totals;
    const auto* own = reinterpret_cast<const float4*>(partials + half_);
    half_ ^= kGroupBlocks / 2;
    barrier();
#pragma unroll 1
    for (int k = warp_of_thread(); k < kCount; k += warps_of_block()) {
      const int lane = lane_of_thread();
      const auto of_group = [&](int turn) {
        const float4 spans = own[2 * ((turn * kWarp + lane) * kCount + k)];
        return (spans.x + spans.y) + (spans.z + spans.w);
      };
      const int turns = (groups - lane + kWarp - 1) / kWarp;
      const float sum = fold_lanes<kWarp>(groups <= 2 * kWarp ? add_in_runs<2>(0.0F, 0, turns, of_group)
                                                              : add_in_runs<8>(0.0F, 0, turns, of_group));
      if (lane == 0) totals.of[k] = sum;
    }
    __syncthreads();
    return totals;
  }

  MUSLIN_FN static void barrier() { team_barrier(); }
  [[nodiscard]] MUSLIN_FN static bool leads() { return leads_team(); }

  /// Each block has its own copy of the task.
  template <class Change>
  MUSLIN_FN static void change_task(const Change& change) {
    __syncthreads();
    if (threadIdx.x == 0) change();
    __syncthreads();
  }
  [[nodiscard]] MUSLIN_FN static bool is_out_of_time() { return leads() && nanoseconds() > team().deadline; }

  MUSLIN_COLD static int exclusive_scan(int* values, int count) {
    const auto narrow = [](long long sum) { return static_cast<int>(::min(sum, 0LL + INT32_MAX)); };
    const int total = narrow(scan_across<long long>(
        values, count, [&](int i) { return values[i]; },
        [&](int i, long long before) { values[i] = narrow(before); }));
    if (leads()) values[count] = total;
    barrier();
    return total;
  }

  template <class Pick, class Put>
  MUSLIN_FN static int select_packs(int count, int* scratch, const Pick& pick, const Put& put) {
    return scan_across<int>(
        scratch, count, [&](int i) { return scratch[i] = pick(i); }, put);
  }

  /// Atomics group the elements in any order. Each then finds its place in a run of its group by counting the
  /// smaller ones, and the runs of long groups, such as a plane's, are merged.
  template <class KeyOf>
  MUSLIN_FN void sort_by_key(int count, int keys, const KeyOf& key_of, Range* ranges, int* order,
                             int* scratch) {
    if (count == 0) return;
    int* const arrival = scratch;
    int* const grouped = scratch + count;
    BlockPost& post = *team().posts;
    if (leads()) post.listed = post.longest = 0;
    each(count, [&](int i) {
      const int key = key_of(i);
      if (key < keys) arrival[i] = atomicAdd(&ranges[key].end, 1);
    });
    barrier();
    each_span(keys, [&](int key) {
      const int length = key < keys ? ranges[key].end : 0;
      const Prefix<int> prefix = scan_lanes(length);
      if (prefix.total == 0) return;
      const int first =
          __shfl_sync(kAllLanes, key % kWarp == 0 ? atomicAdd(&post.listed, prefix.total) : 0, 0);
      if (length > kSortRun) atomicMax(&post.longest, length);
      if (length > 0) ranges[key] = {first + prefix.before, first + prefix.before + length};
    });
    barrier();
    const int listed = post.listed;
    const int longest = post.longest;
    each(count, [&](int i) {
      const int key = key_of(i);
      if (key < keys) grouped[ranges[key].begin + arrival[i]] = i;
    });
    barrier();
    const auto group_at = [&](int at) {
      const Range range = ranges[key_of(grouped[at])];
      return Group{range.begin, range.end, order, arrival};
    };
    each(listed, [&](int at) { group_at(at).sort_run(grouped, at); });
    for (long long run = kSortRun; run < longest; run *= kMergeWays) {
      barrier();
      each(listed, [&](int at) { group_at(at).merge_runs(static_cast<int>(run), at); });
    }
  }

  MUSLIN_FN void run_queries(Task& task, int search) {
    const int count = task.model.bvhs[task.model.searches[search].queries].count;
    // Some queries meet far more than others. Fewer at a time even that out, but share less of their way.
    int shift = 4;
    while (shift > 2 && task.model.bvhs[task.model.searches[search].targets].levels > 1 &&
           count >> shift < 2 * team().warps)
      --shift;
    each_warp((count + (1 << shift) - 1) >> shift,
              [&](int turn) { WarpQuery(task, search, turn << shift, shift).run(); });
  }

  MUSLIN_FN void lap(Stage stage) {
    if (!leads()) return;
    const long long now = nanoseconds();
    atomic_add(control_.stage_nanoseconds[stage], now - team().last_lap);  // which nothing waits for
    team().last_lap = now;
  }

 private:
  /// A loop starts with the warp after the one that the last has ended with, so the loops of a phase run side
  /// by side.
  template <class Body>
  MUSLIN_FN void each_warp(int count, const Body& body) {
    int turn = turn_;
#pragma unroll 1
    for (; turn < count; turn += team().warps) {
      __builtin_assume(turn >= 0 && turn < INT32_MAX / kWarp);
      body(turn);
    }
    turn_ = turn - count;
  }
  /// Calls body(i) on whole warps, and so also for some i past the count.
  template <class Body>
  MUSLIN_FN void each_span(int count, const Body& body) {
    each_warp(static_cast<int>((static_cast<uint32_t>(count) + kWarp - 1) / kWarp),
              [&](int span) { body(static_cast<int>(span * kWarp | threadIdx.x % kWarp)); });
  }

  template <class Term>
  MUSLIN_FN static auto fold_blocks(int i, int count, const Term& term) {
    decltype(term(0)) sums{};
    if (i < count) sums = term(i);
#pragma unroll
    for (int half = kBlock / 2; half > 0; half /= 2) {
      for (float& sum : sums.of) sum += __shfl_xor_sync(kAllLanes, sum, half);
    }
    return sums;
  }

  Control& control_;
  int turn_;  ///< Of the calling warp in the next loop.
  int half_ = 0;
};

}  // namespace muslin::MUSLIN_TARGET
