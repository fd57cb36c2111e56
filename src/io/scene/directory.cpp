#include "src/io/scene/directory.h"

#include <map>

namespace muslin::io {
namespace {

using Kind = Part::Kind;
using Directory = std::map<std::string, std::vector<Part>>;

Directory list_names(const Scene& scene) {
  Directory parts;
  for (size_t c = 0; c < scene.cloths.size(); ++c) parts[scene.cloths[c].name].push_back({Kind::kCloth, c});
  size_t shape_index = 0;
  for (size_t b = 0; b < scene.bodies.size(); ++b) {
    parts[scene.bodies[b].name].push_back({Kind::kBody, b});
    for (const Shape& shape : scene.bodies[b].shapes) {
      if (!shape.name.empty()) parts[shape.name].push_back({Kind::kShape, shape_index});
      ++shape_index;
    }
  }
  return parts;
}

}  // namespace

std::vector<Part> find_parts(const JsonField& field, const Scene& scene) {
  const Directory directory = list_names(scene);
  const std::string name = field.text();
  const auto found = directory.find(name);
  if (found == directory.end()) {
    std::vector<std::string_view> names;
    for (const auto& entry : directory) names.emplace_back(entry.first);
    field.fail("no cloth, body or shape is named ", quote(name), "; the nearest name is ",
               quote(nearest_word(name, names)));
  }
  for (const Part& part : found->second) {
    if (part.kind != found->second.front().kind)
      field.fail(quote(name), " names things of different kinds; rename one");
  }
  return found->second;
}

}  // namespace muslin::io
