#include "tools/measure/survey_files.h"

#include <charconv>
#include <nlohmann/json.hpp>

namespace muslin::tools {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kSurveyFormat = 1;

Json point_json(const Vector3& p) { return {p.x(), p.y(), p.z()}; }

Json moment_json(const Snapshot& moment) {
  Json json;
  json["time"] = moment.time;
  json["landmarks"] = Json::object();
  json["held"] = Json::object();
  json["outline"] = Json::array();
  for (const auto& [name, position] : moment.landmarks) json["landmarks"][name] = point_json(position);
  for (const auto& [gripper, vertices] : moment.holds) json["held"][gripper] = vertices;
  for (const Vector3& point : moment.outline) json["outline"].push_back(point_json(point));
  return json;
}

Json cloth_json(const ClothSurvey& cloth) {
  Json json;
  json["name"] = cloth.name;
  for (const Series& series : cloth.series) {
    json["series"][series.topic.key()] = {{"unit", series.topic.measure->unit->si_name},
                                          {"start", series.values.front()},
                                          {"end", series.values.back()},
                                          {"least", series.least()},
                                          {"greatest", series.greatest()},
                                          {"at", series.at_moments}};
  }
  json["figures"] = Json::object();
  for (const auto& [topic, value] : cloth.figures)
    json["figures"][topic.key()] = {{"unit", topic.measure->unit->si_name}, {"value", value}};
  for (const Snapshot& moment : cloth.moments) json["moments"].push_back(moment_json(moment));
  return json;
}

/// The shortest text that reads back as the same number.
std::string exact(double value) {
  std::array<char, 32> buffer{};
  return {buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), value).ptr};
}

std::string heading_cell(std::string_view heading) {
  std::string cell = "\"";
  for (const char c : printable(heading)) {
    // Where semicolons separate cells, a spreadsheet starts one here in spite of the quotes.
    if (cell.ends_with(';') && std::string_view("=+-@\" ").find(c) != std::string_view::npos) cell += '\'';
    cell.append(c == '"' ? 2 : 1, c);
  }
  return cell + '"';
}

}  // namespace

std::string summary_json(const Survey& survey) {
  Json json;
  json["format"] = kSurveyFormat;
  json["frames"] = survey.times.size();
  json["last_frame_time"] = survey.times.back();
  json["motion"] = survey.motion ? Json{survey.motion->from, survey.motion->until} : Json();
  json["warnings"] = survey.warnings;
  for (const ClothSurvey& cloth : survey.cloths) json["cloths"].push_back(cloth_json(cloth));
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string series_csv(const Survey& survey) {
  std::string text = "time";
  for (const ClothSurvey& cloth : survey.cloths) {
    for (const Series& series : cloth.series) {
      // The key comes first, so that a spreadsheet cannot take a name for a formula.
      text += ',' + heading_cell(series.topic.key() + '@' + cloth.name);
    }
  }
  for (size_t frame = 0; frame < survey.times.size(); ++frame) {
    text += '\n' + exact(survey.times[frame]);
    for (const ClothSurvey& cloth : survey.cloths) {
      for (const Series& series : cloth.series) text += ',' + exact(series.values[frame]);
    }
  }
  return text + '\n';
}

}  // namespace muslin::tools
