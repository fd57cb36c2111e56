// Between the CPU backend and the copies of the step program, one for each instruction set.
#pragma once

#include "kernels/data/job.h"

namespace muslin {

class ThreadPool;

/// Works on the elements from `begin` up to `end`.
using RangeTask = void (*)(const void* context, int begin, int end);

/// Covers `count` elements in runs that start at multiples of kBlock, and returns when all are done.
void share_out(ThreadPool& pool, int count, RangeTask task, const void* context);

long long steady_nanoseconds();

namespace baseline {
void run_step(ThreadPool& pool, const Job& job, char* workspace);
}
namespace avx2 {
void run_step(ThreadPool& pool, const Job& job, char* workspace);
}
namespace avx512 {
void run_step(ThreadPool& pool, const Job& job, char* workspace);
}

}  // namespace muslin
