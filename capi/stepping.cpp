// Batches, and stepping them and single worlds.
#include <cstdio>
#include <utility>

#include "capi/handles.h"
#include "src/runtime/backend_choice.h"

using namespace muslin;
using namespace muslin::capi;

struct muslin_batch {
  muslin_batch(World& source, uint32_t count)
      : stepper(choose_backend(source.instance.settings).backend, source.instance.settings, count),
        model(source.instance.settings, stepper.pool()) {
    model.restore(source.instance.image());
    model.instance.save();
    stepper.set_model(model);
    handles.reserve(count);
    for (size_t index = 0; index < count; ++index) {
      stepper.world(index).copy_from(model);
      handles.push_back({&stepper, index, nullptr});
    }
  }

  Stepper stepper;
  World model;
  std::vector<muslin_world> handles;
};

namespace {

constexpr uint32_t kMaxWorlds = 1U << 20U;

void enqueue(Stepper& stepper, WorldRange range, double seconds, const muslin_exchange* given) {
  const muslin_exchange exchange = given == nullptr ? muslin_exchange{} : read_struct(given, {}, "exchange");
  require_range("body_capacity", exchange.body_capacity, 0, INT32_MAX);
  require_range("vertex_capacity", exchange.vertex_capacity, 0, INT32_MAX);
  require_range("gripper_capacity", exchange.gripper_capacity, 0, INT32_MAX);
  const Exchange arrays = {static_cast<int>(exchange.body_capacity),
                           static_cast<int>(exchange.vertex_capacity),
                           exchange.poses,
                           exchange.positions,
                           exchange.velocities,
                           exchange.wrenches,
                           exchange.stalled,
                           static_cast<int>(exchange.gripper_capacity),
                           exchange.grippers,
                           exchange.resets};
  stepper.enqueue(range, seconds, arrays, {exchange.stream, exchange.synchronize != 0});
}

void tell_failure(const muslin_world& handle) {
  World& world = handle.stepper->world(handle.index);
  if (!std::exchange(world.driver.failure_is_news, false)) return;
  const std::exception_ptr failure = world.driver.failure;
  handle.stepper->publish({handle.index, 1});
  std::rethrow_exception(failure);
}

muslin_status tell_failures(Stepper& stepper) noexcept {
  size_t count = 0;
  size_t first = 0;
  for (size_t index = stepper.all().count; index-- > 0;) {
    if (!std::exchange(stepper.world(index).driver.failure_is_news, false)) continue;
    first = index;
    ++count;
  }
  if (count == 0) return MUSLIN_OK;
  const Failure failure = failure_of(stepper.world(first).driver.failure);
  std::array<char, 1024> message{};
  std::snprintf(message.data(), message.size(), "%zu of %zu worlds failed. World %zu: %s", count,
                stepper.all().count, first, failure.message);
  stepper.publish(stepper.all());
  return record_failure(failure.status, message.data());
}

void require_world(const muslin_batch& batch, uint32_t index) {
  if (index >= batch.handles.size())
    reject("index ", index, " is out of range: the batch has ", batch.handles.size(), " worlds");
}

}  // namespace

muslin_status muslin_world_step(muslin_world* world, double seconds) {
  return guarded([&] {
    required(world, "world").stepper->step({world->index, 1}, seconds);
    tell_failure(*world);
  });
}

muslin_status muslin_exchange_init(muslin_exchange* exchange, size_t size) {
  return initialise(exchange, size, {}, "exchange");
}

muslin_status muslin_world_enqueue_step(muslin_world* world, double seconds,
                                        const muslin_exchange* exchange) {
  return guarded([&] {
    Stepper& stepper = *required(world, "world").stepper;
    enqueue(stepper, {world->index, 1}, seconds, exchange);
  });
}

muslin_status muslin_world_wait(muslin_world* world) {
  return guarded([&] {
    required(world, "world").stepper->wait_or_prepare({world->index, 1});
    tell_failure(*world);
  });
}

muslin_status muslin_batch_create(muslin_world* model, uint32_t count, muslin_batch** out_batch) {
  return guarded([&] {
    muslin_batch*& out = required(out_batch, "out_batch");
    require_range("count", count, 1, kMaxWorlds);
    required(model, "model");
    out = new muslin_batch(settled(model), count);
  });
}

void muslin_batch_destroy(muslin_batch* batch) { delete batch; }

muslin_status muslin_batch_get_world(muslin_batch* batch, uint32_t index, muslin_world** out_world) {
  return guarded([&] {
    require_world(required(batch, "batch"), index);
    required(out_world, "out_world") = &batch->handles[index];
  });
}

muslin_status muslin_batch_step(muslin_batch* batch, double seconds) {
  const muslin_status status =
      guarded([&] { required(batch, "batch").stepper.step(batch->stepper.all(), seconds); });
  return status == MUSLIN_OK ? tell_failures(batch->stepper) : status;
}

muslin_status muslin_batch_enqueue_step(muslin_batch* batch, double seconds,
                                        const muslin_exchange* exchange) {
  return guarded([&] {
    Stepper& stepper = required(batch, "batch").stepper;
    enqueue(stepper, stepper.all(), seconds, exchange);
  });
}

muslin_status muslin_batch_wait(muslin_batch* batch) {
  const muslin_status status =
      guarded([&] { required(batch, "batch").stepper.wait_or_prepare(batch->stepper.all()); });
  return status == MUSLIN_OK ? tell_failures(batch->stepper) : status;
}

muslin_status muslin_batch_get_statuses(muslin_batch* batch, muslin_status* out_statuses,
                                        uint32_t world_capacity) {
  return guarded([&] {
    const size_t count = required(batch, "batch").handles.size();
    required(out_statuses, "out_statuses");
    if (world_capacity < count)
      reject("world_capacity is ", world_capacity, ", but the batch has ", count, " worlds");
    batch->stepper.wait();
    for (size_t index = 0; index < count; ++index)
      out_statuses[index] = failure_of(batch->stepper.world(index).driver.failure).status;
  });
}

muslin_status muslin_batch_reset(muslin_batch* batch, const uint32_t* indices, uint32_t count) {
  return guarded([&] {
    if (indices == nullptr) count = required(batch, "batch").handles.size();
    for (size_t k = 0; indices != nullptr && k < count; ++k)
      require_world(required(batch, "batch"), indices[k]);
    Stepper& stepper = required(batch, "batch").stepper;
    const Change change(stepper, stepper.all());
    for (size_t k = 0; k < count; ++k)
      batch->stepper.world(indices == nullptr ? k : indices[k]).copy_from(batch->model);
  });
}
