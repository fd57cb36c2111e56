// The C interface to mesh, fabric and motion files.
#include "capi/io/boundary.h"
#include "src/io/formats/motion_csv.h"
#include "src/io/scene/readers.h"
#include "src/support/pattern.h"

namespace muslin::io {
namespace {

class LoadedMesh : public muslin_mesh_file {
 public:
  LoadedMesh(const char* path, const MeshOptions& options) : muslin_mesh_file{} {
    Warnings warnings;
    file_ = read_mesh_file(path, options, warnings);
    const Mesh mesh = to_scene_axes(file_.mesh, file_.frame);
    arrays_ = to_arrays(mesh, recognise_pattern(mesh, file_.frame.unit), path);
    def_ = arrays_.cloth_def();
    for (const auto& corners : mesh.uv) {
      for (const Vector3& uv : corners) uv_.insert(uv_.end(), {uv.x(), uv.y()});
    }
    for (uint32_t vertex = count32(file_.welded_to); vertex < def_.vertex_count; ++vertex)
      file_.welded_to.push_back(vertex);
    for (const auto& [name, members] : file_.groups)
      groups_.push_back({name.c_str(), members.data(), members.size()});

    struct_size = sizeof(muslin_mesh_file);
    group_count = count32(groups_);
    cloth = &def_;
    file_positions = file_.mesh.positions[0].data();
    file_uv = data_or_null(uv_);
    welded_to = file_.welded_to.data();
    groups = groups_.data();
    prim = file_.prim.c_str();
    repairs = repairs_.assign(std::move(warnings));
    unit = file_.frame.unit;
    up = file_.frame.up;
    is_unit_stated = file_.frame.is_unit_stated;
    is_up_stated = file_.frame.is_up_stated;
    unused_count = static_cast<uint32_t>(find_unused_vertices(file_).count);
  }

 private:
  MeshFile file_;
  MeshArrays arrays_;
  muslin_cloth_def def_{};
  std::vector<double> uv_;
  std::vector<muslin_mesh_group> groups_;
  Texts repairs_;
};

MeshOptions mesh_options(const muslin_mesh_file_def& def) {
  MeshOptions options;
  if (def.unit != 0) require_positive("unit", options.unit.emplace(def.unit));
  require_range("up", def.up, MUSLIN_UP_OF_FILE, MUSLIN_UP_Z);
  if (def.up != MUSLIN_UP_OF_FILE) options.up = def.up;
  if (def.prim != nullptr) options.prim = def.prim;
  options.weld = def.weld != 0;
  return options;
}

struct LoadedMotion : muslin_motion {
  Motion motion;
  std::vector<double> key_times;
  std::vector<muslin_pose> key_poses;
  Texts texts;

  explicit LoadedMotion(const char* path) : muslin_motion{} {
    Warnings found;
    motion = read_motion_csv(path, found);
    for (const auto& [time, pose] : motion.keys) {
      key_times.push_back(time);
      key_poses.push_back(to_library(pose));
    }
    static_cast<muslin_motion&>(*this) = {sizeof(muslin_motion), count32(key_times), key_times.data(),
                                          key_poses.data(), texts.assign(found)};
  }
};

}  // namespace
}  // namespace muslin::io

using namespace muslin;
using namespace muslin::io;

muslin_status muslin_mesh_file_def_init(muslin_mesh_file_def* def, size_t size) {
  return initialise(def, size, {0, MUSLIN_UP_OF_FILE, 0, nullptr, 1, 0});
}

muslin_status muslin_mesh_file_load(const char* path, const muslin_mesh_file_def* def,
                                    const muslin_mesh_file** out_mesh) {
  return guarded([&] {
    const muslin_mesh_file*& result = required(out_mesh, "out_mesh");
    result = new LoadedMesh(&required(path, "path"), def ? mesh_options(sized(def, "def")) : MeshOptions());
  });
}

void muslin_mesh_file_destroy(const muslin_mesh_file* mesh) { delete static_cast<const LoadedMesh*>(mesh); }

muslin_status muslin_fabric_load(const char* path, muslin_fabric* fabric) {
  return guarded(
      [&] { sized(fabric, "fabric") = read_fabric(JsonField::read_file(&required(path, "path"))); });
}

muslin_status muslin_motion_load(const char* path, const muslin_motion** out_motion) {
  return guarded([&] {
    const muslin_motion*& result = required(out_motion, "out_motion");
    result = new LoadedMotion(&required(path, "path"));
  });
}

void muslin_motion_destroy(const muslin_motion* motion) { delete static_cast<const LoadedMotion*>(motion); }

muslin_status muslin_motion_get_pose(const muslin_motion* motion, double time, muslin_pose* out_pose) {
  return guarded([&] {
    if (std::isnan(time)) reject("time is not a number");
    const auto& loaded = static_cast<const LoadedMotion&>(required(motion, "motion"));
    required(out_pose, "out_pose") = to_library(loaded.motion.pose_at(time));
  });
}
