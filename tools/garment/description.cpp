#include "tools/garment/description.h"

#include <iomanip>
#include <numbers>
#include <set>

#include "src/support/mesh_arrays.h"
#include "src/support/pattern.h"
#include "src/support/units.h"
#include "tools/common/gauge.h"

namespace muslin::tools {
namespace {

constexpr size_t kMaxListed = 12;
constexpr double kSliverDegrees = 10;

std::string unit_text(double metres) {
  const std::optional<std::string_view> symbol = symbol_of(metres);
  return symbol ? std::string(*symbol) : concat(metres, " m");
}

std::string size_text(const Vector3& size) {
  return concat(rounded(size.x()), " × ", rounded(size.y()), " × ", rounded(size.z()));
}

std::string point_text(const Vector3& p) {
  return concat(std::fixed, std::setprecision(3), '(', p.x(), ", ", p.y(), ", ", p.z(), ')');
}

/// A heading, and under it the first few of `count` items.
template <class Item>
std::string listed(std::string_view label, const std::string& heading, size_t count, const Item& item) {
  std::string text = labelled(label, heading);
  for (size_t i = 0; i < std::min(count, kMaxListed); ++i) text += labelled("", item(i));
  return count > kMaxListed ? text + labelled("", concat("and ", count - kMaxListed, " more")) : text;
}

std::string up_text(const Garment& garment) {
  const Vector3 up = garment.orientation.conjugate() * Vector3::UnitZ();
  const bool is_x = std::abs(up.x()) > 0.5;
  const char file_up = garment.up == MUSLIN_UP_Y ? 'Y' : 'Z';
  const std::string axis = concat((is_x ? up.x() : up.z()) < 0 ? "-" : "", is_x ? 'X' : file_up);
  if (garment.file->is_up_stated && garment.file->up == garment.up && up.z() > 0.5) return axis + " (stated)";
  if (!garment.shoulders) return axis + " (assumed)";
  return axis + (garment.file->is_up_stated ? " (from the neckline and shoulders; the file says otherwise)"
                                            : " (from the neckline and shoulders)");
}

std::string describe_counts(const Garment& garment) {
  const Mesh& mesh = garment.mesh;
  const size_t unused = garment.file->unused_count;
  size_t welded = 0;
  for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex)
    welded += garment.file->welded_to[vertex] == vertex ? 0 : 1;
  std::string text = labelled(
      "Vertices", concat(mesh.positions.size(), unused > 0 ? concat(", of which no face uses ", unused) : "",
                         welded > 0 ? concat("; ", welded, " welded to others") : ""));
  text += labelled("Triangles", concat(mesh.triangles.size()));
  text += labelled("Pieces", concat(find_pieces(mesh).count));
  std::vector<std::string> groups;
  for (const muslin_mesh_group& group : std::span(garment.file->groups, garment.file->group_count))
    groups.push_back(concat(quote(group.name), ": ", count_of(group.triangle_count, "triangle")));
  if (!groups.empty())
    text += listed("Groups", concat(groups.size()), groups.size(), [&](size_t i) { return groups[i]; });
  return text;
}

std::string describe_openings(const Garment& garment) {
  const size_t count = garment.openings.size();
  std::set<uint32_t> on_boundary;
  size_t shared = 0;
  for (const Loop& loop : garment.openings) {
    for (const uint32_t vertex : loop) shared += on_boundary.insert(vertex).second ? 0 : 1;
  }
  const std::string touching = shared > 0 ? ", whose rims touch in " + count_of(shared, "place") : "";
  return listed("Openings", concat(count, touching), count, [&](size_t i) {
    const Loop& loop = garment.openings[i];
    return concat(rounded(perimeter(garment.mesh.positions, loop)), " m around, at ",
                  point_text(centre(garment.mesh.positions, loop)),
                  garment.shoulders && garment.shoulders->neckline == i ? ": the neckline" : "");
  });
}

/// [m^2]
double rest_area(const Garment& garment, size_t triangle) {
  const Mesh& mesh = garment.mesh;
  if (!garment.pattern_unit) return area(mesh.corners(mesh.triangles[triangle]));
  return area(mesh.uv[triangle]) * std::pow(*garment.pattern_unit, 2);
}

std::string pattern_verdict(const Garment& garment, const TextureScale& scale) {
  if (garment.pattern_unit) return "yes, in " + unit_text(*garment.pattern_unit);
  if (!scale.is_even()) return "no, the texture coordinates distort the triangles";
  return concat("no, a texture atlas: shaped like the panels, but one of its units is ",
                rounded(scale.median), " m");
}

std::string describe_pattern(const Garment& garment) {
  const std::optional<TextureScale> scale = measure_texture_scale(garment.mesh);
  if (!scale) return labelled("Pattern", "no, there are no texture coordinates");
  std::string text = labelled("Pattern", pattern_verdict(garment, *scale));
  text += labelled("", concat("texture length over mesh length is ", rounded(garment.unit / scale->median, 4),
                              "; 90% of edges are within ", rounded(1 / scale->high, 3), " to ",
                              rounded(1 / scale->low, 3), " of that"));
  if (scale->collapsed > 0)
    text += labelled("", count_of(scale->collapsed, "triangle") + " collapsed in the texture");

  const Partition islands = find_islands(garment.mesh);
  std::vector<double> areas(islands.count);
  for (size_t t = 0; t < islands.of_triangle.size(); ++t)
    areas[islands.of_triangle[t]] += rest_area(garment, t);
  return text + listed("Islands", concat(islands.count), islands.count,
                       [&](size_t i) { return concat(i, ": ", rounded(areas[i]), " m²"); });
}

std::string describe_mass(const Garment& garment, std::string_view fabric, double density) {
  double total = 0;
  for (size_t t = 0; t < garment.mesh.triangles.size(); ++t) total += rest_area(garment, t);
  return labelled("Area",
                  concat(rounded(total, 4), " m², of the ", garment.pattern_unit ? "pattern" : "mesh")) +
         labelled("Mass",
                  concat(rounded(1e3 * density * total), " g in ", fabric, ", at ", density, " kg/m²"));
}

std::string describe_quality(const Mesh& mesh) {
  std::vector<double> lengths, angles;
  size_t non_manifold = 0, miswound = 0;
  for_each_edge(mesh.triangles, [&](std::span<const HalfEdge> sides) {
    lengths.push_back((mesh.positions[sides[0].to] - mesh.positions[sides[0].from]).norm());
    if (sides.size() > 2) ++non_manifold;
    if (sides.size() == 2 && sides[0].from == sides[1].from) ++miswound;
  });
  for (const Triangle& triangle : mesh.triangles) {
    const Corners t = mesh.corners(triangle);
    angles.push_back(std::min({corner_angle(t, 0), corner_angle(t, 1), corner_angle(t, 2)}) * 180 /
                     std::numbers::pi);
  }
  std::ranges::sort(lengths);
  std::ranges::sort(angles);
  const auto slivers = static_cast<size_t>(std::ranges::lower_bound(angles, kSliverDegrees) - angles.begin());
  return labelled("Edges", concat(rounded(1e3 * lengths.front()), " to ", rounded(1e3 * lengths.back()),
                                  " mm, median ", rounded(1e3 * lengths[lengths.size() / 2]), " mm")) +
         labelled("", concat(non_manifold, " with over two triangles, ", miswound,
                             " between triangles wound opposite ways")) +
         labelled("Angles", concat("each triangle's least: ", rounded(angles.front()), "° at worst, median ",
                                   rounded(angles[angles.size() / 2]), "°; ", count_of(slivers, "triangle"),
                                   " under ", kSliverDegrees, "°"));
}

std::string describe_crossings(const Garment& garment) {
  const MeshArrays arrays = to_arrays(garment.mesh, std::nullopt, garment.path.string());
  const std::vector<Vector3> points = Gauge(arrays.cloth_def(), arrays.place).crossings();
  if (points.empty()) return labelled("Crossings", "0");
  const Bounds box = bounds_of(points);
  return labelled("Crossings",
                  concat(points.size(), ", between ", point_text(box.min()), " and ", point_text(box.max())));
}

}  // namespace

std::string labelled(std::string_view label, std::string_view text) {
  return concat(std::left, std::setw(11), label.empty() ? "" : concat(label, ':'), text, '\n');
}

std::string describe_placement(const Garment& garment) {
  const bool is_usual = symbol_of(garment.unit).has_value();
  const char* const guess =
      is_usual ? " (likely, from the size)" : " (no usual unit fits; this scale makes it life size)";
  std::string text = *garment.file->prim == '\0' ? "" : labelled("Prim", garment.file->prim);
  text += labelled("Unit", unit_text(garment.unit) + (garment.file->is_unit_stated ? " (stated)" : guess));
  text += labelled("Up", up_text(garment));
  text += labelled("Size", concat(size_text(garment.file_mesh.bounds().sizes()), " in the file; ",
                                  size_text(garment.mesh.bounds().sizes()), " m with Z up"));
  if (const double times = times_life_size(garment).value_or(1); times > 1.8 || times < 0.4) {
    text += labelled("", concat("about ", rounded(times, 2), " times an adult's size; --unit ",
                                rounded(garment.unit / times, 2), " would make it that"));
  }
  return text;
}

std::string describe_garment(const Garment& garment, std::string_view fabric, double density) {
  return labelled("File", garment.path.string()) + describe_placement(garment) + describe_counts(garment) +
         describe_openings(garment) + describe_pattern(garment) + describe_mass(garment, fabric, density) +
         describe_quality(garment.mesh) + describe_crossings(garment);
}

}  // namespace muslin::tools
