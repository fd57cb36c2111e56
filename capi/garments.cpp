// The C entry points that recognise a garment in a bare mesh.
#include "capi/boundary.h"
#include "src/garments/hanger_fit.h"
#include "src/garments/landmarks.h"
#include "src/geometry/checks.h"
#include "src/geometry/disjoint_sets.h"
#include "src/geometry/polygons.h"

using namespace muslin;
using namespace muslin::capi;

namespace {

/// The mesh, with each set of stitched vertices replaced by its first.
Mesh read_garment(const muslin_garment_def* given) {
  const muslin_garment_def def = read_struct(given, {}, "def");
  required(def.positions, "positions");
  required(def.triangles, "triangles");
  require_range("vertex_count", def.vertex_count, 3, kMaxElements);
  require_range("triangle_count", def.triangle_count, 1, kMaxElements);
  require_range("stitch_count", def.stitch_count, 0, kMaxElements);
  if (def.stitch_count > 0) required(def.stitches, "stitches");

  Mesh mesh;
  for (size_t vertex = 0; vertex < def.vertex_count; ++vertex) {
    if (!is_coordinate(mesh.positions.emplace_back(load_vector(def.positions + 3 * vertex))))
      bad_mesh("vertex ", vertex, " has a position that is not finite or is out of range");
  }
  DisjointSets seams(def.vertex_count);
  for (size_t index = 0; index < def.stitch_count; ++index) {
    const auto [low, high] = std::minmax(def.stitches[2 * index], def.stitches[2 * index + 1]);
    if (high >= def.vertex_count)
      bad_mesh("stitch ", index, " ends at vertex ", high, ", but there are only ", def.vertex_count);
    seams.join(low, high);
  }
  for (size_t index = 0; index < def.triangle_count; ++index) {
    const auto [i, j, k] = checked_triangle(def.triangles, index, def.vertex_count);
    if (i == j || j == k || k == i) bad_mesh("triangle ", index, " uses a vertex twice");
    const uint32_t a = seams.find(i), b = seams.find(j), c = seams.find(k);
    if (a != b && b != c && c != a) mesh.triangles.push_back({a, b, c});
  }
  if (mesh.triangles.empty()) bad_mesh("the stitches close every triangle");
  return mesh;
}

void store(const Quaternion& q, double (&wxyz)[4]) {
  wxyz[0] = q.w();
  Vector3::Map(wxyz + 1) = q.vec();
}

}  // namespace

muslin_status muslin_garment_def_init(muslin_garment_def* def, size_t size) {
  return initialise(def, size, {}, "def");
}

muslin_status muslin_shoulders_init(muslin_shoulders* shoulders, size_t size) {
  return initialise(shoulders, size, {}, "shoulders");
}

muslin_status muslin_garment_find_landmarks(const muslin_garment_def* def, const char** out_names,
                                            uint32_t* out_vertices, uint32_t capacity, uint32_t* out_count) {
  return guarded([&] {
    uint32_t& count = required(out_count, "out_count");
    if (capacity > 0) {
      required(out_names, "out_names");
      required(out_vertices, "out_vertices");
    }
    const std::vector<garments::NamedVertex> found = garments::find_shirt_landmarks(read_garment(def));
    count = static_cast<uint32_t>(found.size());
    for (size_t i = 0; i < std::min(count, capacity); ++i) {
      out_names[i] = found[i].name;
      out_vertices[i] = found[i].vertex;
    }
  });
}

muslin_status muslin_garment_find_shoulders(const muslin_garment_def* def, muslin_shoulders* shoulders) {
  return guarded([&] {
    const Mesh mesh = read_garment(def);
    muslin_shoulders result{};
    if (const auto found = garments::find_shoulders(mesh, find_openings(mesh))) {
      result.found = 1;
      result.neckline = static_cast<uint32_t>(found->neckline);
      store(found->rotation, result.rotation);
      result.neck_width = found->neck.sizes().x();
      result.trunk_width = 2 * found->chest;
    }
    write_struct(shoulders, result, "shoulders");
  });
}

muslin_status muslin_garment_fit_hanger(const muslin_garment_def* def, double clearance,
                                        muslin_hanger_def* hanger, muslin_pose* out_pose) {
  return guarded([&] {
    muslin_pose& pose = required(out_pose, "out_pose");
    require_range("clearance", clearance, 0, 1);
    const garments::HangerFit fit = garments::fit_hanger(read_garment(def), clearance);
    write_struct(hanger, fit.def, "hanger");
    Vector3::Map(pose.position) = fit.pose.position;
    store(fit.pose.orientation, pose.orientation);
  });
}
