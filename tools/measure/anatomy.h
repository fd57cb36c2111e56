#pragma once

#include "tools/common/files.h"
#include "tools/common/gauge.h"

namespace muslin::tools {

/// Which parts of a cloth are its hem, cuffs and torso, going by its landmarks and where it starts.
/// Positions are those of that cloth alone.
class Anatomy {
 public:
  /// A hem or a cuff: the centre of an opening, or on a single layer a landmark.
  struct Extremity {
    std::string name;
    std::optional<size_t> opening;
    uint32_t vertex = 0;
  };

  /// The gauge must be at `start`.
  Anatomy(const muslin_cloth_entry& cloth, const Gauge& gauge, std::span<const float> start);

  /// Across, up and forward, as u, v and w. The axes of a shirt rotate with it.
  [[nodiscard]] Basis axes(std::span<const float> positions) const;
  /// Nothing if the cloth is too small to have one.
  [[nodiscard]] std::optional<muslin_torso_def> torso(const Gauge& gauge,
                                                      std::span<const float> positions) const;

  [[nodiscard]] const std::vector<Extremity>& extremities() const { return extremities_; }
  [[nodiscard]] std::optional<size_t> hem_opening() const { return hem_opening_; }

  static constexpr const char* kHem = "hem";

 private:
  /// The ends of a shirt's side seams.
  struct Trunk {
    uint32_t underarm_left, underarm_right, hem_left, hem_right;
  };

  std::optional<Trunk> trunk_;
  bool lies_level_ = false;
  std::optional<size_t> hem_opening_;
  std::vector<Extremity> extremities_;
};

inline Vector3 vertex_in(std::span<const float> positions, uint32_t vertex) {
  return load_vector(&positions[size_t{3} * vertex]);
}

}  // namespace muslin::tools
