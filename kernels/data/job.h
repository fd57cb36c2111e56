// The data that the host lays out and the kernels work on: plain views of backend memory.
//
// A *node* is a point that moves: a cloth vertex, or a point that a body carries. Cloth vertices come
// first, grouped by colour. Per-element data is stored as structures of arrays in blocks of kBlock,
// whatever a backend's lane width, so that all backends add the same terms in the same order. What is
// read by index instead is stored as 16-byte records. Positions are relative to the world's origin.
//
// A stage takes the parts that it needs, and those that it only reads by const reference.
#pragma once

#include "kernels/data/command.h"
#include "kernels/data/contact_cache.h"
#include "kernels/data/materials.h"
#include "kernels/data/state.h"
#include "kernels/data/tunables.h"

namespace muslin {

/// All that no step changes.
struct Model : Topology, Materials {
  Command command;
};

/// One world. If it is all zeros, the world sits its steps out.
struct Job {
  Model model;
  State state;
  ContactCache contacts;
  bool may_reset;  ///< Whether it has the arrays of Roster::model, and room for that one's pairs.

  [[nodiscard]] MUSLIN_FN bool exists() const { return state.control.data != nullptr; }
};

}  // namespace muslin
