#include "capi/handles.h"

using namespace muslin;
using namespace muslin::capi;

struct muslin_buffer {
  std::shared_ptr<Backend> backend;
  Allocation memory;
  size_t size;
};

namespace {

void require_within(const muslin_buffer* buffer, size_t size) {
  if (size > required(buffer, "buffer").size)
    reject("size is ", size, ", but the buffer has ", buffer->size, " bytes");
}

}  // namespace

muslin_status muslin_buffer_create(muslin_world* world, size_t size, muslin_buffer** out_buffer) {
  return guarded([&] {
    muslin_buffer*& out = required(out_buffer, "out_buffer");
    require_range("size", static_cast<double>(size), 0, 1e15);
    const std::shared_ptr<Backend>& backend = required(world, "world").stepper->backend();
    out = new muslin_buffer{backend, allocate(*backend, size), size};
  });
}

void muslin_buffer_destroy(muslin_buffer* buffer) { delete buffer; }

muslin_status muslin_buffer_get_pointer(const muslin_buffer* buffer, void** out_pointer,
                                        int32_t* out_device) {
  return guarded([&] {
    void*& pointer = required(out_pointer, "out_pointer");
    required(out_device, "out_device") = required(buffer, "buffer").backend->device_index();
    pointer = buffer->memory.get();
  });
}

muslin_status muslin_buffer_write(muslin_buffer* buffer, const void* bytes, size_t size) {
  return guarded([&] {
    require_within(buffer, size);
    if (size == 0) return;
    // The caller's memory may be page-locked, which a CUDA copy would read only after this has returned.
    const std::string copy(&required(static_cast<const char*>(bytes), "bytes"), size);
    buffer->backend->upload(buffer->memory.get(), copy.data(), size);
    if (buffer->backend->has_graphs()) buffer->backend->finish();  // a replay may be on any stream
  });
}

muslin_status muslin_buffer_read(const muslin_buffer* buffer, void* out_bytes, size_t size) {
  return guarded([&] {
    require_within(buffer, size);
    if (size > 0)
      buffer->backend->download(&required(static_cast<char*>(out_bytes), "out_bytes"), buffer->memory.get(),
                                size);
  });
}
