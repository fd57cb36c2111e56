#include "src/io/scene/directory.h"
#include "src/io/scene/readers.h"

namespace muslin::io {
namespace {

Pin read_pin(const JsonField& field, const Cloth& cloth, const std::vector<Body>& bodies) {
  field.allow_keys({"vertices", "body"});
  Pin pin;
  for (const JsonField& vertex : field.at("vertices").elements())
    pin.vertices.push_back(read_vertex(vertex, cloth));
  if (const auto body = field.find("body")) pin.body = find_named(*body, bodies, "body");
  return pin;
}

void add_stitch(const JsonField& stitch, Cloth& cloth) {
  const std::vector<JsonField> ends = stitch.elements();
  if (ends.size() != 2) stitch.fail("expected two vertices, found ", ends.size());
  const uint32_t first = read_vertex(ends[0], cloth);
  const uint32_t second = read_vertex(ends[1], cloth);
  if (first == second && std::ranges::count(cloth.mesh.welded_to, first) > 1)
    return;  // named ends, since welded
  if (first == second) stitch.fail("joins vertex ", first, " to itself");
  cloth.stitches.insert(cloth.stitches.end(), {first, second});
}

std::vector<float> read_vertex_wind(const JsonField& field, const Cloth& cloth) {
  const std::vector<JsonField> entries = field.elements();
  if (entries.size() != cloth.mesh.vertex_count())
    field.fail("expected a velocity for each of the ", cloth.mesh.vertex_count(), " vertices, found ",
               entries.size());
  std::vector<float> wind;
  for (const JsonField& entry : entries) {
    const Vector3 velocity = read_vector(entry);
    for (const double part : {velocity.x(), velocity.y(), velocity.z()})
      wind.push_back(static_cast<float>(part));
  }
  return wind;
}

}  // namespace

Cloth read_cloth(const JsonField& field, const std::vector<Body>& bodies, Warnings& warnings) {
  field.allow_keys({"name", "mesh", "prim", "unit", "up", "weld", "pattern_unit", "rest_angles", "position",
                    "orientation", "velocity", "fabric", "panels", "stitches", "landmarks", "pins", "wind"});
  Cloth cloth;
  if (const auto fabric = field.find("fabric")) cloth.fabric = read_fabric(*fabric);
  if (const auto angles = field.find("rest_angles"); angles && angles->choice({"flat", "mesh"}) == "mesh") {
    cloth.rest_angles = MUSLIN_REST_AS_MESH;
  }
  cloth.pose = read_pose(field);
  if (const auto velocity = field.find("velocity")) cloth.velocity = read_vector(*velocity);
  const ClothSource source = read_cloth_mesh(field, warnings);
  cloth.mesh = to_arrays(source.mesh, source.pattern_unit, source.place);
  cloth.mesh.welded_to = source.welded_to;
  cloth.panels = read_panels(field, source);
  cloth.landmarks = source.landmarks;
  cloth.landmarks = read_landmarks(field, cloth);
  cloth.stitches = source.stitches;
  for (const JsonField& stitch : field.elements_of("stitches")) add_stitch(stitch, cloth);
  for (const JsonField& pin : field.elements_of("pins")) cloth.pins.push_back(read_pin(pin, cloth, bodies));
  if (const auto wind = field.find("wind")) cloth.wind = read_vertex_wind(*wind, cloth);
  return cloth;
}

}  // namespace muslin::io
