#include "tools/common/gauge.h"

#include <array>
#include <numeric>

namespace muslin::tools {

Gauge::Gauge(const muslin_cloth_def& def, std::string_view place) {
  muslin_gauge* gauge = nullptr;
  check_input(muslin_gauge_create(&def, &gauge), place);
  handle_.reset(gauge);
}

void Gauge::set_positions(std::span<const float> positions, std::string_view place) {
  const auto count = static_cast<uint32_t>(positions.size() / 3);
  check_input(muslin_gauge_set_positions(handle_.get(), positions.data(), count), place);
}

void Gauge::set_torso(const muslin_torso_def& def) { check(muslin_gauge_set_torso(handle_.get(), &def)); }

muslin_extent Gauge::extent() const { return get(muslin_extent_init, muslin_gauge_get_extent); }
muslin_stretch Gauge::stretch() const { return get(muslin_stretch_init, muslin_gauge_get_stretch); }
muslin_folds Gauge::folds() const { return get(muslin_folds_init, muslin_gauge_get_folds); }

std::vector<Vector3> Gauge::crossings() const {
  uint32_t count = 0;
  check(muslin_gauge_find_crossings(handle_.get(), nullptr, 0, &count));
  std::vector<Vector3> points(count);
  if (count > 0) check(muslin_gauge_find_crossings(handle_.get(), points[0].data(), count, &count));
  return points;
}

muslin_clearance Gauge::clearance(const muslin_shape_def& shape, const Pose& pose,
                                  std::string_view place) const {
  muslin_clearance clearance = defaults(muslin_clearance_init);
  const muslin_pose of_body = to_library(pose);
  check_input(muslin_gauge_get_clearance(handle_.get(), &shape, &of_body, &clearance), place);
  return clearance;
}

uint32_t Gauge::opening_count() const {
  uint32_t count = 0;
  check(muslin_gauge_get_opening_count(handle_.get(), &count));
  return count;
}

std::vector<Opening> Gauge::openings() const {
  std::vector<Opening> list(opening_count());
  muslin_opening opening = defaults(muslin_opening_init);
  for (uint32_t index = 0; index < list.size(); ++index) {
    check(muslin_gauge_get_opening(handle_.get(), index, &opening));
    list[index] = {{opening.vertices, opening.vertices + opening.vertex_count}, load_vector(opening.center)};
  }
  return list;
}

double Gauge::opening_gap(size_t opening, const Vector3& across, const Vector3& forward) const {
  double gap = 0;
  check(muslin_gauge_get_opening_gap(handle_.get(), static_cast<uint32_t>(opening), across.data(),
                                     forward.data(), &gap));
  return gap;
}

std::vector<int32_t> Gauge::winding(std::span<const Vector3> points, std::string_view place) const {
  if (points.empty()) return {};
  std::vector<int32_t> numbers(points.size());
  const auto count = static_cast<uint32_t>(points.size());
  check_input(muslin_gauge_get_winding(handle_.get(), points[0].data(), count, numbers.data()), place);
  return numbers;
}

uint32_t Gauge::cap_crossings(const muslin_shape_def& shape, const Pose& pose) const {
  const uint32_t capacity = opening_count();
  std::vector<uint32_t> counts(capacity);
  const muslin_pose of_body = to_library(pose);
  check(muslin_gauge_get_cap_crossings(handle_.get(), &shape, &of_body, counts.data(), capacity));
  return std::reduce(counts.begin(), counts.end());
}

}  // namespace muslin::tools
