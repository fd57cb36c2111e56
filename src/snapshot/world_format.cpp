#include <utility>

#include "src/snapshot/format.h"

namespace muslin::snapshot {
namespace {

template <class Archive, class Settings>
void settings_fields(Archive& archive, Settings& settings) {
  archive.value("settings/solver", settings.solver);
  archive.value("settings/iterations", settings.iterations);
  archive.value("settings/max_substep", settings.max_substep);
  archive.value("settings/fixed_substep", settings.fixed_substep);
  archive.value("settings/linear_iterations", settings.linear_iterations);
  archive.value("settings/tolerance", settings.tolerance);
  archive.value("settings/integrator", settings.integrator);
  archive.value("settings/structural_springs", settings.structural_springs);
  archive.value("settings/shear_springs", settings.shear_springs);
  archive.value("settings/bending_springs", settings.bending_springs);
  archive.value("settings/spring_stiffness", settings.spring_stiffness);
  archive.value("settings/energy_cap", settings.energy_cap);
  archive.value("settings/velocity_kept", settings.velocity_kept);
  archive.value("settings/marble_radius", settings.marble_radius);
  archive.value("settings/contact_model", settings.contact_model);
  if (archive.has("settings/sleep")) archive.value("settings/sleep", settings.sleep);
}

template <class Archive, class Totals>
void totals_fields(Archive& archive, Totals& totals) {
  archive.value("time", totals.time);
  archive.value("totals/solver", totals.solver);
  archive.value("totals/substep", totals.substep);
  archive.value("totals/substep_count", totals.substep_count);
  archive.value("totals/search_count", totals.search_count);
  archive.value("totals/iterations", totals.iterations);
  archive.value("totals/pair_count", totals.pair_count);
  archive.value("totals/iteration_count", totals.iteration_count);
  archive.value("totals/linear_iteration_count", totals.linear_iteration_count);
  archive.value("totals/residual", totals.residual);
  archive.value("totals/pin_lag", totals.pin_lag);
  archive.value("totals/structural_spring_count", totals.structural_spring_count);
  archive.value("totals/shear_spring_count", totals.shear_spring_count);
  archive.value("totals/bending_spring_count", totals.bending_spring_count);
}

template <class Archive, class Pairs>
void pair_fields(Archive& archive, const std::string& group, Pairs& pairs) {
  archive.length(group + "/count", pairs);
  for (const auto& [name, member] :
       {std::pair("/query_", &PairMemory::query), {"/target_", &PairMemory::target}}) {
    const auto side = member;
    archive.column(
        group + name + "sets", pairs, [&](auto& pair) -> auto& { return (pair.*side).set; });
    archive.column(
        group + name + "owners", pairs, [&](auto& pair) -> auto& { return (pair.*side).owner; });
    archive.column(
        group + name + "indices", pairs, [&](auto& pair) -> auto& { return (pair.*side).index; });
  }
  archive.column(group + "/forces", pairs, &PairMemory::force);
  archive.column(group + "/sticks", pairs, &PairMemory::sticks);
  archive.column(group + "/stops", pairs, &PairMemory::stop);
}

template <class Archive, class Record>
void record_fields(Archive& archive, Record& record) {
  settings_fields(archive, record.settings_);
  totals_fields(archive, record.totals_);
  archive.value("last_id", record.last_id_);
  archive.value("stale", record.stale_);
  archive.value("search_due", record.search_due_);
  archive.value("repeated_warnings", record.repeated_warnings_);
  pair_fields(archive, "friction", record.friction_);
}

template <class Archive, class SomeSchedule>
void schedule_fields(Archive& archive, SomeSchedule& schedule) {
  archive.value("schedule/method", schedule.method);
  archive.value("schedule/substep", schedule.substep);
  archive.value("schedule/iterations", schedule.iterations);
  archive.value("schedule/linear_iterations", schedule.linear_iterations);
  archive.value("schedule/tolerance", schedule.tolerance);
  archive.value("schedule/coarse_levels", schedule.coarse_levels);
  archive.value("schedule/cushion_time", schedule.cushion_time);
  archive.value("schedule/stop_time", schedule.stop_time);
  archive.value("schedule/recovery", schedule.recovery);
  archive.value("schedule/converges", schedule.converges);
}

template <class Archive, class Memory>
void memory_fields(Archive& archive, Memory& memory) {
  schedule_fields(archive, memory.schedule);
  archive.value("origin", memory.origin);
  archive.value("clock", memory.clock);
  archive.value("epoch", memory.epoch);
  archive.column("shape_shifts", memory.shifts, std::identity());
  archive.column("stitch_times", memory.stitch_times, std::identity());
  archive.column("nodes/positions", memory.nodes, &NodeMemory::position);
  archive.column("nodes/remainders", memory.nodes, &NodeMemory::remainder);
  archive.column("nodes/velocities", memory.nodes, &NodeMemory::velocity);
  archive.column("nodes/accelerations", memory.nodes, &NodeMemory::acceleration);
  archive.column("nodes/aims", memory.nodes, &NodeMemory::aim);
  archive.column("nodes/searched_at", memory.nodes, &NodeMemory::searched_at);
  archive.column("nodes/travels", memory.nodes, &NodeMemory::travel);
  archive.column("nodes/starts", memory.nodes, &NodeMemory::start);
  archive.column("nodes/pressed", memory.nodes, &NodeMemory::pressed);
  pair_fields(archive, "pairs", memory.pairs);
  archive.value("pairs/valid", memory.list_valid);
  archive.value("pairs/horizon", memory.horizon);
  archive.value("pairs/age", memory.age);
  if (archive.has("pairs/leeway_share")) archive.value("pairs/leeway_share", memory.leeway_share);
  if (!archive.has("sleep/calm")) return;
  archive.value("sleep/calm", memory.calm);
  archive.column("sleep/rested_at", memory.nodes, &NodeMemory::rested_at);
  archive.list("sleep/loads", memory.loads);
  archive.value("sleep/pin_lag", memory.pin_lag);
}

bool has_memory(const WorldRecord& record) {
  return !record.scene_.cloths.empty() && record.stale_ < Stale::kLayout;
}

SolverMemory read_memory(Reader& archive, const Scene& scene) {
  SolverMemory memory;
  size_t nodes = scene.vertex_count();
  for (const Cloth& cloth : scene.cloths)
    memory.stitch_times.resize(memory.stitch_times.size() + cloth.rest->stitches.size());
  for (const Body& body : scene.bodies) {
    for (const Shape& shape : body.shapes) nodes += shape.points.size();
    memory.shifts.resize(memory.shifts.size() + body.shapes.size());
  }
  memory.nodes.resize(nodes);
  memory_fields(archive, memory);
  check_schedule(memory.schedule);
  const size_t loads =
      memory.calm < kTimeToSleep ? 0 : scene.bodies.size() + memory.shifts.size() + scene.grippers.size();
  if (memory.loads.size() != loads) reject("it has ", memory.loads.size(), " loads for ", loads, " things");
  require_range("the share of leeway", memory.leeway_share, kLeastLeewayShare, 1);
  require_range("the squared pin lag", memory.pin_lag, 0, kLargestValue);
  return memory;
}

/// A time before the start stands for never.
constexpr double kNever = -1;

WorldImage read_image(Reader& archive) {
  WorldImage image;
  WorldRecord& record = image.record;
  record_fields(archive, record);
  check_settings(record.settings_);
  require_range("last_id", record.last_id_, 0, 4e9);
  require_range("stale", static_cast<int>(record.stale_), 0, static_cast<int>(Stale::kStart));
  record.scene_ = read_scene(archive, record.last_id_);

  const std::vector<double> last_seen = archive.get_list<double>("warnings_last_seen");
  require_range("the number of topics", static_cast<double>(last_seen.size()), 0, kTopicCount);
  for (size_t topic = 0; topic < last_seen.size(); ++topic) {
    if (last_seen[topic] != kNever) record.last_seen_[topic] = last_seen[topic];
  }
  std::string warning;
  for (const char letter : archive.get_list<char>("warnings")) {
    if (letter == '\0') {
      record.warnings_.push_back(std::exchange(warning, {}));
    } else {
      warning += letter;
    }
  }
  if (has_memory(record)) {
    image.memory = read_memory(archive, record.scene_);
    image.memory->schedule.adopt(record.settings_);
  }
  archive.finish();
  return image;
}

}  // namespace

std::string write_world(const WorldImage& image) {
  const WorldRecord& record = image.record;
  Writer archive;
  record_fields(archive, record);
  write_scene(archive, record.scene_);
  std::vector<double> last_seen;
  last_seen.reserve(kTopicCount);
  for (const std::optional<double>& time : record.last_seen_) last_seen.push_back(time.value_or(kNever));
  archive.list("warnings_last_seen", last_seen);
  std::vector<char> warnings;
  for (const std::string& warning : record.warnings_)
    warnings.insert(warnings.end(), warning.c_str(), warning.c_str() + warning.size() + 1);
  archive.list("warnings", warnings);
  if (has_memory(record)) memory_fields(archive, image.memory.value());
  return std::move(archive).finish();
}

WorldImage read_world(std::string_view bytes) {
  Reader archive(bytes);
  try {
    return read_image(archive);
  } catch (const Error& error) {
    if (error.status() == MUSLIN_INVALID_SNAPSHOT) throw;
    refuse("the snapshot makes no world: ", error.what());
  }
}

}  // namespace muslin::snapshot
