#include <algorithm>
#include <array>

#include "tools/scene/readers.h"

namespace muslin::tools {
namespace {

size_t find_body(const JsonField& field, std::span<const Body> bodies) {
  const std::string name = field.text();
  const auto found = std::ranges::find(bodies, name, &Body::name);
  if (found != bodies.end()) return static_cast<size_t>(found - bodies.begin());
  if (bodies.empty()) field.fail("no body is named ", quote(name), "; the scene has none");
  std::vector<std::string_view> names;
  for (const Body& body : bodies) names.emplace_back(body.name);
  field.fail("no body is named ", quote(name), "; the nearest name is ", quote(nearest_word(name, names)));
}

Pin read_pin(const JsonField& field, uint32_t vertex_count, std::span<const Body> bodies) {
  field.allow_keys({"vertices", "body"});
  Pin pin;
  for (const JsonField& vertex : field.at("vertices").elements()) {
    pin.vertices.push_back(vertex.whole_number(0, vertex_count - 1));
  }
  if (const auto body = field.find("body")) pin.body = find_body(*body, bodies);
  return pin;
}

std::vector<uint32_t> read_stitches(const JsonField& cloth, uint32_t vertex_count) {
  std::vector<uint32_t> vertices;
  for (const JsonField& stitch : cloth.elements_of("stitches")) {
    const std::vector<JsonField> ends = stitch.elements();
    if (ends.size() != 2) stitch.fail("expected two vertices, found ", ends.size());
    for (const JsonField& end : ends) vertices.push_back(end.whole_number(0, vertex_count - 1));
    if (ends[0].number() == ends[1].number()) stitch.fail("joins vertex ", vertices.back(), " to itself");
  }
  return vertices;
}

}  // namespace

Cloth read_cloth(const JsonField& field, std::span<const Body> bodies, Warnings& warnings) {
  field.allow_keys({"name", "mesh", "prim", "unit", "up", "pattern_unit", "rest_angles", "position",
                    "orientation", "velocity", "fabric", "panels", "stitches", "pins"});
  Cloth cloth;
  if (const auto fabric = field.find("fabric")) cloth.fabric = read_fabric(*fabric);
  if (const auto angles = field.find("rest_angles"); angles && angles->choice({"flat", "mesh"}) == "mesh") {
    cloth.rest_angles = MUSLIN_REST_AS_MESH;
  }
  cloth.pose = read_pose(field);
  std::array<double, 3> velocity{};
  field.read("velocity", velocity);
  cloth.velocity = load_vec3(velocity.data());
  const ClothSource source = read_cloth_mesh(field, warnings);
  cloth.mesh = to_arrays(source.mesh, source.pattern_unit, source.place);
  cloth.panels = read_panels(field, source);
  cloth.stitches = read_stitches(field, cloth.mesh.vertex_count());
  for (const JsonField& pin : field.elements_of("pins")) {
    cloth.pins.push_back(read_pin(pin, cloth.mesh.vertex_count(), bodies));
  }
  return cloth;
}

}  // namespace muslin::tools
