#include "bench/gpu/player.h"

#include <stdexcept>

namespace muslin::bench {

Player::Player(Workload workload, muslin_backend backend, uint32_t world_count,
               const muslin_world_def* solver)
    : workload_(std::move(workload)) {
  auto def = initialised(muslin_world_def_init);
  def.backend = backend;
  muslin_world* model = nullptr;
  check(muslin_world_create(&def, &model));
  model_.reset(model);
  check(muslin_world_restore(model, workload_.start.get()));
  if (solver != nullptr) check(muslin_world_set_solver(model, solver));

  worlds_.assign(world_count, model);
  if (world_count != 1) {
    muslin_batch* batch = nullptr;
    check(muslin_batch_create(model, world_count, &batch));
    batch_.reset(batch);
    for (uint32_t index = 0; index < world_count; ++index)
      check(muslin_batch_get_world(batch, index, &worlds_[index]));
  }

  for (const muslin_cloth_id cloth : ids_of(MUSLIN_KIND_CLOTH)) vertex_count_ += vertices_of(cloth);
  bodies_ = ids_of(MUSLIN_KIND_BODY);
  if (bodies_.empty()) throw std::runtime_error("the world has no body to move");
  time_ = info().time;
  check(muslin_body_get_pose(model, bodies_[0], &home_));
  for (int axis = 0; axis < 3; ++axis) home_.position[axis] -= workload_.path(time_, 0)[axis];
}

void Player::advance(double seconds, StepCall call) {
  time_ += seconds;
  const muslin_exchange* exchange = nullptr;
  if (call == StepCall::kExchange) {
    if (buffers_.empty()) prepare_exchange();
    exchange = &exchange_;
  }
  for (uint32_t index = 0; exchange == nullptr && index < worlds_.size(); ++index) {
    const std::array<double, 3> offset = workload_.path(time_, index);
    muslin_pose pose = home_;
    for (int axis = 0; axis < 3; ++axis) pose.position[axis] += offset[axis];
    check(muslin_body_set_pose(worlds_[index], bodies_[0], &pose));
  }
  if (call == StepCall::kStep) {
    check(batch_ ? muslin_batch_step(batch_.get(), seconds) : muslin_world_step(model_.get(), seconds));
  } else {
    check(batch_ ? muslin_batch_enqueue_step(batch_.get(), seconds, exchange)
                 : muslin_world_enqueue_step(model_.get(), seconds, exchange));
  }
}

void Player::wait() { check(batch_ ? muslin_batch_wait(batch_.get()) : muslin_world_wait(model_.get())); }

muslin_world_info Player::info() const {
  auto info = initialised(muslin_world_info_init);
  check(muslin_world_get_info(worlds_.back(), &info));
  return info;
}

std::vector<float> Player::positions() const {
  std::vector<float> all;
  for (const muslin_cloth_id cloth : ids_of(MUSLIN_KIND_CLOTH)) {
    const size_t first = all.size();
    const uint32_t count = vertices_of(cloth);
    all.resize(first + size_t{3} * count);
    check(muslin_cloth_get_positions(worlds_.back(), cloth, all.data() + first, count));
  }
  return all;
}

std::vector<uint32_t> Player::ids_of(muslin_kind kind) const {
  uint32_t count = 0;
  check(muslin_world_get_ids(worlds_.back(), kind, nullptr, 0, &count));
  std::vector<uint32_t> ids(count);
  check(muslin_world_get_ids(worlds_.back(), kind, ids.data(), count, &count));
  return ids;
}

uint32_t Player::vertices_of(muslin_cloth_id cloth) const {
  auto info = initialised(muslin_cloth_info_init);
  check(muslin_cloth_get_info(worlds_.back(), cloth, &info));
  return info.vertex_count;
}

void* Player::add_buffer(size_t bytes) {
  muslin_buffer* buffer = nullptr;
  check(muslin_buffer_create(worlds_.back(), bytes, &buffer));
  buffers_.emplace_back(buffer, muslin_buffer_destroy);
  void* pointer = nullptr;
  int32_t device = 0;
  check(muslin_buffer_get_pointer(buffer, &pointer, &device));
  return pointer;
}

void Player::prepare_exchange() {
  std::vector<float> poses;
  for (muslin_world* world : worlds_) {
    for (const muslin_body_id body : bodies_) {
      muslin_pose pose{};
      check(muslin_body_get_pose(world, body, &pose));
      for (const double value : pose.position) poses.push_back(static_cast<float>(value));
      for (const double value : pose.orientation) poses.push_back(static_cast<float>(value));
    }
  }
  const size_t column = worlds_.size() * sizeof(float);
  exchange_ = initialised(muslin_exchange_init);
  exchange_.body_capacity = bodies_.size();
  exchange_.vertex_capacity = vertex_count_;
  exchange_.poses = static_cast<float*>(add_buffer(poses.size() * sizeof(float)));
  check(muslin_buffer_write(buffers_.back().get(), poses.data(), poses.size() * sizeof(float)));
  exchange_.positions = static_cast<float*>(add_buffer(column * 3 * vertex_count_));
  exchange_.wrenches = static_cast<float*>(add_buffer(column * 6 * bodies_.size()));
  exchange_.stalled = static_cast<int32_t*>(add_buffer(worlds_.size() * sizeof(int32_t)));
}

}  // namespace muslin::bench
