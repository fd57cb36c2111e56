// Makes a world of a batch a copy of its model again, on the backend, for a world that Job::may_reset.
#pragma once

#include "kernels/data/call.h"
#include "kernels/math/lanes.h"

namespace muslin::MUSLIN_TARGET {

/// One of `parts` threads' part of a copy; on the CPU, the first does it all. The size is a multiple of the
/// word's.
template <class Word>
MUSLIN_FN void copy_part(void* __restrict__ to, const void* __restrict__ from, size_t bytes, int part,
                         [[maybe_unused]] int parts) {
#ifdef __CUDACC__
#pragma unroll 4
  for (size_t word = part; word < bytes / sizeof(Word); word += parts)
    static_cast<Word*>(to)[word] = static_cast<const Word*>(from)[word];
#else
  if (part == 0 && bytes > 0) __builtin_memcpy(to, from, bytes);
#endif
}

/// One of `parts` threads' part.
MUSLIN_FN void reset_world(const Roster& roster, Job& job, int part, int parts) {
  const Job& model = roster.model;
  const size_t blocks = whole_blocks(model.state.control->progress.pair_count) / kBlock;
  copy_part<Float3>(job.state.control.data, model.state.control.data, model.state.size, part, parts);
  copy_part<Float3>(job.contacts.pairs.data, model.contacts.pairs.data, blocks * sizeof(PairBlock), part,
                    parts);
  copy_part<long long>(&job.model, &model.model, sizeof(Model), part, parts);
}

}  // namespace muslin::MUSLIN_TARGET
