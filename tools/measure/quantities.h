// The kinds of thing that are measured in a run, and how each is shown.
#pragma once

#include <string>
#include <utility>

namespace muslin::tools {

/// Values are held and stored in SI units. People see them times `scale`, in `name`.
struct DisplayUnit {
  const char* si_name;
  const char* name;
  double scale;
  int decimals;
};

inline constexpr DisplayUnit kCount{"1", "", 1, 0};
inline constexpr DisplayUnit kPercent{"1", "%", 100, 2};
inline constexpr DisplayUnit kMillimetres{"m", "mm", 1e3, 2};
inline constexpr DisplayUnit kSquareCentimetres{"m^2", "cm²", 1e4, 0};

struct Measure {
  const char* key;
  const char* title;
  const DisplayUnit* unit;
};

inline constexpr Measure kFootprint{"footprint", "Footprint", &kSquareCentimetres};
inline constexpr Measure kHeight{"height", "Height of the pile", &kMillimetres};
inline constexpr Measure kStretch{"stretch", "Stretch of the edges", &kPercent};
inline constexpr Measure kCrossings{"crossings", "Crossings", &kCount};
inline constexpr Measure kGap{"gap", "Least gap to each shape", &kMillimetres};
inline constexpr Measure kInside{"inside", "Shapes inside the cloth", &kCount};
inline constexpr Measure kThroughCaps{"through_caps", "Passages through the openings", &kCount};
inline constexpr Measure kHeld{"held", "Held vertices", &kCount};
inline constexpr Measure kHemGap{"hem_gap", "Front-to-back gap at the hem", &kMillimetres};
inline constexpr Measure kSway{"sway", "Sideways from the start", &kMillimetres};
inline constexpr Measure kBroadFolds{"broad_folds", "Depth of broad folds", &kMillimetres};
inline constexpr Measure kFineFolds{"fine_folds", "Depth of fine folds", &kMillimetres};
inline constexpr Measure kLandmarkPlace{"landmark", "Landmarks", &kMillimetres};
inline constexpr Measure kFootprintFraction{"footprint_share", "Last footprint over the first", &kPercent};
inline constexpr Measure kTravel{"travel", "Travel while bodies move", &kMillimetres};
inline constexpr Measure kRangeAtRest{"range_after_stop", "Range after they stop", &kMillimetres};

/// What a value is of.
struct Topic {
  Topic(const Measure* kind, std::string of, bool detail = false)
      : measure(kind), subject(std::move(of)), is_detail(detail) {}

  const Measure* measure;
  std::string subject;  ///< Such as a shape's name. May be empty.
  bool is_detail;       ///< Left out of the plots, and by default of the tables.

  /// Unique within a cloth. It never starts with a name from the scene.
  [[nodiscard]] std::string key() const { return measure->key + (subject.empty() ? "" : '/' + subject); }
};

struct Reading {
  Topic topic;
  double value = 0;
};

}  // namespace muslin::tools
