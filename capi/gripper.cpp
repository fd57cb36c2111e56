#include "capi/handles.h"

using namespace muslin;
using namespace muslin::capi;

namespace {

muslin_gripper_def default_gripper() {
  muslin_gripper_def def{};
  def.radius = 0.02;
  return def;
}

}  // namespace

muslin_status muslin_gripper_def_init(muslin_gripper_def* def, size_t size) {
  return initialise(def, size, default_gripper(), "def");
}

muslin_status muslin_gripper_info_init(muslin_gripper_info* info, size_t size) {
  return initialise(info, size, {}, "info");
}

muslin_status muslin_gripper_create(muslin_world* world, const muslin_gripper_def* def,
                                    muslin_gripper_id* out_gripper) {
  return guarded([&] {
    muslin_gripper_id& out = required(out_gripper, "out_gripper");
    out = Change(world)->add_gripper(read_struct(def, default_gripper(), "def"));
  });
}

muslin_status muslin_gripper_destroy(muslin_world* world, muslin_gripper_id gripper) {
  return guarded([&] { Change(world)->remove_gripper(gripper); });
}

muslin_status muslin_gripper_close(muslin_world* world, muslin_gripper_id gripper) {
  return guarded([&] { Change(world)->close(gripper); });
}

muslin_status muslin_gripper_close_on(muslin_world* world, muslin_gripper_id gripper, muslin_cloth_id cloth,
                                      const uint32_t* vertices, uint32_t count) {
  return guarded([&] { Change(world)->close_on(gripper, cloth, vertex_list(vertices, count)); });
}

muslin_status muslin_gripper_keep(muslin_world* world, muslin_gripper_id gripper, muslin_cloth_id cloth,
                                  const uint32_t* vertices, uint32_t count) {
  return guarded([&] { Change(world)->keep(gripper, cloth, vertex_list(vertices, count)); });
}

muslin_status muslin_gripper_open(muslin_world* world, muslin_gripper_id gripper) {
  return guarded([&] { Change(world)->open(gripper); });
}

muslin_status muslin_gripper_release(muslin_world* world, muslin_gripper_id gripper, double interval,
                                     uint32_t intervals) {
  return guarded([&] { Change(world)->release(gripper, interval, intervals); });
}

muslin_status muslin_gripper_get_info(const muslin_world* world, muslin_gripper_id gripper,
                                      muslin_gripper_info* info) {
  return guarded([&] {
    const Scene& scene = settled(world).scene();
    const Gripper& found = scene.grippers[scene.gripper_index(gripper)];
    muslin_gripper_info value{};
    value.state = found.state;
    for (const Cloth& cloth : scene.cloths) {
      for (const std::optional<Pin>& pin : cloth.pins)
        value.held_count += pin && pin->gripper == gripper ? 1 : 0;
    }
    Vector3::Map(value.point) = scene.tool_point(found);
    std::copy(found.wrench.begin(), found.wrench.end(), value.wrench);
    write_struct(info, value, "info");
  });
}

muslin_status muslin_cloth_get_grippers(const muslin_world* world, muslin_cloth_id cloth,
                                        muslin_gripper_id* out_grippers, uint32_t vertex_capacity) {
  return guarded([&] {
    const Scene& scene = settled(world).scene();
    const auto& pins = scene.cloths[scene.cloth_index(cloth)].pins;
    require_capacity(vertex_capacity, pins.size());
    std::transform(pins.begin(), pins.end(), &required(out_grippers, "out_grippers"),
                   [](const std::optional<Pin>& pin) { return pin ? pin->gripper : 0; });
  });
}
