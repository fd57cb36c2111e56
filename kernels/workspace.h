// Cuts the arrays that a step needs only while it runs out of one piece of memory. They are most of a world's
// size, so a batch has a piece for each thread or team of blocks, not for each world.
#pragma once

#include "kernels/call.h"
#include "kernels/math/lanes.h"

namespace muslin::MUSLIN_TARGET {

/// Hands out consecutive arrays, each aligned to 64 bytes. Without memory, it only adds up their size.
class Carver {
 public:
  MUSLIN_FN explicit Carver(char* memory) : memory_(memory) {}

  template <class T>
  MUSLIN_FN void take(T*& array, size_t count) {
    array = memory_ == nullptr ? nullptr : reinterpret_cast<T*>(memory_ + size_);
    size_ += (count * sizeof(T) + 63) / 64 * 64;
  }
  [[nodiscard]] MUSLIN_FN size_t size() const { return size_; }

 private:
  char* memory_;
  size_t size_ = 0;
};

/// Returns the bytes that it takes.
MUSLIN_FN size_t lend_workspace(Job& job, char* memory) {
  const Model& model = job.model;
  State& state = job.state;
  const size_t blocks = model.vertex_count / kBlock;
  const size_t pairs = state.pair_capacity;
  Carver carver(memory);
  carver.take(state.hinge_forces, 4 * static_cast<size_t>(model.hinge_count) + 1);
  carver.take(state.partial_sums, 2 * blocks);
  if (model.method == Method::kVbd) {
    carver.take(state.vertex_terms, blocks);
    carver.take(state.vertex_factors, blocks);
  }
  if (model.method == Method::kProjective) {
    LinearSystem& system = state.system;
    carver.take(system.matrix, model.fan_row_count);
    carver.take(system.blocks, blocks);
    carver.take(system.pair_images, pairs);
    carver.take(system.trial, model.node_count);
    carver.take(system.block_stiffness, kMaxCoarseLevels * blocks);
    carver.take(system.patch_stiffness, system.level_start[kMaxCoarseLevels]);
    carver.take(system.block_residual, blocks);
    carver.take(system.patch_correction, system.level_start[kMaxCoarseLevels]);
  }
  if (model.has_particles) {
    Particles& particles = state.particles;
    carver.take(particles.outside, model.vertex_count);
    for (Float4*& array : particles.stage_move) carver.take(array, model.vertex_count);
    for (Float4*& array : particles.stage_velocity) carver.take(array, model.vertex_count);
    carver.take(particles.tether_stretch, model.vertex_count);
    carver.take(particles.crowd, model.vertex_count);
  }
  if (job.command.air.on_triangles) {
    carver.take(state.air_flow, model.vertex_count);
    carver.take(state.air_terms, blocks);
  }
  carver.take(state.boxes, model.box_count);
  carver.take(state.query_start, model.query_count + 1);
  carver.take(state.kept, pairs);
  carver.take(state.pair_work, pairs / kBlock);
  carver.take(state.pair_terms, pairs);
  carver.take(state.pair_slots, pairs);
  carver.take(state.sort_scratch, 8 * pairs);
  return carver.size();
}

MUSLIN_FN int world_of(const Call& call, int index) {
  return call.make_ups == nullptr ? call.first + index : call.make_ups[index].world;
}

/// Completes a copy of a world's job for the step that has been opened, with one of the roster's workspaces.
MUSLIN_FN void start_job(Job& job, const Roster& roster, int workspace) {
  const Control& control = *job.state.control;
  const StepTiming& timing = control.timings[(control.progress.steps + 1) & 1];
  job.command.substeps = timing.substeps;
  job.command.substep = job.command.contact.substep = timing.substep;
  job.command.velocity_kept = timing.velocity_kept;
  lend_workspace(job, roster.workspaces + workspace * roster.workspace_size);
}

}  // namespace muslin::MUSLIN_TARGET
