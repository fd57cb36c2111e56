#include "src/io/run/checkpoint.h"

#include <nlohmann/json.hpp>

#include "src/io/formats/text_file.h"
#include "src/io/run/digest.h"
#include "src/io/run/file_names.h"

namespace muslin::io {
namespace {

constexpr std::string_view kCheckpointMagic = "muslin checkpoint ";
constexpr std::string_view kCheckpointFormat = "1 ";
constexpr unsigned kMaxCheckpointGib = 1024;

}  // namespace

// The members' names are the file's keys.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Input, name, value)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Checkpoint, version, inputs, frames, warnings)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SimulationState, events_done, torn_cloths)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Totals, time, last_frame_time, impulses, shape_impulses, step_seconds,
                                   residual_integral, worst_residual, greatest_pin_lag, warnings_taken)

void to_json(nlohmann::json& json, const Route& route) {
  const muslin_pose start = to_library(route.start);
  json = {{"move", route.move}, {"position", start.position}, {"orientation", start.orientation}};
  if (!route.targets) return;
  for (const Vector3& vector : {route.targets->to, route.targets->pivot, route.targets->axis}) {
    for (const double value : vector) json["aim"].push_back(value);
  }
}

void from_json(const nlohmann::json& json, Route& route) {
  muslin_pose start{};
  json.at("position").get_to(start.position);
  json.at("orientation").get_to(start.orientation);
  route = {json.at("move"), from_library(start), {}};
  if (!json.contains("aim")) return;
  const std::array<double, 9> values = json.at("aim");
  route.targets = MoveTargets{load_vector(values.data()), load_vector(&values[3]), load_vector(&values[6])};
}

std::string format_checkpoint(const Checkpoint& checkpoint) {
  const SimulationState& state = checkpoint.state;
  nlohmann::json json = checkpoint;
  json.update(state);
  json.update(state.totals);
  json["routes"] = state.routes;
  const std::string line = json.dump(-1, ' ', true, nlohmann::json::error_handler_t::replace) + '\n';
  return concat(kCheckpointMagic, kCheckpointFormat, Digest().add(line).add(state.snapshot).text(), '\n',
                line) +
         state.snapshot;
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
  try {
    const nlohmann::json json = nlohmann::json::parse(take_line(bytes));
    Checkpoint checkpoint = json;
    json.get_to(checkpoint.state);
    json.get_to(checkpoint.state.totals);
    checkpoint.state.routes = json.value("routes", std::vector<Route>());
    checkpoint.state.snapshot = bytes;
    if (checkpoint.frames == 0) throw InputError(path.string(), ": is damaged: it counts no frames");
    return checkpoint;
  } catch (const nlohmann::json::exception& error) {
    throw InputError(path.string(), ": is damaged: ", error.what());
  }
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
