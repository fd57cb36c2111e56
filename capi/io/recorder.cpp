// The C interface to writing run folders from a caller's frames.
#include "capi/io/boundary.h"
#include "src/io/run/run_folder.h"

using namespace muslin;
using namespace muslin::io;

namespace {

template <class T>
std::vector<T> copy_of(const T* first, size_t count, const char* name) {
  const std::span<const T> values = array_of(first, count, name);
  return {values.begin(), values.end()};
}

template <class T>
std::vector<T> copy_or_fill(const T* first, size_t count, T fill = {}) {
  return first ? std::vector<T>(first, first + count) : std::vector<T>(count, fill);
}

Cloth cloth_from(const muslin_cloth_entry& entry) {
  const muslin_cloth_def& def = sized(entry.def, "a cloth's def");
  Cloth cloth;
  cloth.name = &required(entry.name, "a cloth's name");
  cloth.mesh.positions = copy_of(def.positions, size_t{3} * def.vertex_count, "positions");
  cloth.mesh.triangles = copy_of(def.triangles, size_t{3} * def.triangle_count, "triangles");
  if (def.pattern) cloth.mesh.pattern = copy_of(def.pattern, size_t{6} * def.triangle_count, "pattern");
  cloth.stitches = copy_of(def.stitches, size_t{2} * def.stitch_count, "stitches");
  for (const muslin_landmark_entry& landmark : array_of(entry.landmarks, entry.landmark_count, "landmarks"))
    cloth.landmarks.push_back({&required(landmark.name, "a landmark's name"), landmark.vertex});
  return cloth;
}

Shape shape_from(const muslin_shape_entry& entry) {
  Shape shape{
      .def = sized(entry.def, "a shape's def"), .name = entry.name ? entry.name : "", .group = entry.group};
  const muslin_shape_def& def = shape.def;
  require_range("a shape's type", def.type, MUSLIN_SHAPE_SPHERE, MUSLIN_SHAPE_MESH);
  if (def.type != MUSLIN_SHAPE_MESH) return shape;
  shape.set_mesh({.positions = copy_of(def.vertices, size_t{3} * def.vertex_count, "vertices"),
                  .triangles = copy_of(def.triangles, size_t{3} * def.triangle_count, "triangles")});
  return shape;
}

/// Indices and sizes are checked when the folder reads these back.
Scene scene_from(const muslin_contents& contents) {
  Scene scene;
  for (const muslin_cloth_entry& cloth : array_of(contents.cloths, contents.cloth_count, "cloths"))
    scene.cloths.push_back(cloth_from(cloth));
  for (const muslin_body_entry& entry : array_of(contents.bodies, contents.body_count, "bodies")) {
    Body& body = scene.bodies.emplace_back();
    body.name = &required(entry.name, "a body's name");
    for (const muslin_shape_entry& shape : array_of(entry.shapes, entry.shape_count, "shapes"))
      body.shapes.push_back(shape_from(shape));
  }
  for (const muslin_gripper_entry& gripper : array_of(contents.grippers, contents.gripper_count, "grippers"))
    scene.grippers.emplace_back().name = &required(gripper.name, "a gripper's name");
  scene.pinned = copy_of(contents.pinned, contents.pinned_count, "pinned");
  return scene;
}

}  // namespace

struct muslin_recorder {
  muslin_recorder(const char* path, const muslin_contents& contents)
      : scene(scene_from(contents)), folder(path, scene) {
    folder.write_report(report);
  }

  /// The frame's mesh, which may only have torn further since the frame before.
  [[nodiscard]] std::shared_ptr<const Topology> topology_of(const muslin_frame& frame) const {
    if (frame.triangle_count != whole->triangles.size() / 3 || frame.vertex_count < latest->parents.size() ||
        (!frame.triangles && frame.vertex_count != whole->parents.size())) {
      reject("the frame has ", frame.vertex_count, " vertices and ", frame.triangle_count,
             " triangles, where the run has ", latest->parents.size(), " and ", whole->triangles.size() / 3,
             "; only tears, with their triangles and parents, add vertices");
    }
    if (!frame.triangles) return whole;
    Topology now{copy_of(frame.triangles, whole->triangles.size(), "triangles"),
                 copy_of(frame.parents, frame.vertex_count, "parents")};
    for (size_t v = 0; v < now.parents.size(); ++v) {
      if (v < latest->parents.size() ? now.parents[v] != latest->parents[v]
                                     : now.parents[v] >= whole->parents.size())
        reject("parents[", v, "] has changed, or is no cloth's own vertex");
    }
    for (size_t i = 0; i < now.triangles.size(); ++i) {
      if (now.triangles[i] >= frame.vertex_count || now.parents[now.triangles[i]] != whole->triangles[i])
        reject("triangle ", i / 3, " uses vertex ", now.triangles[i],
               ", which was not torn from that corner");
    }
    return std::make_shared<const Topology>(std::move(now));
  }

  [[nodiscard]] Frame frame_from(const muslin_frame& given) const {
    if (!std::isfinite(given.time) || (report.frames > 0 && given.time <= report.last_frame_time))
      reject("times must be finite and increase, but ", given.time, " s follows ", report.last_frame_time,
             " s");
    if (given.body_count != scene.bodies.size())
      reject("body_count is ", given.body_count, " where the run has ", scene.bodies.size());
    Frame frame;
    frame.time = given.time;
    frame.topology = topology_of(given);
    frame.positions = copy_of(given.positions, size_t{3} * given.vertex_count, "positions");
    for (const muslin_pose& pose : array_of(given.poses, given.body_count, "poses"))
      frame.poses.push_back(from_library(pose));
    frame.held = copy_or_fill(given.held, given.vertex_count, -1);
    frame.contact_forces = copy_or_fill(given.contact_forces, whole->parents.size());
    frame.wrenches = copy_or_fill(given.wrenches, kWrenchSize * scene.bodies.size());
    frame.shape_wrenches = copy_or_fill(given.shape_wrenches, kWrenchSize * scene.shape_count());
    check_frame(frame, scene, "", report.frames);
    return frame;
  }

  Scene scene;
  RunFolder folder;
  Report report;
  std::shared_ptr<const Topology> whole = whole_topology(scene.cloths), latest = whole;
};

muslin_status muslin_recorder_create(const char* folder, const muslin_contents* contents,
                                     muslin_recorder** out_recorder) {
  return guarded([&] {
    muslin_recorder*& result = required(out_recorder, "out_recorder");
    result = new muslin_recorder(&required(folder, "folder"), sized(contents, "contents"));
  });
}

void muslin_recorder_destroy(muslin_recorder* recorder) { delete recorder; }

muslin_status muslin_recorder_append(muslin_recorder* recorder, const muslin_frame* frame) {
  return guarded([&] {
    Report& report = required(recorder, "recorder").report;
    if (report.state != MUSLIN_RUN_RUNNING)
      reject("the recorder has finished or failed, and takes no more frames");
    const Frame next = recorder->frame_from(sized(frame, "frame"));
    try {
      recorder->folder.append(next);
    } catch (const std::exception& error) {
      report.state = MUSLIN_RUN_FAILED;
      report.reason = error.what();
      throw;
    }
    recorder->latest = next.topology;
    report.last_frame_time = next.time;
    ++report.frames;
  });
}

muslin_status muslin_recorder_finish(muslin_recorder* recorder) {
  return guarded([&] {
    Report& report = required(recorder, "recorder").report;
    if (report.state == MUSLIN_RUN_RUNNING) report.state = MUSLIN_RUN_FINISHED;
    recorder->folder.write_report(report);
  });
}
