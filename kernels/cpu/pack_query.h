// The broad phase's queries on the CPU.
#pragma once

#include "kernels/collision/query.h"

namespace muslin::MUSLIN_TARGET {

/// Sifts the overlaps of a pack of queries, a pack at a time, and stages the candidates. It counts each
/// query's, also those that there is no room for.
template <class Real>
class CandidateFilter {
 public:
  MUSLIN_FN CandidateFilter(Task& task, int search_index, int first_query)
      : task_(task), search_(task.model.searches[search_index]), index_(search_index), first_(first_query) {}

  MUSLIN_FN void add(int lane, int slot) {
    if (!overlaps_.set(waiting_, task_, search_, first_ + lane, slot)) return;
    lane_[waiting_] = lane;
    slot_[waiting_] = slot;
    if (++waiting_ == kWidth<Real>) flush();
  }

  MUSLIN_FN void flush() {
    const uint32_t kept = overlaps_.sift(task_, search_, (1U << waiting_) - 1);
    waiting_ = 0;
    if (kept == 0) return;
    uint32_t place = atomic_claim(task_.state.control->staged, count_bits(kept));
    for_each_lane(kept, [&](int at) {
      stage(task_, place++,
            {index_, first_ + lane_[at], counts_[lane_[at]]++, slot_[at], overlaps_.contact_distances[at]});
    });
  }

  [[nodiscard]] MUSLIN_FN int count(int lane) const { return counts_[lane]; }

 private:
  Task& task_;
  const PairSearch& search_;
  int index_, first_;
  int waiting_ = 0;
  Overlaps<Real> overlaps_;
  int lane_[kWidth<Real>] = {}, slot_[kWidth<Real>] = {}, counts_[kWidth<Real>] = {};
};

/// Lanes compare floats alone. This one is equal for equal keys and no others, however large they are.
MUSLIN_FN float comparable(int key) { return float_from(static_cast<uint32_t>(key) + 0x00800000U); }

/// Runs a pack of queries. They lie close together, so they traverse the BVH as one. It writes their
/// candidates and counts into the task's BroadPhaseWorkspace.
template <class Real>
MUSLIN_FN void run_pack_of_queries(Task& task, int search_index, int first) {
  const Model& model = task.model;
  const PairSearch& search = model.searches[search_index];
  const WideBvh& queries = model.bvhs[search.queries];
  const WideBvh& targets = model.bvhs[search.targets];
  const int count = queries.count - first < kWidth<Real> ? queries.count - first : kWidth<Real>;
  const Primitive* own = queries.primitives + first;
  float keys[3][kWidth<Real>] = {};
  for (int lane = 0; lane < count; ++lane) {
    for (int k = 0; k < 3; ++k) keys[k][lane] = comparable(own[lane].key[k]);
  }
  const BoxBlock* boxes = task.broad_phase.boxes.data;
  const BoxBlock& own_boxes = boxes[queries.level_start[0] + first / kBlock];
  const BoxBlock* leaves = boxes + targets.level_start[0];
  const bool one_set = search.queries == search.targets;

  CandidateFilter<Real> filter(task, search_index, first);
  // A CPU cannot predict how many lanes meet a target, so it takes the lanes of several as one run of bits.
  constexpr int kRun = 64 / kWidth<Real>;
  int slots[kRun];
  int waiting = 0;
  uint64_t hits = 0;
  const auto hand_over = [&] {
    for (waiting = 0; hits != 0; hits &= hits - 1) {
      const int bit = lowest_bit(hits);
      filter.add(bit % kWidth<Real>, slots[bit / kWidth<Real>]);
    }
  };
  const auto visit = [&](int slot) {
    const Primitive& target = targets.primitives[slot];
    const auto has = [&](const float* key) {
      const Real mine = load<Real>(key);
      return mine == Real(comparable(target.key[0])) || mine == Real(comparable(target.key[1])) ||
             mine == Real(comparable(target.key[2]));
    };
    const int lanes = one_set && slot - first < count ? slot - first : count;
    uint32_t bits = lane_bits(!(has(keys[0]) || has(keys[1]) || has(keys[2]))) & ((1U << lanes) - 1);
    bits &= lane_bits(meet(spread<Real>(load_boxes<float>(leaves[slot / kBlock], slot % kBlock)),
                           load_boxes<Real>(own_boxes, first % kBlock)));
    hits |= uint64_t{bits} << (waiting * kWidth<Real>);
    slots[waiting % kRun] = slot;
    waiting += bits != 0 ? 1 : 0;
    if (waiting == kRun) hand_over();
  };
  const int first_target = one_set ? first + 1 : 0;
  const MovingBox<Real> box = spread<Real>(box_around<kWidth<Real>>(own_boxes, first % kBlock));
  if (first_target < targets.count)
    traverse(
        boxes, targets, first_target, [&](const BoxBlock& block) { return overlaps(block, box); }, visit);
  hand_over();
  filter.flush();
  for (int lane = 0; lane < count; ++lane)
    task.broad_phase.query_start[search.first_query + first + lane] = filter.count(lane);
}

}  // namespace muslin::MUSLIN_TARGET
