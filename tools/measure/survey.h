// The measurements of a whole run.
#pragma once

#include "tools/measure/cloth_meter.h"

namespace muslin::tools {

struct Interval {
  double from = 0, until = 0;  ///< [s]
};

struct SurveyOptions {
  std::vector<double> moments;     ///< Times to look at closely. None means the last frame's.
  std::optional<Interval> motion;  ///< When the bodies move. None finds it from their poses.
  double pause = 0.5;              ///< From the motion's end until the hem's range is taken [s].
};

struct Series {
  Topic topic;
  std::vector<double> values;      ///< For each frame.
  std::vector<double> at_moments;  ///< For each moment.

  [[nodiscard]] double least() const { return std::ranges::min(values); }
  [[nodiscard]] double greatest() const { return std::ranges::max(values); }
};

struct ClothSurvey {
  std::string name;
  bool has_hem = false;
  std::vector<Series> series;    ///< Those of one measure are together.
  std::vector<Reading> figures;  ///< Of the run as a whole.
  Snapshot start;
  std::vector<Snapshot> moments;
};

struct Survey {
  std::filesystem::path folder;
  std::vector<double> times;
  std::vector<double> moments;  ///< At least one.
  std::optional<Interval> motion;
  std::vector<ClothSurvey> cloths;
  Warnings warnings;
};

/// Reads one frame at a time. Throws InputError for a damaged folder, or a time that is not in the run.
Survey survey_run(const std::filesystem::path& folder, const SurveyOptions& options = {});

/// The item of a list of series or readings with that key, or null.
template <class Item>
const Item* find_topic(const std::vector<Item>& list, std::string_view key) {
  const auto found = std::ranges::find_if(list, [&](const Item& item) { return item.topic.key() == key; });
  return found == list.end() ? nullptr : &*found;
}

}  // namespace muslin::tools
