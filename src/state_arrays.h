// The half of a Job that steps change, in a backend's memory.
#pragma once

#include "src/device_memory.h"

namespace muslin {

class StateArrays {
 public:
  /// Zeroed, for the model of `constants`.
  StateArrays(Backend& backend, const Job& constants, int pair_capacity);

  /// Makes room for this many pairs, keeping the first `in_use`.
  void reserve_pairs(int capacity, int in_use);
  /// Takes over the contents and the command of arrays for the same model, which have so many pairs in use.
  void copy_from(const StateArrays& other, int pairs_in_use);

  Job job;
  Float4* anchor_travel = nullptr;  ///< State::anchor_travel points here while shapes deform.

 private:
  size_t carve(char* memory);
  void copy_pairs(const State& to, const State& from, int count);

  Backend* backend_;
  size_t size_ = 0;
  Allocation memory_, pair_memory_;
};

}  // namespace muslin
