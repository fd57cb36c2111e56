#include "src/io/run/checkpoint.h"

#include <nlohmann/json.hpp>

#include "src/io/formats/json_file.h"
#include "src/io/formats/text_file.h"
#include "src/io/run/digest.h"
#include "src/io/run/file_names.h"

namespace muslin::io {
namespace {

constexpr std::string_view kCheckpointMagic = "muslin checkpoint ";
constexpr std::string_view kCheckpointFormat = "1 ";
constexpr unsigned kMaxCheckpointGib = 1024;
constexpr uint32_t kMaxIndex = std::numeric_limits<uint32_t>::max();

/// Calls `visit(key, value)` for each of the plain numbers.
template <class Totals, class Visit>
void for_each_total(Totals& totals, const Visit& visit) {
  visit("time", totals.time);
  visit("last_frame_time", totals.last_frame_time);
  visit("step_seconds", totals.step_seconds);
  visit("residual_integral", totals.residual_integral);
  visit("worst_residual", totals.worst_residual);
  visit("greatest_pin_lag", totals.greatest_pin_lag);
}

nlohmann::json route_json(const Route::State& route) {
  const muslin_pose start = to_library(route.start);
  nlohmann::json json{{"move", route.move}, {"position", start.position}, {"orientation", start.orientation}};
  if (route.targets) {
    const auto& [to, pivot, axis] = *route.targets;
    json["aim"] =
        std::array{to.x(), to.y(), to.z(), pivot.x(), pivot.y(), pivot.z(), axis.x(), axis.y(), axis.z()};
  }
  return json;
}

Route::State read_route(const JsonField& field) {
  muslin_pose start{};
  field.at("position").numbers(start.position);
  field.at("orientation").numbers(start.orientation);
  Route::State route{field.at("move").whole_number(0, kMaxIndex), from_library(start), {}};
  if (const auto targets = field.find("aim")) {
    std::array<double, 9> values{};
    targets->numbers(values);
    route.targets = MoveTargets{load_vector(values.data()), load_vector(&values[3]), load_vector(&values[6])};
  }
  return route;
}

std::vector<uint32_t> read_indices(const JsonField& list) {
  std::vector<uint32_t> indices;
  for (const JsonField& field : list.elements()) indices.push_back(field.whole_number(0, kMaxIndex));
  return indices;
}

std::vector<Wrench> read_wrenches(const JsonField& list) {
  std::vector<Wrench> wrenches;
  for (const JsonField& field : list.elements()) field.numbers(wrenches.emplace_back());
  return wrenches;
}

}  // namespace

std::string format_checkpoint(const Checkpoint& checkpoint) {
  const SimulationState& state = checkpoint.state;
  nlohmann::json json{{"version", checkpoint.version},
                      {"frames", checkpoint.frames},
                      {"warnings", checkpoint.warnings},
                      {"impulses", state.totals.impulses},
                      {"shape_impulses", state.totals.shape_impulses},
                      {"warnings_taken", state.totals.warnings_taken},
                      {"events_done", state.events_done},
                      {"torn_cloths", state.torn_cloths}};
  for_each_total(state.totals, [&](const char* key, double value) { json[key] = value; });
  for (const auto& [name, value] : checkpoint.inputs)
    json["inputs"].push_back({{"name", name}, {"value", value}});
  for (const Route::State& route : state.routes) json["routes"].push_back(route_json(route));

  const std::string line = json.dump(-1, ' ', true, nlohmann::json::error_handler_t::replace) + '\n';
  return concat(kCheckpointMagic, kCheckpointFormat, Digest().add(line).add(state.snapshot).text(), '\n',
                line) +
         state.snapshot;
}

Checkpoint parse_checkpoint_body(std::string_view bytes, const std::filesystem::path& path) {
  const JsonField root = JsonField::parse(take_line(bytes), path);
  Checkpoint checkpoint;
  checkpoint.version = root.at("version").text();
  checkpoint.frames = root.at("frames").whole_number(1, kMaxIndex);
  for (const JsonField& input : root.elements_of("inputs"))
    checkpoint.inputs.push_back({input.at("name").text(), input.at("value").text()});
  for (const JsonField& warning : root.at("warnings").elements())
    checkpoint.warnings.push_back(warning.text());

  SimulationState& state = checkpoint.state;
  for_each_total(state.totals, [&](const char* key, double& value) { value = root.at(key).number(); });
  state.totals.impulses = read_wrenches(root.at("impulses"));
  state.totals.shape_impulses = read_wrenches(root.at("shape_impulses"));
  state.totals.warnings_taken = root.at("warnings_taken").whole_number(0, kMaxIndex);
  for (const JsonField& route : root.elements_of("routes")) state.routes.push_back(read_route(route));
  state.events_done = read_indices(root.at("events_done"));
  state.torn_cloths = read_indices(root.at("torn_cloths"));
  state.snapshot = bytes;
  return checkpoint;
}

Checkpoint parse_checkpoint(std::string_view bytes, const std::filesystem::path& path) {
  std::string_view first = take_line(bytes);
  if (!first.starts_with(kCheckpointMagic))
    throw InputError(path.string(), ": is damaged or is no checkpoint, so the run cannot be resumed");
  first.remove_prefix(kCheckpointMagic.size());
  if (!first.starts_with(kCheckpointFormat))
    throw InputError(path.string(),
                     ": is damaged or from a later version of Muslin, so the run cannot be resumed");
  if (first.substr(kCheckpointFormat.size()) != Digest().add(bytes).text())
    throw InputError(path.string(), ": is damaged, so the run cannot be resumed");
  return parse_checkpoint_body(bytes, path);
}

Checkpoint read_checkpoint(const std::filesystem::path& folder) {
  std::error_code ignored;
  const std::filesystem::path path = folder / kCheckpointName;
  if (std::filesystem::exists(path, ignored))
    return parse_checkpoint(read_whole_file(path, kMaxCheckpointGib), path);

  if (!std::filesystem::exists(folder / kReportName, ignored))
    throw InputError(folder.string(), ": has no run to resume; leave out --resume to start one");
  throw InputError(folder.string(), ": cannot be resumed: it has no ", kCheckpointName,
                   ". Its frames can still be read; leave out --resume to run the scene again");
}

}  // namespace muslin::io
