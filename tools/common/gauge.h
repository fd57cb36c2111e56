#pragma once

#include <memory>
#include <span>
#include <vector>

#include "src/support/library.h"

namespace muslin::tools {

struct Opening {
  std::vector<uint32_t> vertices;
  Vector3 center = Vector3::Zero();
};

/// Owns a muslin_gauge. Where a call takes a `place`, the library's refusal becomes an InputError that names
/// it.
class Gauge {
 public:
  Gauge(const muslin_cloth_def& def, std::string_view place);

  void set_positions(std::span<const float> positions, std::string_view place);
  void set_torso(const muslin_torso_def& def);

  [[nodiscard]] muslin_extent extent() const;
  [[nodiscard]] muslin_stretch stretch() const;
  [[nodiscard]] muslin_folds folds() const;
  [[nodiscard]] std::vector<Vector3> crossings() const;
  [[nodiscard]] muslin_clearance clearance(const muslin_shape_def& shape, const Pose& pose,
                                           std::string_view place) const;
  [[nodiscard]] std::vector<Opening> openings() const;
  [[nodiscard]] double opening_gap(size_t opening, const Vector3& across, const Vector3& forward) const;
  [[nodiscard]] std::vector<int32_t> winding(std::span<const Vector3> points, std::string_view place) const;
  /// Over all openings.
  [[nodiscard]] uint32_t cap_crossings(const muslin_shape_def& shape, const Pose& pose) const;

 private:
  [[nodiscard]] uint32_t opening_count() const;

  template <class Struct>
  [[nodiscard]] Struct get(muslin_status (*init)(Struct*, size_t),
                           muslin_status (*fill)(const muslin_gauge*, Struct*)) const {
    Struct value = defaults(init);
    check(fill(handle_.get(), &value));
    return value;
  }

  std::unique_ptr<muslin_gauge, decltype(&muslin_gauge_destroy)> handle_{nullptr, muslin_gauge_destroy};
};

}  // namespace muslin::tools
