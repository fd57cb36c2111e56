#pragma once

#include "tools/common/files.h"
#include "tools/common/image.h"
#include "tools/render/look.h"
#include "tools/render/viewpoint.h"

namespace muslin::tools {

struct OpenRun {
  explicit OpenRun(const std::filesystem::path& folder) : recording(folder), stage(recording.contents()) {}

  /// A run that ends before another holds its last frame.
  [[nodiscard]] FrameHandle at(double time) const {
    return recording.at(std::clamp(time, recording.times().front(), recording.times().back()));
  }

  RunReader recording;
  Stage stage;
};

/// At most a few dozen evenly spread times, with the first and the last, to choose camera and scale from.
std::vector<double> spread_sample(std::span<const double> times);

struct MontageDef {
  std::vector<Style> styles{Style::kShaded};
  Look look;                        ///< Its style and scale are ignored.
  std::optional<double> scale_top;  ///< By default it fits the frames.
  Framing framing;
  int width = 800;  ///< Of each panel.
  int height = 800;
  bool has_labels = true;
  Effort effort;
};

/// Runs, ways of drawing and moments side by side, under one camera and with one scale.
class Montage {
 public:
  /// Camera and scales suit all of `times`. The runs must outlive this.
  Montage(std::span<const OpenRun> runs, MontageDef def, std::span<const double> times);

  /// The panels across and down, for so many moments.
  [[nodiscard]] std::pair<int, int> grid(size_t moments) const;

  [[nodiscard]] Image draw(std::span<const double> moments) const;

 private:
  std::span<const OpenRun> runs_;
  MontageDef def_;
  std::vector<Look> looks_;
  Camera camera_;
};

}  // namespace muslin::tools
