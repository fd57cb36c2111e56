// The data that the host lays out and the kernels work on: plain views of backend memory.
//
// A *node* is a point that moves: a cloth vertex, or a point that a body carries. Cloth vertices come
// first, grouped by colour. Per-element data is stored as structures of arrays in blocks of kBlock,
// whatever a backend's lane width, so that all backends add the same terms in the same order. What is
// read by index instead is stored as 16-byte records. Positions are relative to the world's origin.
#pragma once

#include <cstddef>

#include "kernels/buffers/command.h"
#include "kernels/buffers/model.h"
#include "kernels/buffers/state.h"

namespace muslin {

/// What a kernel sees. A world whose job is all zeros sits its steps out.
struct Job {
  Model model;
  State state;
  Command command;
};

}  // namespace muslin
