#include <set>

#include "src/io/scene/readers.h"

namespace muslin::io {
namespace {

/// The nearest of the vertices that triangles use.
uint32_t nearest_vertex(const Cloth& cloth, const Vector3& point) {
  return std::ranges::min(cloth.mesh.triangles, {}, [&](uint32_t vertex) {
    return (transform(cloth.pose, load_vector(&cloth.mesh.positions[size_t{3} * vertex])) - point).norm();
  });
}

uint32_t read_landmark_vertex(const JsonField& field, const Cloth& cloth) {
  if (const auto vertex = field.find("vertex")) {
    refuse_keys(field, {"near"}, R"(does not go with "vertex")");
    return read_vertex(*vertex, cloth);
  }
  if (const auto near = field.find("near")) return nearest_vertex(cloth, read_vector(*near));
  field.fail(R"(a landmark needs a "vertex", or a point that it is "near")");
}

}  // namespace

std::vector<Landmark> read_landmarks(const JsonField& object, const Cloth& cloth) {
  std::vector<Landmark> landmarks = cloth.landmarks;
  std::set<std::string> names;
  for (const JsonField& field : object.elements_of("landmarks")) {
    field.allow_keys({"name", "vertex", "near"});
    const std::string name = field.at("name").text();
    if (name.empty()) field.at("name").fail("the name is empty");
    if (!names.insert(name).second) field.fail("another landmark is already named ", quote(name));
    std::erase_if(landmarks, [&](const Landmark& other) { return other.name == name; });
    landmarks.push_back({name, read_landmark_vertex(field, cloth)});
  }
  return landmarks;
}

}  // namespace muslin::io
