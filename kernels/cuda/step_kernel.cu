// The step program as one resident kernel: no launch, copy or host decision falls inside a step.
#define MUSLIN_TARGET gpu

#include "kernels/cuda/team_executor.cuh"
#include "kernels/solvers/solvers.h"
#include "kernels/step/program.h"
#include "kernels/step/reset.h"

namespace muslin::gpu {
namespace {

/// Returns false if the launch has run out of time.
template <class Solver>
MUSLIN_FN bool run_world(char* workspace, size_t shared_bytes, Task& task) {
  __shared__ Solver solver;
  extern __shared__ __align__(64) char shared_memory[];
  if (threadIdx.x == 0) {
    start_task(workspace, task, solver);
    Arena near(shared_memory);
    solver.keep_near(near, shared_bytes, task.model);
  }
  __syncthreads();
  TeamExecutor executor(task.state.control[0]);
  return StepProgram(executor, task, solver).run();
}

/// The first of the call's worlds that no team has taken. A slow world thus holds up its own team alone.
MUSLIN_FN int next_world(const Call& call, int teams, BlockPost& dealer) {
  if (call.count <= teams) return call.count;
  team_barrier();
  if (leads_team()) team().posts->world = teams + atomicAdd(&dealer.dealt, 1);
  team_barrier();
  return team().posts->world;
}

__global__ void __launch_bounds__(kMaxThreads, 1)
    step_kernel(const __grid_constant__ Call call, Teams teams, long long time_limit, BlockPost* posts) {
  __shared__ Task task;
  const int number = static_cast<int>(blockIdx.x) / teams.size;
  const int at_work = ::min(teams.count, call.roster->workspace_count);
  if (number >= at_work) return;
  if (threadIdx.x == 0) {
    team() = {teams.kind,
              teams.size,
              static_cast<int>(blockIdx.x) % teams.size,
              teams.size * warps_of_block(),
              posts + number * teams.size,
              time_limit > 0 ? nanoseconds() + time_limit : INT64_MAX,
              0};
  }
  __syncthreads();
  for (int index = number; index < call.count; index = next_world(call, at_work, *posts)) {
    const Job& job = call.roster->jobs[call.world(index)];
    if (!call.roster->ledgers[call.world(index)].runs ||
        job.state.control->progress.outcome != Outcome::kRunning)
      continue;
    copy_part<long long>(static_cast<Job*>(&task), &job, sizeof job, static_cast<int>(threadIdx.x),
                         static_cast<int>(blockDim.x));
    __syncthreads();
    bool has_time = true;
    with_solver(job.model.method, [&]<class Solver>() {
      has_time = run_world<Solver>(call.roster->workspace(number), teams.shared_bytes, task);
    });
    if (!has_time) break;
  }
  // The last team to leave has the next launch deal from the start.
  if (!leads_team()) return;
  __threadfence();
  if (atomicInc(&posts->teams_gone, at_work - 1) == at_work - 1) atomicExch(&posts->dealt, 0);
}

}  // namespace

const void* step_kernel_address() { return address_of(step_kernel); }

}  // namespace muslin::gpu
