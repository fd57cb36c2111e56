#include "capi/io/views.h"

#include "capi/io/boundary.h"

namespace muslin::io {

ContentsView::ContentsView(const Scene& scene, const SceneWorld* world) : muslin_contents{} {
  uint32_t triangle_count = 0;
  for (const Cloth& cloth : scene.cloths) {
    std::vector<muslin_landmark_entry>& landmarks = landmarks_.emplace_back();
    for (const auto& [name, vertex] : cloth.landmarks) landmarks.push_back({name.c_str(), vertex, 0});
    cloths_.push_back({cloth.name.c_str(), &defs_.emplace_back(cloth.def()), landmarks.data(),
                       count32(landmarks), vertex_count, triangle_count,
                       world ? world->cloths()[cloths_.size()] : 0});
    vertex_count += cloth.mesh.vertex_count();
    triangle_count += cloth.mesh.triangle_count();
  }
  for (size_t index = 0; const Body& body : scene.bodies) {
    std::vector<muslin_shape_entry>& shapes = shapes_.emplace_back();
    for (const Shape& shape : body.shapes)
      shapes.push_back({shape.name.c_str(), &shape.def, shape.group, world ? world->shapes()[index++] : 0});
    bodies_.push_back(
        {body.name.c_str(), shapes.data(), count32(shapes), world ? world->bodies()[bodies_.size()] : 0});
  }
  for (const Gripper& gripper : scene.grippers)
    grippers_.push_back({gripper.name.c_str(), world ? world->grippers()[grippers_.size()] : 0, 0});
  static_cast<muslin_contents&>(*this) = {sizeof(muslin_contents), count32(cloths_),      count32(bodies_),
                                          count32(grippers_),      count32(scene.pinned), vertex_count,
                                          cloths_.data(),          bodies_.data(),        grippers_.data(),
                                          scene.pinned.data()};
}

FrameView::FrameView(Frame frame) : muslin_frame{}, frame_(std::move(frame)) {
  for (const Pose& pose : frame_.poses) poses_.push_back(to_library(pose));
  struct_size = sizeof(muslin_frame);
  vertex_count = count32(frame_.positions) / 3;
  triangle_count = count32(frame_.topology->triangles) / 3;
  body_count = count32(poses_);
  time = frame_.time;
  positions = frame_.positions.data();
  poses = poses_.data();
  triangles = frame_.topology->triangles.data();
  parents = frame_.topology->parents.data();
  held = data_or_null(frame_.held);
  contact_forces = data_or_null(frame_.contact_forces);
  wrenches = data_or_null(frame_.wrenches);
  shape_wrenches = data_or_null(frame_.shape_wrenches);
}

}  // namespace muslin::io

using namespace muslin::io;

muslin_status muslin_contents_init(muslin_contents* contents, size_t size) {
  return initialise(contents, size);
}
muslin_status muslin_frame_init(muslin_frame* frame, size_t size) { return initialise(frame, size); }
void muslin_frame_destroy(const muslin_frame* frame) { delete static_cast<const FrameView*>(frame); }
