// Which arrays a snapshot has. Things are stored as their definitions, and made again by the code that checks
// a caller's. A later version may add arrays, but has to go on reading these.
#pragma once

#include "src/runtime/instance.h"
#include "src/snapshot/archive.h"

namespace muslin::snapshot {

std::string write_world(const WorldImage& image);
/// The bytes must have passed check_container. Throws if they make no world.
WorldImage read_world(std::string_view bytes);

void write_scene(Writer& archive, const Scene& scene);
Scene read_scene(Reader& archive);

/// The physical fields and friction, then the caches. Caches of another version are dropped. `has_frame` says
/// whether the world was laid out.
void write_lasting(Writer& archive, const Scene& scene, const LastingState& lasting);
LastingState read_lasting(Reader& archive, const Scene& scene, bool has_frame);

}  // namespace muslin::snapshot
