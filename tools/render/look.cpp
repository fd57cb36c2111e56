#include "tools/render/look.h"

#include "tools/measure/recording.h"
#include "tools/render/colours.h"
#include "tools/render/scales.h"
#include "tools/render/viewpoint.h"

namespace muslin::tools {
namespace {

// In thousandths of the image.
constexpr double kThreadWidth = 1.6;
constexpr double kKnotRadius = 2.6;
constexpr double kMarkerRadius = 5;

void add_net(const Mesh& mesh, const Vector3& colour, double subject_size, Drawing& drawing) {
  std::vector<uint64_t> edges;
  std::vector<bool> is_used(mesh.positions.size());
  double length = 0;
  for (const Triangle& triangle : mesh.triangles) {
    for (size_t k = 0; k < 3; ++k) {
      const auto [low, high] = std::minmax(triangle[k], triangle[(k + 1) % 3]);
      edges.push_back(uint64_t{low} << 32 | high);
      is_used[low] = is_used[high] = true;
      length += (mesh.positions[high] - mesh.positions[low]).norm();
    }
  }
  // A fine mesh gets finer threads, or it would be all ink.
  const double weight = std::clamp(40 * length / static_cast<double>(edges.size()) / subject_size, 0.4, 1.0);
  std::sort(edges.begin(), edges.end());
  edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
  for (const uint64_t edge : edges) {
    drawing.threads.push_back(
        {mesh.positions[edge >> 32], mesh.positions[edge & UINT32_MAX], colour * 0.5, kThreadWidth * weight});
  }
  for (size_t vertex = 0; vertex < is_used.size(); ++vertex) {
    if (is_used[vertex]) drawing.dots.push_back({mesh.positions[vertex], colour * 0.2, kKnotRadius * weight});
  }
}

/// `places` has the cloth's own vertices where subdivision has left them, or nothing.
void add_markers(const RunContents& contents, size_t cloth, const Frame& frame,
                 std::span<const Vector3> places, bool shows_pins, Drawing& drawing) {
  std::vector<bool> is_pinned(contents.vertex_count);
  if (shows_pins) {
    for (const uint32_t vertex : contents.pinned) is_pinned[vertex] = true;
  }
  const std::vector<uint32_t> vertices = vertices_of(contents.cloths[cloth], *frame.topology);
  for (size_t own = 0; own < vertices.size(); ++own) {
    const size_t vertex = vertices[own];
    const bool is_held = !frame.held.empty() && frame.held[vertex] >= 0;
    if (!is_held && !is_pinned[frame.topology->parents[vertex]]) continue;
    drawing.dots.push_back({places.empty() ? load_vector(&frame.positions[3 * vertex]) : places[own],
                            is_held ? gripper_colour(frame.held[vertex]) : kPinColour, kMarkerRadius, true});
  }
}

}  // namespace

Drawing arrange(const Stage& stage, const Frame& frame, const Look& look) {
  Drawing drawing;
  drawing.subject = bounds_of(stage.subject(frame));
  drawing.solids = stage.shapes(frame, drawing.subject);
  std::vector<double> shares = quantity_at_vertices(look.style, stage.contents(), frame);
  for (double& value : shares) value = share_of_scale(look.style, value, look.scale_top);

  const bool is_net = look.style == Style::kThreads;
  std::vector<Skin> skins = stage.cloths(frame, is_net ? Finish() : look.finish, shares);
  for (size_t c = 0; c < skins.size(); ++c) {
    const Vector3 colour = c < look.colours.size() ? look.colours[c] : cloth_colour(c);
    add_markers(stage.contents(), c, frame,
                look.finish.quilt ? std::span<Vector3>() : skins[c].mesh.positions, is_net, drawing);
    if (is_net) {
      add_net(skins[c].mesh, colour, drawing.subject.sizes().norm(), drawing);
      continue;
    }
    Surface surface = smooth_surface(std::move(skins[c].mesh), skins[c].normals);
    surface.colour = colour;
    surface.shares = std::move(skins[c].values);
    if (look.finish.quilt) {
      for (const Vector3& position : surface.mesh.positions) drawing.subject.extend(position);
    }
    if (look.style == Style::kTranslucent) {
      drawing.veils.push_back(std::move(surface));
      continue;
    }
    surface.is_cloth = true;
    if (!surface.mesh.uv.empty()) surface.texture = look.texture;
    drawing.solids.push_back(std::move(surface));
  }

  return drawing;
}

int affordable_subdivisions(const Stage& stage, size_t triangles) {
  int levels = 0;
  while (levels < 2 && stage.triangle_count() << 2 * (levels + 1) <= triangles) ++levels;
  return levels;
}

}  // namespace muslin::tools
