#include "src/io/scene/directory.h"
#include "src/io/scene/readers.h"

namespace muslin::io {

size_t read_cloth_choice(const JsonField& object, const Scene& scene) {
  if (const auto name = object.find("cloth")) return find_named(*name, scene.cloths, "cloth");
  if (scene.cloths.size() > 1) object.fail(R"(the scene has several cloths, so "cloth" must name one)");
  return 0;
}

uint32_t read_vertex(const JsonField& field, const Cloth& cloth) {
  if (!field.is_text()) return cloth.mesh.welded_vertex(field.whole_number(0, cloth.mesh.vertex_count() - 1));
  if (cloth.landmarks.empty()) {
    field.fail("no landmark is named ", quote(field.text()),
               R"(; none were found on this mesh, so list them in the cloth's "landmarks")");
  }
  return cloth.landmarks[find_named(field, cloth.landmarks, "landmark")].vertex;
}

std::vector<uint32_t> read_vertices(const JsonField& field, const Cloth& cloth) {
  if (field.is_text() || field.is_number()) return {read_vertex(field, cloth)};
  std::vector<uint32_t> vertices;
  for (const JsonField& vertex : field.elements()) vertices.push_back(read_vertex(vertex, cloth));
  if (vertices.empty()) field.fail("the list is empty");
  return vertices;
}

Spot read_spot(const JsonField& field, const Scene& scene) {
  Spot spot;
  if (field.is_text())
    field.fail(R"(expected [x, y, z], or an object such as {"landmark": )", quote(field.text()), "}");
  if (!field.is_object()) {
    spot.offset = read_vector(field);
    return spot;
  }
  field.allow_keys({"landmark", "cloth", "body", "point", "offset", "x", "y", "z"});
  if (const auto landmark = field.find("landmark")) {
    refuse_keys(field, {"body", "point"}, R"(does not go with "landmark")");
    spot.cloth = read_cloth_choice(field, scene);
    spot.vertices = read_vertices(*landmark, scene.cloths[spot.cloth]);
  } else if (const auto body = field.find("body")) {
    refuse_keys(field, {"cloth"}, R"(does not go with "body")");
    spot.body = find_named(*body, scene.bodies, "body");
    if (const auto point = field.find("point")) spot.point = read_vector(*point);
  } else {
    field.fail(R"(expected "landmark" or "body"; a fixed spot is written [x, y, z])");
  }
  if (const auto offset = field.find("offset")) spot.offset = read_vector(*offset);
  for (size_t axis = 0; axis < 3; ++axis) {
    if (const auto value = field.find(std::string_view("xyz").substr(axis, 1))) {
      spot.coordinates[axis] = value->number();
    }
  }
  return spot;
}

}  // namespace muslin::io
