// The broad phase's queries on CUDA. A warp takes a few of them through the BVH as one, so that its lanes
// stay together: they test a block's boxes at once, then all its queries against several targets at once, and
// sift the overlaps when they have one each.
#pragma once

#include "kernels/collision/query.h"
#include "kernels/cuda/team.cuh"

namespace muslin::MUSLIN_TARGET {

class WarpQuery {
 public:
  /// For `1 << shift` queries, which is at most a block.
  MUSLIN_FN WarpQuery(Task& task, int search, int first, int shift)
      : task_(task), search_(task.model.searches[search]), index_(search), first_(first), shift_(shift) {}

  MUSLIN_FN void run() {
    const WideBvh& queries = task_.model.bvhs[search_.queries];
    const WideBvh& targets = task_.model.bvhs[search_.targets];
    const int lane = lane_of_thread();
    const int own = lane & ((1 << shift_) - 1);
    const int query = first_ + own;
    const BoxBlock* boxes = task_.broad_phase.boxes.data;
    const MovingBox<float> box =
        load_boxes<float>(boxes[queries.level_start[0] + query / kBlock], query % kBlock);
    const Primitive primitive = queries.primitives[::min(query, queries.count - 1)];
    const MovingBox<float> around = box_around_lanes(box);
    const bool one_set = search_.queries == search_.targets;
    const int first_target = one_set ? first_ + 1 : 0;
    const int own_first = query >= queries.count ? INT32_MAX : one_set ? query + 1 : 0;

    int waiting = 0;
    int found = 0;
    const auto test_block = [&](const BoxBlock& block) {
      return __ballot_sync(kAllLanes, meet(load_boxes<float>(block, lane % kBlock), around)) >> kBlock;
    };
    const auto test_leaves = [&](int block, uint32_t bits) {
      if (bits == 0) return;
      const BoxBlock& leaves = boxes[targets.level_start[0] + block];
      const Primitive leaf = targets.primitives[::min(block * kBlock + lane % kBlock, targets.count - 1)];
      __syncwarp();
      if ((bits >> lane & 1U) != 0) lists().met[count_bits(bits & lower_lanes())] = lane;
      __syncwarp();
      const int count = count_bits(bits);
#pragma unroll 1
      for (int done = 0; done < count; done += kWarp >> shift_) {
        const int turn = done + (lane >> shift_);
        const int target = lists().met[::min(turn, count - 1)];
        bool hit = both(both(turn < count, block * kBlock + target >= own_first),
                        meet(load_boxes<float>(leaves, target), box));
        for (const int of_leaf : leaf.key) {
          const int key = __shfl_sync(kAllLanes, of_leaf, target);
          for (const int other : primitive.key) hit = both(hit, key != other);
        }
        const uint32_t hits = __ballot_sync(kAllLanes, hit);
        if (hit)
          lists().queue[waiting + count_bits(hits & lower_lanes())] =
              (block * kBlock + target) * kBlock + own;
        waiting += count_bits(hits);
        if (waiting < kWarp) continue;
        found = sift(task_, index_, first_, waiting, found);
        waiting -= kWarp;
      }
    };
    if (first_target < targets.count) traverse_blocks(boxes, targets, first_target, test_block, test_leaves);
    if (waiting > 0) found = sift(task_, index_, first_, waiting, found);
    if (lane == own && query < queries.count)
      task_.broad_phase.query_start[search_.first_query + query] = found;
  }

 private:
  struct Lists {
    int met[kBlock];  ///< The leaves of one block that meet the box around the queries.
    /// The overlaps, as kBlock * target + query. Those of one query are in the order of their targets.
    uint32_t queue[2 * kWarp];
  };

  MUSLIN_FN static Lists& lists() {
    __shared__ Lists of_warps[kMaxWarps];
    return of_warps[warp_of_thread()];
  }

  [[nodiscard]] MUSLIN_FN MovingBox<float> box_around_lanes(MovingBox<float> box) const {
#pragma unroll 1
    for (int apart = 1; apart < 1 << shift_; apart *= 2) {
      const auto other = [&](float part) { return __shfl_xor_sync(kAllLanes, part, apart); };
      for (Vec3<float>& v : box.low)
        v = {fminf(v.x, other(v.x)), fminf(v.y, other(v.y)), fminf(v.z, other(v.z))};
      for (Vec3<float>& v : box.high)
        v = {fmaxf(v.x, other(v.x)), fmaxf(v.y, other(v.y)), fmaxf(v.z, other(v.z))};
    }
    return box;
  }

  /// Takes up to kWarp overlaps off the queue, and stages the candidates among them. `found` counts those of
  /// the lane's own query, and is returned up to date.
  MUSLIN_COLD static int sift(Task& task, int index, int first, int waiting, int found) {
    const Model& model = task.model;
    const PairSearch& search = model.searches[index];
    const int lane = lane_of_thread();
    __syncwarp();
    const uint32_t entry = lists().queue[::min(lane, waiting - 1)];
    const uint32_t later = lists().queue[::min(kWarp + lane, waiting - 1)];
    __syncwarp();
    if (kWarp + lane < waiting) lists().queue[lane] = later;
    const int own = static_cast<int>(entry % kBlock);
    const int slot = static_cast<int>(entry / kBlock);

    Overlaps<float> overlap;
    const bool collides = overlap.set(0, task, search, first + own, slot);
    const bool is_kept = overlap.sift(task, search, lane_bits(collides && lane < waiting)) != 0;
    const uint32_t kept = __ballot_sync(kAllLanes, is_kept);
    if (kept == 0) return found;

    uint32_t of_entry = kept;  // those of the entry's query,
    uint32_t of_lane = kept;   // and of the lane's
    for (int bit = 1; bit < kBlock; bit *= 2) {
      const uint32_t have_bit = __ballot_sync(kAllLanes, (own & bit) != 0);
      of_entry &= (own & bit) != 0 ? have_bit : ~have_bit;
      of_lane &= (lane & bit) != 0 ? have_bit : ~have_bit;
    }
    const int rank = __shfl_sync(kAllLanes, found, own) + count_bits(of_entry & lower_lanes());
    const uint32_t place =
        __shfl_sync(kAllLanes, lane == 0 ? atomic_claim(task.state.control->staged, count_bits(kept)) : 0, 0);
    if (is_kept)
      stage(task, place + count_bits(kept & lower_lanes()),
            {index, first + own, rank, slot, overlap.contact_distances[0]});
    return found + count_bits(of_lane);
  }

  Task& task_;
  const PairSearch& search_;
  int index_, first_, shift_;
};

}  // namespace muslin::MUSLIN_TARGET
