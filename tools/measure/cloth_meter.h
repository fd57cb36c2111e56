#pragma once

#include "tools/common/files.h"
#include "tools/measure/anatomy.h"
#include "tools/measure/quantities.h"
#include "tools/measure/torn_gauge.h"

namespace muslin::tools {

struct NamedPoint {
  std::string name;
  Vector3 position = Vector3::Zero();
};

struct Hold {
  std::string gripper;
  std::vector<uint32_t> vertices;  ///< In the cloth's own numbering.
};

/// All that is measured on one cloth at one time.
struct Snapshot {
  double time = 0;                ///< [s]
  std::vector<Reading> readings;  ///< Of the same topics at every time.
  size_t self_crossings = 0;
  std::vector<NamedPoint> landmarks;
  std::vector<NamedPoint> extremities;  ///< The hem and the cuffs.
  std::vector<Hold> holds;
  std::vector<Vector3> outline;  ///< The hem, or else the longest boundary loop, if there is one.
};

/// Measures one cloth of a run, frame by frame. Throws InputError for what the library refuses.
class ClothMeter {
 public:
  /// `contents` must outlive it. `place` names the run in errors.
  ClothMeter(const muslin_contents& contents, size_t cloth, const muslin_frame& first, std::string place);

  Snapshot measure(const muslin_frame& frame);

  [[nodiscard]] bool has_hem() const { return anatomy_.hem_opening().has_value(); }
  [[nodiscard]] const Basis& starting_axes() const { return starting_axes_; }

 private:
  /// The shapes that one entry of a scene gives: one, or the pieces of a hanger.
  struct ShapeGroup {
    std::string name;
    size_t body;
    std::span<const muslin_shape_entry> shapes;
  };

  void group_shapes();
  [[nodiscard]] std::vector<NamedPoint> find_extremities(std::span<const float> positions) const;
  void measure_group(const Gauge& surface, const ShapeGroup& group, const Pose& pose,
                     const std::string& place, std::vector<Reading>& readings) const;
  void measure_drape(std::span<const float> positions, Snapshot& snapshot) const;

  const muslin_contents& contents_;
  const muslin_cloth_entry& cloth_;
  std::string place_;
  Gauge gauge_;  ///< Of the cloth as it was made, which has the openings.
  TornGauge torn_;
  Anatomy anatomy_;
  Basis starting_axes_;
  std::vector<NamedPoint> starting_extremities_;
  bool has_torso_ = false;
  std::vector<ShapeGroup> groups_;
};

/// The names for crossings of a cloth with itself and with other cloths.
inline constexpr const char* kItself = "self";
inline constexpr const char* kBetweenCloths = "between_cloths";

}  // namespace muslin::tools
