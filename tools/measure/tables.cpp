#include "tools/measure/tables.h"

#include <functional>
#include <iomanip>

namespace muslin::tools {
namespace {

using Row = std::vector<std::string>;

constexpr const char* kAbsent = "-";
constexpr size_t kMaxVerticesListed = 24;
constexpr DisplayUnit kMetres{"m", "m", 1, 4};

/// The first `left_columns` are aligned to the left, and the others to the right.
std::string lay_out(std::vector<Row> rows, size_t left_columns) {
  std::vector<size_t> widths;
  for (Row& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) {
      row[i] = printable(row[i]);
      widths[i] = std::max(widths[i], count_characters(row[i]));
    }
  }
  std::string text = "\n";
  for (const Row& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - count_characters(row[i]), ' ');
      text += (i > 0 ? "  " : "") + (i < left_columns ? row[i] + padding : padding + row[i]);
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

std::string shown(double value, const DisplayUnit& unit) {
  const double step = std::pow(10, -unit.decimals);
  // Adding zero drops the sign of a negative zero.
  return concat(std::fixed, std::setprecision(unit.decimals),
                std::round(value * unit.scale / step) * step + 0.0);
}

std::string seconds(double time) { return rounded(time, 5) + " s"; }

Row row_for(const Topic& topic) { return {topic.key(), topic.measure->unit->name}; }

std::string describe_run(const Survey& survey) {
  const std::string motion = survey.motion ? concat("bodies move from ", seconds(survey.motion->from), " to ",
                                                    seconds(survey.motion->until))
                                           : "no body moves";
  return concat(printable(survey.folder.string()), ": ", count_of(survey.times.size(), "frame"), " up to ",
                seconds(survey.times.back()), "; ", motion, '\n');
}

std::string format_series(const Survey& survey, const ClothSurvey& cloth, bool with_details) {
  std::vector<Row> rows{{"Cloth " + quote(cloth.name), "", "start"}};
  for (const double time : survey.moments) rows[0].push_back(seconds(time));
  rows[0].insert(rows[0].end(), {"least", "greatest"});
  for (const Series& series : cloth.series) {
    if (series.topic.is_detail && !with_details) continue;
    std::vector<double> values{series.values.front()};
    values.insert(values.end(), series.at_moments.begin(), series.at_moments.end());
    values.insert(values.end(), {series.least(), series.greatest()});
    Row& row = rows.emplace_back(row_for(series.topic));
    for (const double value : values) row.push_back(shown(value, *series.topic.measure->unit));
  }
  return lay_out(std::move(rows), 2);
}

std::string format_figures(const ClothSurvey& cloth) {
  if (cloth.figures.empty()) return "";
  std::vector<Row> rows{{"Whole run"}};
  for (const auto& [topic, value] : cloth.figures)
    rows.emplace_back(row_for(topic)).push_back(shown(value, *topic.measure->unit));
  return lay_out(std::move(rows), 2);
}

std::string format_moment(const Snapshot& moment) {
  std::vector<Row> landmarks{{"Landmarks at " + seconds(moment.time), "x, m", "y, m", "z, m"}};
  for (const auto& [name, p] : moment.landmarks)
    landmarks.push_back({name, shown(p.x(), kMetres), shown(p.y(), kMetres), shown(p.z(), kMetres)});
  std::vector<Row> holds{{"Held at " + seconds(moment.time), "vertices"}};
  for (const auto& [gripper, vertices] : moment.holds) {
    std::string list = vertices.empty() ? "none" : "";
    const size_t listed = std::min(vertices.size(), kMaxVerticesListed);
    for (size_t i = 0; i < listed; ++i) list += concat(vertices[i], ' ');
    if (listed < vertices.size()) list += concat("and ", vertices.size() - listed, " more");
    holds.push_back({gripper, list});
  }
  return (landmarks.size() > 1 ? lay_out(landmarks, 1) : "") + (holds.size() > 1 ? lay_out(holds, 2) : "");
}

/// The topics of `a`, and then those that only `b` has.
template <class Item>
std::vector<Topic> topics_of_either(const std::vector<Item>& a, const std::vector<Item>& b,
                                    bool with_details) {
  std::vector<Topic> topics;
  for (const Item& item : a) topics.push_back(item.topic);
  for (const Item& item : b) {
    if (find_topic(a, item.topic.key()) == nullptr) topics.push_back(item.topic);
  }
  std::erase_if(topics, [&](const Topic& topic) { return topic.is_detail && !with_details; });
  return topics;
}

/// Appends the values of both runs, and their difference if it is wanted. Either item may be null.
template <class Item, class Value>
void add_pair(Row& row, const Item* a, const Item* b, const Value& value_of, bool with_difference) {
  const DisplayUnit& unit = *(a != nullptr ? a : b)->topic.measure->unit;
  for (const Item* item : {a, b}) row.push_back(item != nullptr ? shown(value_of(*item), unit) : kAbsent);
  if (with_difference)
    row.push_back(a != nullptr && b != nullptr ? shown(value_of(*b) - value_of(*a), unit) : kAbsent);
}

std::string compare_cloths(const Survey& run_a, const Survey& run_b, size_t index, bool with_details) {
  const ClothSurvey &a = run_a.cloths[index], &b = run_b.cloths[index];
  std::vector<Row> rows{{"Cloth " + quote(a.name) + (a.name == b.name ? "" : " and " + quote(b.name)), ""},
                        {"", ""}};
  for (size_t m = 0; m < run_a.moments.size(); ++m) {
    rows[0].insert(rows[0].end(), {seconds(run_a.moments[m]), seconds(run_b.moments[m]), ""});
    rows[1].insert(rows[1].end(), {"A", "B", "B - A"});
  }
  rows[0].insert(rows[0].end(), {"least", "least", "greatest", "greatest"});
  rows[1].insert(rows[1].end(), {"A", "B", "A", "B"});
  for (const Topic& topic : topics_of_either(a.series, b.series, with_details)) {
    const Series *of_a = find_topic(a.series, topic.key()), *of_b = find_topic(b.series, topic.key());
    Row& row = rows.emplace_back(row_for(topic));
    for (size_t m = 0; m < run_a.moments.size(); ++m)
      add_pair(
          row, of_a, of_b, [&](const Series& series) { return series.at_moments.at(m); }, true);
    add_pair(row, of_a, of_b, std::mem_fn(&Series::least), false);
    add_pair(row, of_a, of_b, std::mem_fn(&Series::greatest), false);
  }
  std::vector<Row> figures{{"Whole run", "", "A", "B", "B - A"}};
  for (const Topic& topic : topics_of_either(a.figures, b.figures, with_details)) {
    add_pair(figures.emplace_back(row_for(topic)), find_topic(a.figures, topic.key()),
             find_topic(b.figures, topic.key()), std::mem_fn(&Reading::value), true);
  }
  return lay_out(rows, 2) + (figures.size() > 1 ? lay_out(figures, 2) : "");
}

}  // namespace

std::string format_survey(const Survey& survey, bool with_details) {
  std::string text = describe_run(survey);
  for (const ClothSurvey& cloth : survey.cloths) {
    text += format_series(survey, cloth, with_details) + format_figures(cloth);
    for (const Snapshot& moment : cloth.moments) text += format_moment(moment);
  }
  return text;
}

std::string format_comparison(const Survey& a, const Survey& b, bool with_details) {
  std::string text = "A  " + describe_run(a) + "B  " + describe_run(b);
  for (size_t c = 0; c < std::min(a.cloths.size(), b.cloths.size()); ++c)
    text += compare_cloths(a, b, c, with_details);
  return text;
}

}  // namespace muslin::tools
