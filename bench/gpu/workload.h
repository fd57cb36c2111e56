// The scenes that the GPU backend is counted and timed on.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include "bench/hanger_scene.h"

namespace muslin::bench {

using Snapshot = std::shared_ptr<muslin_snapshot>;
using World = std::unique_ptr<muslin_world, void (*)(muslin_world*)>;

/// A world, of which only the first body moves.
struct Workload {
  Snapshot start;
  /// That body's offset [m] at a world's time, in world number `index` of a batch.
  std::function<std::array<double, 3>(double time, uint32_t index)> path;
  double from, until;  ///< The part that is worth timing [s].
};

/// Default settings for the solver "vbd", "pd" or "auto", in substeps of at most 1/600 s.
muslin_world_def settings_for(const std::string& solver);

World make_world(const muslin_world_def& def);
std::vector<uint32_t> ids_of(const muslin_world* world, muslin_kind kind);
/// The x, y and z of every vertex of every cloth.
std::vector<float> positions_of(muslin_world* world);

Snapshot snapshot_of(muslin_world* world);
Snapshot load_snapshot(const std::string& path);

/// Two seconds of the shaking of data/hanger.json. Each world of a batch is shaken in a direction of its own.
Workload shake(Snapshot start, double from);

/// The scene of data/hanger.json, with edges of length `cell`.
Workload shirt_on_hanger(double cell);

/// A snapshot of a garment on a hanger, shaken when that scene's shirt is, or at once if the snapshot is
/// later.
Workload garment_on_hanger(const std::string& path);

/// The same workload with a floor 10 cm below its lowest vertex.
Workload over_floor(Workload workload);

/// A hand takes a T-shirt on a table by both corners of its hem, and lays them on its shoulders.
Workload shirt_fold(double cell);

}  // namespace muslin::bench
