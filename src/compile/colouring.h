#pragma once

#include <vector>

namespace muslin {

/// A colour from 0 up for each vertex, so that no two neighbours share one. Each colour costs a barrier in
/// every sweep, so this uses DSATUR (Brelaz, 1979), which finds few.
std::vector<int> colour_graph(const std::vector<std::vector<int>>& neighbours);

}  // namespace muslin
