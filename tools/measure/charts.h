// Line charts, as SVG.
#pragma once

#include <array>
#include <string>
#include <vector>

namespace muslin::tools {

struct Curve {
  std::string label;  ///< Empty leaves it out of the legend.
  std::vector<std::array<double, 2>> points;
  size_t colour = 0;  ///< Index into a palette, which repeats.
  bool dashed = false;
};

struct Chart {
  std::string title, x_label, y_label;
  std::vector<Curve> curves;  ///< With at least one point among them.
  double min_y_range = 1;     ///< Keeps rounding noise from filling the chart.
  bool true_to_scale = false;
};

/// One page with the charts in rows. Every text may hold any bytes, and is shown as text.
std::string draw_charts(const std::vector<std::string>& headings, const std::vector<Chart>& charts);

}  // namespace muslin::tools
