#include "bench/gpu/player.h"

#include <cmath>
#include <numeric>
#include <stdexcept>

namespace muslin::bench {
namespace {

/// The default fabric with its density and stiffness changed by up to a fifth, differently for each number.
muslin_fabric varied_fabric(uint32_t number) {
  auto fabric = initialised(muslin_fabric_init);
  fabric.density *= 1 + 0.2 * std::sin(number);
  for (double* stiffness : {&fabric.stretch_warp, &fabric.stretch_weft, &fabric.bend_warp, &fabric.bend_weft})
    *stiffness *= 1 + 0.2 * std::cos(number);
  return fabric;
}

}  // namespace

Player::Player(Workload workload, Machine machine, uint32_t world_count, const muslin_world_def* solver)
    : workload_(std::move(workload)) {
  auto def = initialised(muslin_world_def_init);
  def.backend = machine.backend;
  def.thread_count = machine.thread_count;
  model_ = make_world(def);
  muslin_world* model = model_.get();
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

  delays_.assign(world_count, 0);
  vertex_count_ = positions_of(model).size() / 3;
  cloths_ = ids_of(model, MUSLIN_KIND_CLOTH);
  bodies_ = ids_of(model, MUSLIN_KIND_BODY);
  if (bodies_.empty()) throw std::runtime_error("the world has no body to move");
  start_time_ = time_ = info().time;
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
    const std::array<double, 3> offset = workload_.path(time_ - delays_[index], index);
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

void Player::reset_with_new_fabrics(uint32_t count) {
  if (count == 0) return;
  if (!batch_ || count > worlds_.size()) throw std::runtime_error("resets need a batch of as many worlds");
  std::vector<uint32_t> indices(count);
  std::iota(indices.begin(), indices.end(), worlds_.size() - count);
  check(muslin_batch_reset(batch_.get(), indices.data(), count));
  for (const uint32_t index : indices) {
    delays_[index] = time_ - start_time_;
    const muslin_fabric fabric = varied_fabric(++fabrics_given_);
    for (const muslin_cloth_id cloth : cloths_)
      check(muslin_cloth_set_fabric(worlds_[index], cloth, &fabric));
  }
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
