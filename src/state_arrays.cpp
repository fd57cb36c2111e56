#include "src/state_arrays.h"

#include "kernels/workspace.h"

namespace muslin {

StateArrays::StateArrays(Backend& backend, const Job& constants, int pair_capacity)
    : job(constants), backend_(&backend) {
  size_ = carve(nullptr);
  memory_ = allocate(backend, size_);
  carve(memory_.get());
  reserve_pairs(pair_capacity, 0);
}

size_t StateArrays::carve(char* memory) {
  const Model& model = job.model;
  State& state = job.state;
  scalar::Carver carver(memory);
  carver.take(state.control, 1);
  carver.take(state.targets, model.body_count);
  carver.take(state.loads, model.load_count);
  carver.take(state.rigid_bodies, model.rigid_body_count);
  carver.take(state.grips, model.grip_count);
  state.summary_size = static_cast<int>(carver.size());

  carver.take(state.motions, model.body_count);
  for (Float4** array : {&state.position, &state.move, &state.guess, &state.velocity, &state.acceleration,
                         &state.remainder, &state.aim, &state.searched_at, &state.travel, &anchor_travel}) {
    carver.take(*array, model.node_count);
  }
  carver.take(state.rested_at, model.node_count);
  carver.take(state.given_wind, model.vertex_count);
  carver.take(state.pressed, model.node_count);
  carver.take(state.carrier, model.node_count);
  carver.take(state.anchors, model.node_count);
  carver.take(state.mobility, model.node_count);
  if (model.grip_count > 0) {
    carver.take(state.grip_of, model.node_count);
    carver.take(state.tethers, model.node_count);
  }
  if (model.pads != nullptr) carver.take(state.spared, model.vertex_count);
  carver.take(state.kept_start, model.query_count + 1);
  carver.take(state.incidence_start, model.node_count + 1);
  return carver.size();
}

void StateArrays::reserve_pairs(int capacity, int in_use) {
  State grown = job.state;
  grown.pair_capacity = scalar::whole_blocks(capacity);
  const auto carve_pairs = [&](char* memory) {
    scalar::Carver carver(memory);
    carver.take(grown.pairs, grown.pair_capacity / kBlock);
    carver.take(grown.pair_loads, grown.pair_capacity / kBlock);
    carver.take(grown.incidences, 4 * static_cast<size_t>(grown.pair_capacity));
    return carver.size();
  };
  Allocation memory = allocate(*backend_, carve_pairs(nullptr));
  carve_pairs(memory.get());
  copy_pairs(grown, job.state, in_use);
  pair_memory_ = std::move(memory);
  job.state = grown;
}

void StateArrays::copy_pairs(const State& to, const State& from, int count) {
  if (count == 0) return;
  backend_->copy(to.pairs, from.pairs, scalar::whole_blocks(count) / kBlock * sizeof(PairBlock));
  backend_->copy(to.incidences, from.incidences, 4 * sizeof(int) * count);
}

void StateArrays::copy_from(const StateArrays& other, int pairs_in_use) {
  constexpr int kMostToSpare = 16;  // times the other's
  const int capacity = job.state.pair_capacity;
  if (pairs_in_use > capacity || capacity / kMostToSpare > other.job.state.pair_capacity)
    reserve_pairs(other.job.state.pair_capacity, 0);
  backend_->copy(memory_.get(), other.memory_.get(), size_);
  copy_pairs(job.state, other.job.state, pairs_in_use);
  job.state.anchor_travel = other.job.state.anchor_travel == nullptr ? nullptr : anchor_travel;
  job.command = other.job.command;
}

}  // namespace muslin
