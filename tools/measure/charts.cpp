#include "tools/measure/charts.h"

#include <iomanip>

#include "src/geometry/algebra.h"
#include "src/support/text.h"

namespace muslin::tools {
namespace {

// Sizes are in pixels. A cell holds a chart's title, plot, axes and legend.
constexpr size_t kColumns = 3;
constexpr double kCellWidth = 456, kPlotLeft = 64, kPlotTop = 34, kPlotWidth = 360, kPlotHeight = 200;
constexpr double kLegendTop = kPlotTop + kPlotHeight + 50, kLine = 16, kHeadingLine = 22;
constexpr size_t kLegendColumns = 2, kMaxLabelLength = 24, kMaxTitleLength = 50, kMaxHeadingLength = 150;
constexpr double kMaxTicks = 7;
constexpr std::array kPalette{"#1668b0", "#d9650b", "#1d9167", "#b83d8a",
                              "#6a51b5", "#8a6d1c", "#3aa8c9", "#555555"};

/// Cut to `longest` characters, and safe within an element.
std::string escaped(std::string_view raw, size_t longest) {
  std::string text = printable(raw);
  if (count_characters(text) > longest) {
    size_t end = 0;
    while (count_characters(std::string_view(text).substr(0, end + 1)) < longest) ++end;
    text = text.substr(0, end) + "…";
  }
  replace_all(text, "&", "&amp;");
  replace_all(text, "<", "&lt;");
  replace_all(text, ">", "&gt;");
  return text;
}

struct Range {
  double low, high;

  [[nodiscard]] double size() const { return high - low; }
  [[nodiscard]] double fraction(double value) const { return (value - low) / size(); }
  [[nodiscard]] Range widened_to(double min_size) const {
    const double more = std::max(0.0, min_size - size()) / 2;
    return {low - more, high + more};
  }

  /// At multiples of 1, 2 or 5 times a power of ten.
  [[nodiscard]] std::vector<double> ticks() const {
    double step = std::pow(10, std::floor(std::log10(size() / kMaxTicks)));
    for (const double factor : {2.0, 2.5, 2.0}) step *= size() / step > kMaxTicks ? factor : 1;
    std::vector<double> values;
    const double first = std::ceil(low / step);
    for (int k = 0; k <= kMaxTicks && (first + k) * step <= high; ++k)
      values.push_back((first + k) * step + 0.0);
    return values;
  }
};

std::array<Range, 2> fit_ranges(const Chart& chart) {
  Bounds box;
  for (const Curve& curve : chart.curves) {
    for (const auto& [x, y] : curve.points) box.extend(Vector3{x, y, 0});
  }
  Range x{box.min().x(), box.max().x()}, y{box.min().y(), box.max().y()};
  y = y.widened_to(chart.min_y_range);
  if (box.min().y() >= 0 && y.low < 0) y = {0, y.size()};
  y = y.widened_to(1.1 * y.size());
  if (!chart.true_to_scale) return {x.size() > 0 ? x : x.widened_to(1), y};
  const double per_pixel = std::max(1.1 * x.size() / kPlotWidth, y.size() / kPlotHeight);
  return {x.widened_to(per_pixel * kPlotWidth), y.widened_to(per_pixel * kPlotHeight)};
}

size_t count_legend_lines(const Chart& chart) {
  const auto labels =
      std::ranges::count_if(chart.curves, [](const Curve& curve) { return !curve.label.empty(); });
  return (static_cast<size_t>(labels) + kLegendColumns - 1) / kLegendColumns;
}

class Page {
 public:
  Page() { body_ << std::fixed << std::setprecision(1); }

  void text(double x, double y, const std::string& safe_text, std::string_view attributes = "") {
    body_ << "<text x='" << x << "' y='" << y << "' " << attributes << '>' << safe_text << "</text>\n";
  }

  void chart(const Chart& chart, double left, double top) {
    body_ << "<g transform='translate(" << left << ' ' << top << ")'>\n";
    text(kPlotLeft, kPlotTop - 10, escaped(chart.title, kMaxTitleLength), "font-weight='bold'");
    const auto [x_range, y_range] = fit_ranges(chart);
    axes(chart, x_range, y_range);
    size_t listed = 0;
    for (const Curve& curve : chart.curves) {
      Points points;
      for (const auto& [x, y] : curve.points) points.push_back({to_x(x_range, x), to_y(y_range, y)});
      if (points.size() == 1) points.push_back(points[0]);  // which the round caps show as a dot
      line(points, kPalette[curve.colour % kPalette.size()], 1.6, curve.dashed);
      if (!curve.label.empty()) legend_entry(curve, listed++);
    }
    body_ << "</g>\n";
  }

  [[nodiscard]] std::string finish(double width, double height) const {
    return concat("<?xml version='1.0' encoding='UTF-8'?>\n<svg xmlns='http://www.w3.org/2000/svg' width='",
                  width, "' height='", height, "' viewBox='0 0 ", width, ' ', height,
                  "' font-family='sans-serif' font-size='12' fill='#222222'>\n<rect width='", width,
                  "' height='", height, "' fill='white'/>\n", body_.str(), "</svg>\n");
  }

 private:
  using Points = std::vector<std::array<double, 2>>;

  static double to_x(const Range& range, double value) {
    return kPlotLeft + kPlotWidth * range.fraction(value);
  }
  static double to_y(const Range& range, double value) {
    return kPlotTop + kPlotHeight * (1 - range.fraction(value));
  }

  void line(const Points& points, std::string_view colour, double width, bool dashed = false) {
    body_ << "<polyline fill='none' stroke-linecap='round' stroke-linejoin='round' stroke='" << colour
          << "' stroke-width='" << width << (dashed ? "' stroke-dasharray='4 4" : "") << "' points='";
    for (const auto& [x, y] : points) body_ << x << ',' << y << ' ';
    body_ << "'/>\n";
  }

  void axes(const Chart& chart, const Range& x_range, const Range& y_range) {
    constexpr double kRight = kPlotLeft + kPlotWidth, kBottom = kPlotTop + kPlotHeight;
    for (const double value : x_range.ticks()) {
      const double x = to_x(x_range, value);
      line({{x, kPlotTop}, {x, kBottom}}, "#e4e4e4", 1);
      text(x, kBottom + kLine, concat(value), "text-anchor='middle'");
    }
    for (const double value : y_range.ticks()) {
      const double y = to_y(y_range, value);
      line({{kPlotLeft, y}, {kRight, y}}, "#e4e4e4", 1);
      text(kPlotLeft - 6, y + 4, concat(value), "text-anchor='end'");
    }
    line({{kPlotLeft, kPlotTop}, {kPlotLeft, kBottom}, {kRight, kBottom}}, "#888888", 1);
    text(kPlotLeft + kPlotWidth / 2, kBottom + 2 * kLine, escaped(chart.x_label, kMaxLabelLength),
         "text-anchor='middle'");
    text(-(kPlotTop + kPlotHeight / 2), kLine, escaped(chart.y_label, kMaxLabelLength),
         "text-anchor='middle' transform='rotate(-90)'");
  }

  void legend_entry(const Curve& curve, size_t index) {
    const size_t row = index / kLegendColumns;
    const double x = kPlotLeft + static_cast<double>(index % kLegendColumns) * kPlotWidth / kLegendColumns;
    const double y = kLegendTop + static_cast<double>(row) * kLine;
    line({{x, y - 4}, {x + 20, y - 4}}, kPalette[curve.colour % kPalette.size()], 2, curve.dashed);
    text(x + 26, y, escaped(curve.label, kMaxLabelLength));
  }

  std::ostringstream body_;
};

}  // namespace

std::string draw_charts(const std::vector<std::string>& headings, const std::vector<Chart>& charts) {
  Page page;
  double top = 6;
  for (const std::string& heading : headings)
    page.text(kLine, top += kHeadingLine, escaped(heading, kMaxHeadingLength), "font-size='15'");
  for (size_t first = 0; first < charts.size(); first += kColumns) {
    size_t legend_lines = 0;
    for (size_t i = first; i < std::min(first + kColumns, charts.size()); ++i) {
      page.chart(charts[i], static_cast<double>(i - first) * kCellWidth, top);
      legend_lines = std::max(legend_lines, count_legend_lines(charts[i]));
    }
    top += kLegendTop + static_cast<double>(legend_lines) * kLine;
  }
  return page.finish(kColumns * kCellWidth, top);
}

}  // namespace muslin::tools
