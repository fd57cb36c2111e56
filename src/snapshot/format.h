// Which arrays a snapshot has. Things are stored as their definitions, and made again by the code that checks
// a caller's. A later version may add arrays, but has to go on reading these.
#pragma once

#include "src/snapshot/archive.h"
#include "src/world_image.h"

namespace muslin::snapshot {

std::string write_world(const WorldImage& image);
/// The bytes must have passed check_container. Throws if they make no world.
WorldImage read_world(std::string_view bytes);

void write_scene(Writer& archive, const Scene& scene);
Scene read_scene(Reader& archive, uint32_t last_id);

}  // namespace muslin::snapshot
