#include "capi/handles.h"
#include "src/snapshot/file.h"
#include "src/snapshot/format.h"

using namespace muslin;
using namespace muslin::capi;

struct muslin_snapshot {
  std::string bytes;
};

muslin_status muslin_snapshot_create(muslin_world* world, muslin_snapshot** out_snapshot) {
  return guarded([&] {
    muslin_snapshot*& out = required(out_snapshot, "out_snapshot");
    out = new muslin_snapshot{snapshot::write_world(settled(world).instance.image())};
  });
}

void muslin_snapshot_destroy(muslin_snapshot* snapshot) { delete snapshot; }

muslin_status muslin_world_restore(muslin_world* world, const muslin_snapshot* snapshot) {
  return guarded(
      [&] { Change(world).world().restore(snapshot::read_world(required(snapshot, "snapshot").bytes)); });
}

muslin_status muslin_snapshot_get_bytes(const muslin_snapshot* snapshot, const void** out_bytes,
                                        size_t* out_size) {
  return guarded([&] {
    const std::string& bytes = required(snapshot, "snapshot").bytes;
    size_t& size = required(out_size, "out_size");
    required(out_bytes, "out_bytes") = bytes.data();
    size = bytes.size();
  });
}

muslin_status muslin_snapshot_from_bytes(const void* bytes, size_t size, muslin_snapshot** out_snapshot) {
  return guarded([&] {
    muslin_snapshot*& out = required(out_snapshot, "out_snapshot");
    const std::string_view given(size == 0 ? "" : &required(static_cast<const char*>(bytes), "bytes"), size);
    snapshot::check_container(given);
    out = new muslin_snapshot{std::string(given)};
  });
}

muslin_status muslin_snapshot_save(const muslin_snapshot* snapshot, const char* path) {
  return guarded([&] { snapshot::save_file(&required(path, "path"), required(snapshot, "snapshot").bytes); });
}

muslin_status muslin_snapshot_load(const char* path, muslin_snapshot** out_snapshot) {
  return guarded([&] {
    muslin_snapshot*& out = required(out_snapshot, "out_snapshot");
    out = new muslin_snapshot{snapshot::load_file(&required(path, "path"))};
  });
}
