// The C entry points of the measurements.
#include "src/measure/gauge.h"

#include "capi/boundary.h"
#include "src/measure/arguments.h"
#include "src/measure/clearance.h"
#include "src/measure/plan_view.h"
#include "src/scene/checked_pose.h"

struct muslin_gauge : muslin::measure::Gauge {
  using Gauge::Gauge;
};

using namespace muslin;
using namespace muslin::capi;
using namespace muslin::measure;

namespace {

constexpr muslin_torso_def kDefaultTorso = {0, 0, {}, {1, 0, 0}, {0, 0, 1}, 0.3, 0.4, 0.12, 0.04};

Shape read_shape(const muslin_shape_def* def) { return {0, read_def(def, muslin_shape_def_init, "shape")}; }

Pose read_pose(const muslin_pose* pose) { return pose == nullptr ? Pose{} : checked_pose(*pose); }

Points read_points(const char* name, const double* coordinates, uint32_t count) {
  if (count > 0) required(coordinates, name);
  Points points;
  for (size_t i = 0; i < count; ++i) points.push_back(checked_point(name, coordinates + 3 * i));
  return points;
}

const Loop& loop_of(const muslin_gauge* gauge, uint32_t index) {
  const std::vector<Loop>& loops = required(gauge, "gauge").shell().openings;
  if (index >= loops.size())
    reject("index ", index, " is out of range: the cloth has ", loops.size(), " openings");
  return loops[index];
}

}  // namespace

muslin_status muslin_extent_init(muslin_extent* extent, size_t size) {
  return initialise(extent, size, {}, "extent");
}

muslin_status muslin_stretch_init(muslin_stretch* stretch, size_t size) {
  return initialise(stretch, size, {}, "stretch");
}

muslin_status muslin_clearance_init(muslin_clearance* clearance, size_t size) {
  return initialise(clearance, size, {}, "clearance");
}

muslin_status muslin_opening_init(muslin_opening* opening, size_t size) {
  return initialise(opening, size, {}, "opening");
}

muslin_status muslin_torso_def_init(muslin_torso_def* def, size_t size) {
  return initialise(def, size, kDefaultTorso, "def");
}

muslin_status muslin_folds_init(muslin_folds* folds, size_t size) {
  return initialise(folds, size, {}, "folds");
}

muslin_status muslin_gauge_create(const muslin_cloth_def* def, muslin_gauge** out_gauge) {
  return guarded([&] {
    muslin_gauge*& out = required(out_gauge, "out_gauge");
    const muslin_cloth_def cloth = read_def(def, muslin_cloth_def_init, "def");
    out = new muslin_gauge(RestShape(cloth), checked_pose(cloth.pose));
  });
}

void muslin_gauge_destroy(muslin_gauge* gauge) { delete gauge; }

muslin_status muslin_gauge_set_positions(muslin_gauge* gauge, const float* positions, uint32_t vertex_count) {
  return guarded(
      [&] { required(gauge, "gauge").set_positions(&required(positions, "positions"), vertex_count); });
}

muslin_status muslin_gauge_get_extent(const muslin_gauge* gauge, muslin_extent* extent) {
  return guarded([&] { write_struct(extent, required(gauge, "gauge").extent(), "extent"); });
}

muslin_status muslin_gauge_get_stretch(const muslin_gauge* gauge, muslin_stretch* stretch) {
  return guarded([&] { write_struct(stretch, required(gauge, "gauge").stretch(), "stretch"); });
}

muslin_status muslin_gauge_find_crossings(const muslin_gauge* gauge, double* out_points, uint32_t capacity,
                                          uint32_t* out_count) {
  return guarded([&] {
    uint32_t& count = required(out_count, "out_count");
    if (capacity > 0) required(out_points, "out_points");
    const std::vector<Crossing> found = find_crossings(required(gauge, "gauge").cloth()).of_cloth;
    count = static_cast<uint32_t>(found.size());
    for (size_t i = 0; i < std::min(count, capacity); ++i) Vector3::Map(out_points + 3 * i) = found[i].place;
  });
}

muslin_status muslin_gauge_get_clearance(const muslin_gauge* gauge, const muslin_shape_def* shape,
                                         const muslin_pose* pose, muslin_clearance* clearance) {
  return guarded([&] {
    const TangleScene& cloth = required(gauge, "gauge").cloth();
    write_struct(clearance, measure::clearance(cloth, read_shape(shape), read_pose(pose)), "clearance");
  });
}

muslin_status muslin_gauge_get_opening_count(const muslin_gauge* gauge, uint32_t* out_count) {
  return guarded([&] {
    required(out_count, "out_count") =
        static_cast<uint32_t>(required(gauge, "gauge").shell().openings.size());
  });
}

muslin_status muslin_gauge_get_opening(const muslin_gauge* gauge, uint32_t index, muslin_opening* opening) {
  return guarded([&] {
    const Loop& loop = loop_of(gauge, index);
    muslin_opening result{};
    result.vertex_count = static_cast<uint32_t>(loop.size());
    result.vertices = loop.data();
    Vector3::Map(result.center) = centre(gauge->cloth().points, loop);
    result.perimeter = perimeter(gauge->cloth().points, loop);
    write_struct(opening, result, "opening");
  });
}

muslin_status muslin_gauge_get_opening_gap(const muslin_gauge* gauge, uint32_t index, const double* across,
                                           const double* forward, double* out_gap) {
  return guarded([&] {
    const Loop& loop = loop_of(gauge, index);
    required(out_gap, "out_gap") =
        opening_gap(gauge->cloth().points, loop, checked_direction("across", across),
                    checked_direction("forward", forward));
  });
}

muslin_status muslin_gauge_get_winding(const muslin_gauge* gauge, const double* points, uint32_t count,
                                       int32_t* out_winding) {
  return guarded([&] {
    const Shell& shell = required(gauge, "gauge").shell();
    if (count > 0) required(out_winding, "out_winding");
    const std::vector<int> numbers =
        winding_numbers(shell, gauge->cloth().points, read_points("points", points, count));
    std::copy(numbers.begin(), numbers.end(), out_winding);
  });
}

muslin_status muslin_gauge_get_cap_crossings(const muslin_gauge* gauge, const muslin_shape_def* shape,
                                             const muslin_pose* pose, uint32_t* out_counts,
                                             uint32_t opening_capacity) {
  return guarded([&] {
    const std::vector<Loop>& loops = required(gauge, "gauge").shell().openings;
    if (opening_capacity < loops.size())
      reject("opening_capacity is ", opening_capacity, ", but the cloth has ", loops.size(), " openings");
    if (!loops.empty()) required(out_counts, "out_counts");
    const Shape checked = read_shape(shape);
    const Pose place = read_pose(pose);
    std::vector<uint32_t> counts;
    for (const Loop& loop : loops)
      counts.push_back(cap_crossings(cap(gauge->cloth().points, loop), checked, place));
    std::copy(counts.begin(), counts.end(), out_counts);
  });
}

muslin_status muslin_gauge_set_torso(muslin_gauge* gauge, const muslin_torso_def* def) {
  return guarded([&] { required(gauge, "gauge").set_torso(read_struct(def, kDefaultTorso, "def")); });
}

muslin_status muslin_gauge_get_folds(const muslin_gauge* gauge, muslin_folds* folds) {
  return guarded([&] { write_struct(folds, required(gauge, "gauge").folds(), "folds"); });
}

muslin_status muslin_outline_get_distance(const double* corners, uint32_t corner_count, const double* point,
                                          double* out_distance) {
  return guarded([&] {
    if (corner_count < 3) reject("corner_count must be at least 3, not ", corner_count);
    std::vector<Vector2> outline;
    for (const Vector3& corner : read_points("corners", corners, corner_count))
      outline.emplace_back(corner.head<2>());
    required(out_distance, "out_distance") =
        distance_to_outline(outline, checked_point("point", point).head<2>());
  });
}
