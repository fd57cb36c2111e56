#include "tests/solver/worlds/workshop.h"

#include <bit>

namespace muslin::test {
namespace {

std::vector<float> read_vertices(muslin_world* world, decltype(muslin_cloth_get_positions)* read) {
  std::vector<float> values;
  for (const uint32_t cloth : ids_of(world, MUSLIN_KIND_CLOTH)) {
    auto info = initialised(muslin_cloth_info_init);
    check(muslin_cloth_get_info(world, cloth, &info));
    const size_t first = values.size();
    values.resize(first + size_t{3} * info.vertex_count);
    check(read(world, cloth, &values[first], info.vertex_count));
  }
  return values;
}

}  // namespace

Indices ids_of(const muslin_world* world, muslin_kind kind) {
  uint32_t count = 0;
  check(muslin_world_get_ids(world, kind, nullptr, 0, &count));
  Indices ids(count);
  check(muslin_world_get_ids(world, kind, ids.data(), count, &count));
  return ids;
}

std::vector<float> positions_of(muslin_world* world) {
  return read_vertices(world, muslin_cloth_get_positions);
}

Bits bits_of(muslin_world* world) {
  auto info = initialised(muslin_world_info_init);
  check(muslin_world_get_info(world, &info));
  Bits bits = {info.substep_count, info.search_count, info.pair_count, info.iteration_count,
               info.linear_iteration_count};
  const auto append = [&](const auto& values) {
    for (const double value : values) bits.push_back(std::bit_cast<uint64_t>(value));
  };
  append(std::array{info.time, info.residual, info.pin_lag, info.substep});
  append(positions_of(world));
  append(read_vertices(world, muslin_cloth_get_velocities));
  for (const uint32_t id : ids_of(world, MUSLIN_KIND_BODY)) {
    const Body body{world, id};
    append(body.pose().position);
    append(body.pose().orientation);
    for (const Vector& v : {body.velocity(), body.spin(), body.wrench().force, body.wrench().torque})
      append(std::array{v.x, v.y, v.z});
  }
  for (const uint32_t id : ids_of(world, MUSLIN_KIND_GRIPPER)) {
    const muslin_gripper_info gripper = Gripper{world, id}.info();
    bits.insert(bits.end(), {static_cast<uint64_t>(gripper.state), gripper.held_count});
    append(gripper.wrench);
  }
  return bits;
}

Snapshot snapshot_of(muslin_world* world) {
  muslin_snapshot* snapshot = nullptr;
  check(muslin_snapshot_create(world, &snapshot));
  return {snapshot, muslin_snapshot_destroy};
}

std::string bytes_of(const Snapshot& snapshot) {
  const void* bytes = nullptr;
  size_t size = 0;
  check(muslin_snapshot_get_bytes(snapshot.get(), &bytes, &size));
  return {static_cast<const char*>(bytes), size};
}

Workshop::Workshop(const muslin_world_def& def)
    : world(def, {.wind = {1, 0.5, 0}, .air_density = 1.2}),
      skin_(sheet(0.04, 0.04, 0.04).moved({-0.03, -0.03, -0.0002})) {
  const Body floor = world.add_body({plane(kZ * -0.0001), box({0.03, -0.03, -0.01}, {0.02, 0.02, 0.0202})});
  skin_shape_ = floor.add(skin_).id;
  const Body padded = world.add_body({sphere({0.05, 0.05, 0.012}, 0.008)});
  const Body driven =
      world.add_body(massive(0.3), {capsule({-0.06, 0.05, 0.02}, {-0.04, 0.05, 0.02}, 0.004)});
  driven.drive(linear_drive(2000, 20));

  Mesh mesh = sheet(0.1, 0.1, 0.025).moved(kZ * 0.0009);
  mesh.points.push_back({1, 2, 3});  // in no triangle
  const Cloth sliding = world.add_cloth(mesh, {.velocity = kX * 0.05});
  lower = sliding.id;
  const Mesh panel = sheet(0.04, 0.03, 0.02);
  const Mesh halves =
      panel.moved(kY * -0.02).joined(panel.moved(kY * 0.02)).turned(kZ, 0.4).moved(kZ * 0.0045);
  ClothOptions options{.fabric = plain_fabric(60, 2e-5), .velocity = {0, 0.1, -0.15}};
  uint32_t partner = panel.points.size();
  for (const uint32_t vertex : panel.where([](Vector p) { return p.y > 0.014; }))
    options.stitches.insert(options.stitches.end(), {vertex, partner++});
  world.ignore(world.add_cloth(halves, options).id, driven.id);

  soft = world
             .add_gripper(padded,
                          {.point = {0.05, 0.05, 0}, .radius = 0.01, .compliance = 0.01, .pad = padded.id})
             .id;
  rigid = world.add_gripper(driven, {.point = {-0.05, 0.05, 0}, .radius = 0.015}).id;
  sliding.pin({0}, floor);
  body_ids_ = {floor.id, padded.id, driven.id};
}

std::vector<float> Workshop::poses(int index, int variant) {
  std::vector<float> values;
  const double progress = (index + 1) * (1 + 0.3 * variant);
  for (const muslin_pose& one : {pose(), pose(kZ * (2e-4 * progress), kZ, 0.003 * progress),
                                 pose({0, 1e-4 * progress, 3e-4 * progress})}) {
    for (const double value : one.position) values.push_back(static_cast<float>(value));
    for (const double value : one.orientation) values.push_back(static_cast<float>(value));
  }
  return values;
}

void Workshop::set_poses(muslin_world* copy, int index, int variant) const {
  const std::vector<float> values = poses(index, variant);
  for (size_t body = 0; body < values.size() / 7; ++body) {
    const float* p = &values[7 * body];
    const muslin_pose target = {{p[0], p[1], p[2]}, {p[3], p[4], p[5], p[6]}};
    check(muslin_body_set_pose(copy, body_ids_[body], &target));
  }
}

void Workshop::act(muslin_world* copy, int index, int variant) const {
  set_poses(copy, index, variant);
  if (index == 1) Gripper{copy, soft}.close();
  if (index == 2) Gripper{copy, rigid}.close();
  if (index == 3) Shape{copy, skin_shape_}.deform(skin_.moved(kZ * 3e-4).points);
  if (index == 4) Gripper{copy, soft}.release(kStep, 2);
  if (index == 6) Body{copy, body_ids_[1]}.add(sphere({0.2, 0, 0.1}, 0.01));
}

Bits Workshop::play(muslin_world* copy, int first, int end, int variant) const {
  Bits history;
  for (int index = first; index < end; ++index) {
    act(copy, index, variant);
    check(muslin_world_step(copy, kStep));
    const Bits now = bits_of(copy);
    history.insert(history.end(), now.begin(), now.end());
  }
  return history;
}

Batch::Batch(muslin_world* model, uint32_t count) : count_(count) {
  muslin_batch* batch = nullptr;
  check(muslin_batch_create(model, count, &batch));
  batch_.reset(batch);
}

muslin_world* Batch::operator[](uint32_t index) const {
  muslin_world* world = nullptr;
  check(muslin_batch_get_world(handle(), index, &world));
  return world;
}

std::vector<muslin_status> Batch::statuses() const {
  std::vector<muslin_status> statuses(count_, -1);
  check(muslin_batch_get_statuses(handle(), statuses.data(), count_));
  return statuses;
}

}  // namespace muslin::test
