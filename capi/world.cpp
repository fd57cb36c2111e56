#include "capi/handles.h"
#include "src/runtime/backend_choice.h"
#include "src/scene/start_check.h"
#include "src/scene/wind.h"

using namespace muslin;
using namespace muslin::capi;

namespace {

constexpr std::array<const char*, kStageCount> kStageNames = {"motion",   "search", "bending",   "contact",
                                                              "assembly", "solve",  "separation"};

muslin_world_def default_world() {
  muslin_world_def def{};
  def.device = MUSLIN_ANY_DEVICE;
  return def;
}

void require_index(uint32_t index, size_t count, const char* of_what) {
  if (index >= count) reject("index ", index, " is out of range: there are ", count, " ", of_what);
}

}  // namespace

muslin_status muslin_world_def_init(muslin_world_def* def, size_t size) {
  return initialise(def, size, default_world(), "def");
}

muslin_status muslin_environment_init(muslin_environment* environment, size_t size) {
  return initialise(environment, size, kDefaultEnvironment, "environment");
}

muslin_status muslin_world_info_init(muslin_world_info* info, size_t size) {
  return initialise(info, size, {}, "info");
}

muslin_status muslin_world_create(const muslin_world_def* def, muslin_world** out_world) {
  return guarded([&] {
    muslin_world*& out = required(out_world, "out_world");
    const muslin_world_def settings = read_struct(def, default_world(), "def");
    BackendChoice choice = choose_backend(settings);
    auto stepper = std::make_unique<Stepper>(std::move(choice.backend), settings, 1);
    if (!choice.warning.empty()) stepper->world(0).warn_of_backend(std::move(choice.warning));
    out = new muslin_world{stepper.get(), 0, std::move(stepper)};
  });
}

void muslin_world_destroy(muslin_world* world) {
  if (world != nullptr && world->own) delete world;
}

muslin_status muslin_world_set_environment(muslin_world* world, const muslin_environment* environment) {
  return guarded(
      [&] { Change(world)->set_environment(read_struct(environment, kDefaultEnvironment, "environment")); });
}

muslin_status muslin_world_get_environment(const muslin_world* world, muslin_environment* environment) {
  return guarded([&] { write_struct(environment, settled(world).scene().environment, "environment"); });
}

muslin_status muslin_environment_get_wind(const muslin_environment* environment, double time,
                                          const double* point, double* out_velocity) {
  return guarded([&] {
    const muslin_environment air = read_struct(environment, kDefaultEnvironment, "environment");
    check_environment(air);
    require_range("time", time, -1e12, 1e12);
    const Vector3 place(&required(point, "point"));
    for (const double part : {place.x(), place.y(), place.z()})
      require_range("point", part, -kLargestValue, kLargestValue);
    Vector3::Map(&required(out_velocity, "out_velocity")) = wind_at(air, place, time);
  });
}

muslin_status muslin_world_set_solver(muslin_world* world, const muslin_world_def* def) {
  return guarded([&] { Change(world)->set_solver(read_struct(def, default_world(), "def")); });
}

muslin_status muslin_world_get_ids(const muslin_world* world, muslin_kind kind, uint32_t* out_ids,
                                   uint32_t capacity, uint32_t* out_count) {
  return guarded([&] {
    uint32_t& count = required(out_count, "out_count");
    if (capacity > 0) required(out_ids, "out_ids");
    require_range("kind", kind, MUSLIN_KIND_CLOTH, MUSLIN_KIND_GRIPPER);
    const Scene& scene = settled(world).scene();
    std::array<std::set<uint32_t>, MUSLIN_KIND_GRIPPER + 1> ids;
    for (const Owner& owner : scene.owners()) {
      ids[MUSLIN_KIND_CLOTH].insert(owner.cloth);
      ids[MUSLIN_KIND_BODY].insert(owner.body);
      ids[MUSLIN_KIND_SHAPE].insert(owner.shape);
    }
    for (const Gripper& gripper : scene.grippers) ids[MUSLIN_KIND_GRIPPER].insert(gripper.id);
    ids[kind].erase(0);
    count = ids[kind].size();
    std::copy_n(ids[kind].begin(), std::min(count, capacity), out_ids);
  });
}

muslin_status muslin_world_get_info(const muslin_world* world, muslin_world_info* info) {
  return guarded([&] { write_struct(info, settled(world).info(), "info"); });
}

muslin_status muslin_world_get_warning(const muslin_world* world, uint32_t index, const char** out_text) {
  return guarded([&] {
    const auto& warnings = settled(world).instance.diagnostics.warnings;
    require_index(index, warnings.size(), "warnings");
    required(out_text, "out_text") = warnings[index].c_str();
  });
}

muslin_status muslin_world_get_stage(const muslin_world* world, uint32_t index, const char** out_name,
                                     double* out_seconds) {
  return guarded([&] {
    require_index(index, kStageCount, "stages");
    const char*& name = required(out_name, "out_name");
    required(out_seconds, "out_seconds") =
        1e-9 * static_cast<double>(settled(world).instance.diagnostics.stage_nanoseconds.at(index));
    name = kStageNames.at(index);
  });
}

muslin_status muslin_world_find_crossings(muslin_world* world, double* out_points, uint32_t capacity,
                                          uint32_t* out_count) {
  return guarded([&] {
    uint32_t& count = required(out_count, "out_count");
    if (capacity > 0) required(out_points, "out_points");
    Instance& instance = settled(world).instance;
    instance.read_all_positions();
    const std::vector<Vector3> places = find_cloth_crossings(instance.scene);
    count = places.size();
    for (size_t i = 0; i < std::min(count, capacity); ++i) Vector3::Map(out_points + 3 * i) = places[i];
  });
}

muslin_status muslin_world_ignore_pair(muslin_world* world, uint32_t first_id, uint32_t second_id,
                                       int32_t ignore) {
  return guarded([&] { Change(world)->ignore_pair(first_id, second_id, ignore != 0); });
}

muslin_status muslin_world_get_contacts(muslin_world* world, muslin_contact* out_contacts,
                                        size_t contact_size, uint32_t capacity, uint32_t* out_count) {
  return guarded([&] {
    uint32_t& count = required(out_count, "out_count");
    if (capacity > 0) required(out_contacts, "out_contacts");
    require_range("contact_size", static_cast<double>(contact_size), kFirstSize<muslin_contact>,
                  sizeof(muslin_contact));
    const std::vector<muslin_contact> contacts = settled(world).instance.contacts();
    count = contacts.size();
    for (size_t i = 0; i < std::min(count, capacity); ++i) {
      std::memcpy(reinterpret_cast<char*>(out_contacts) + i * contact_size, &contacts[i], contact_size);
    }
  });
}
