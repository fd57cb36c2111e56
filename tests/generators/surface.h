// A generated mesh as the C API returns it, and measurements that share no code with the generators.
#pragma once

#include <muslin/muslin.h>

#include <Eigen/Geometry>
#include <array>
#include <map>
#include <string>
#include <vector>

namespace muslin::testing {

using Vector = Eigen::Vector3d;
using Corners = std::array<Vector, 3>;
using Loop = std::vector<uint32_t>;

inline constexpr double kRounding = 1e-6;  ///< Of single-precision positions [m].

struct Surface {
  std::vector<Vector> positions;
  std::vector<std::array<uint32_t, 3>> triangles;
  std::vector<Corners> pattern;  ///< (u, v, 0) for each triangle.
  std::vector<std::array<uint32_t, 2>> stitches;
  std::map<std::string, uint32_t> landmarks;
};

muslin_sheet_def default_sheet();
muslin_tshirt_def default_tshirt();
muslin_tshirt_def child_tshirt();  ///< Flat, for folding.
muslin_hanger_def default_hanger();

/// Whether the library calls the measurements invalid.
bool is_refused(const muslin_tshirt_def& def);

/// These throw the library's message if it refuses.
Surface generate(const muslin_sheet_def& def);
Surface generate(const muslin_tshirt_def& def);
std::vector<muslin_shape_def> generate(const muslin_hanger_def& def);

inline Vector vector(const double* xyz) { return {xyz[0], xyz[1], xyz[2]}; }
Corners posed_corners(const Surface& surface, size_t triangle);

/// The surface with one vertex for each set of stitched ones, and no landmarks.
Surface welded(const Surface& surface);

/// Whether no two triangles run along an edge the same way. No edge then has more than two.
bool is_consistently_wound(const Surface& surface);
int euler_characteristic(const Surface& surface);
std::vector<Loop> boundary_loops(const Surface& surface);
Vector centre(const Surface& surface, const Loop& loop);
double girth(const Surface& surface, const Loop& loop);

/// 1 inside and 0 outside a surface wound anticlockwise from outside, once its openings are capped.
double winding_number(const Surface& surface, const Vector& point);

/// The triangles of each piece of the pattern: those joined by corners with the same coordinates.
std::vector<std::vector<size_t>> pattern_pieces(const Surface& surface);
double pattern_area(const Surface& surface);

/// Extremes over the pattern's triangles. Angles are in degrees, and negative in a clockwise triangle.
struct Quality {
  double shortest_edge = HUGE_VAL;
  double longest_edge = 0;
  double least_angle = 180;
  double greatest_angle = 0;
  double greatest_strain = 0;  ///< Of a posed edge, either way.
};
Quality quality(const Surface& surface);

}  // namespace muslin::testing
