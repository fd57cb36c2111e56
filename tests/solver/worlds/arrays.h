// The arrays of an exchange, in a backend's memory.
#pragma once

#include "tests/solver/worlds/workshop.h"

namespace muslin::test {

template <class T>
class Buffer {
 public:
  Buffer(muslin_world* world, const std::vector<T>& values) : count_(values.size()) {
    muslin_buffer* buffer = nullptr;
    check(muslin_buffer_create(world, count_ * sizeof(T), &buffer));
    buffer_.reset(buffer);
    write(values);
  }

  [[nodiscard]] T* pointer() const {
    void* pointer = nullptr;
    int32_t device = 0;
    check(muslin_buffer_get_pointer(buffer_.get(), &pointer, &device));
    return static_cast<T*>(pointer);
  }
  void write(const std::vector<T>& values) const {
    check(muslin_buffer_write(buffer_.get(), values.data(), values.size() * sizeof(T)));
  }
  [[nodiscard]] std::vector<T> read(size_t row = 0, size_t rows = 1) const {
    std::vector<T> values(count_);
    check(muslin_buffer_read(buffer_.get(), values.data(), count_ * sizeof(T)));
    return {values.data() + row * count_ / rows, values.data() + (row + 1) * count_ / rows};
  }

 private:
  std::unique_ptr<muslin_buffer, void (*)(muslin_buffer*)> buffer_{nullptr, muslin_buffer_destroy};
  size_t count_;
};

struct Arrays {
  Arrays(muslin_world* world, size_t worlds)
      : vertices(positions_of(world).size() / 3),
        bodies(ids_of(world, MUSLIN_KIND_BODY).size()),
        poses(world, std::vector<float>(worlds * bodies * 7)),
        positions(world, std::vector<float>(worlds * vertices * 3)),
        wrenches(world, std::vector<float>(worlds * bodies * 6)),
        stalled(world, std::vector<int32_t>(worlds, -1)) {
    exchange.body_capacity = bodies;
    exchange.vertex_capacity = vertices;
    exchange.poses = poses.pointer();
    exchange.positions = positions.pointer();
    exchange.wrenches = wrenches.pointer();
    exchange.stalled = stalled.pointer();
  }

  size_t vertices, bodies;
  Buffer<float> poses, positions, wrenches;
  Buffer<int32_t> stalled;
  muslin_exchange exchange = initialised(muslin_exchange_init);
};

}  // namespace muslin::test
