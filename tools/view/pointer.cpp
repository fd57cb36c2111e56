#include "tools/view/pointer.h"

#include <limits>
#include <numbers>

namespace muslin::tools {
namespace {

constexpr double kZoomPerNotch = 1.15;

Vector3 point_at_depth(const Camera& camera, double x, double y, double depth) {
  const Vector3 through = camera.unproject(x, y);
  return through + camera.towards_eye(through) * depth;
}

}  // namespace

void Pointer::handle(const InputEvent& event, const Camera& camera, const muslin_frame* frame) {
  using Kind = InputEvent::Kind;
  if (event.kind == Kind::kMove) return move_to(event.x, event.y, camera);
  if (event.kind == Kind::kScroll) {
    const double factor = std::pow(kZoomPerNotch, event.y), fraction = view_.width / factor / view_.distance;
    if (factor > 1 ? fraction > 1e-3 : fraction < 4) view_.zoom(factor);
    return;
  }
  release();
  x_ = event.x;
  y_ = event.y;
  if (event.kind == Kind::kPressToPan) task_ = Task::kPan;
  if (event.kind == Kind::kPress)
    task_ = frame != nullptr && try_to_grab(camera, *frame) ? Task::kDrag : Task::kOrbit;
}

void Pointer::release() {
  if (task_ == Task::kDrag) player_.let_go();
  task_ = Task::kNone;
}

bool Pointer::try_to_grab(const Camera& camera, const muslin_frame& frame) {
  const Mesh mesh = mesh_of(frame);
  const auto row = static_cast<int>(y_);
  std::optional<size_t> hit;
  float nearest = std::numeric_limits<float>::lowest();
  rasterise(camera, mesh, {row, row + 1}, [&](size_t pixel, size_t triangle, float nearness) {
    if (pixel != camera.index(static_cast<int>(x_), row) || nearness <= nearest) return;
    nearest = nearness;
    hit = triangle;
  });
  if (!hit) return false;
  const uint32_t vertex = std::ranges::min(mesh.triangles[*hit], {}, [&](uint32_t corner) {
    return (camera.project(mesh.positions[corner]) - Vector3{x_, y_, nearest}).norm();
  });
  depth_ = (mesh.positions[vertex] - camera.target).dot(camera.axes.w);
  offset_ = mesh.positions[vertex] - point_at_depth(camera, x_, y_, depth_);
  return player_.grab(vertex);
}

void Pointer::move_to(double x, double y, const Camera& camera) {
  constexpr double kPi = std::numbers::pi;
  if (task_ == Task::kDrag) {
    player_.drag_to(point_at_depth(camera, x, y, depth_) + offset_);
  } else if (task_ == Task::kPan) {
    view_.target += camera.unproject(x_, y_) - camera.unproject(x, y);
  } else if (task_ == Task::kOrbit) {
    view_.azimuth -= kPi * (x - x_) / camera.height;
    view_.elevation = std::clamp(view_.elevation + kPi * (y - y_) / camera.height, -kPi / 2, kPi / 2);
  }
  x_ = x;
  y_ = y;
}

}  // namespace muslin::tools
