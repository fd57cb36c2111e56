// One scene for every cloth model: the sheet of data/over_ball.json falls over its ball, for one second.
#pragma once

#include <muslin/muslin.h>

#include <string>
#include <utility>
#include <vector>

namespace muslin::bench {

std::vector<std::pair<std::string, muslin_world_def>> cloth_models();

/// Returns the wall time of stepping [s], and how the world ends.
std::pair<double, muslin_world_info> drape_over_ball(const muslin_world_def& def);

}  // namespace muslin::bench
