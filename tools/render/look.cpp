#include "tools/render/look.h"

#include "tools/common/files.h"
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
  double length = 0;
  const size_t first = drawing.threads.size();
  for_each_edge(mesh.triangles, [&](std::span<const HalfEdge> sides) {
    const auto [low, high] = std::minmax(sides[0].from, sides[0].to);
    const Vector3 &from = mesh.positions[low], &to = mesh.positions[high];
    length += (to - from).norm() * static_cast<double>(sides.size());
    drawing.threads.push_back({from, to, colour * 0.5});
  });
  // A fine mesh gets finer threads, or they would merge into a solid area.
  const double mean = length / static_cast<double>(3 * mesh.triangles.size());
  const double weight = std::clamp(40 * mean / subject_size, 0.4, 1.0);
  for (Thread& thread : std::span(drawing.threads).subspan(first)) thread.width = kThreadWidth * weight;
  const std::vector<bool> is_used = mesh.used_vertices();
  for (size_t vertex = 0; vertex < is_used.size(); ++vertex) {
    if (is_used[vertex]) drawing.dots.push_back({mesh.positions[vertex], colour * 0.2, kKnotRadius * weight});
  }
}

/// `places` has the cloth's own vertices where subdivision has left them, or nothing.
void add_markers(const muslin_contents& contents, size_t cloth, const muslin_frame& frame,
                 std::span<const Vector3> places, bool shows_pins, Drawing& drawing) {
  std::vector<bool> is_pinned(contents.vertex_count);
  if (shows_pins) {
    for (const uint32_t vertex : std::span(contents.pinned, contents.pinned_count)) is_pinned[vertex] = true;
  }
  const std::vector<uint32_t> vertices = vertices_of(contents.cloths[cloth], frame);
  for (size_t own = 0; own < vertices.size(); ++own) {
    const size_t vertex = vertices[own];
    const bool is_held = frame.held != nullptr && frame.held[vertex] >= 0;
    if (!is_held && !is_pinned[frame.parents[vertex]]) continue;
    drawing.dots.push_back({places.empty() ? load_vector(&frame.positions[3 * vertex]) : places[own],
                            is_held ? gripper_colour(frame.held[vertex]) : kPinColour, kMarkerRadius, true});
  }
}

}  // namespace

Drawing arrange(const Stage& stage, const muslin_frame& frame, const Look& look) {
  Drawing drawing;
  drawing.subject = bounds_of(stage.subject(frame));
  drawing.solids = stage.shapes(frame, drawing.subject);
  std::vector<double> fractions = quantity_at_vertices(look.style, stage.contents(), frame);
  for (double& value : fractions) value = fraction_of_scale(look.style, value, look.scale_top);

  const bool is_net = look.style == Style::kThreads;
  std::vector<Skin> skins = stage.cloths(frame, is_net ? Finish() : look.finish, fractions);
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
    surface.fractions = std::move(skins[c].values);
    if (look.finish.quilt) drawing.subject.extend(bounds_of(surface.mesh.positions));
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
