#include <map>

#include "tools/scene/readers.h"

namespace muslin::tools {
namespace {

using Kind = IgnoredPair::Kind;

struct Part {
  Kind kind;
  size_t index;
};

/// Several shapes may share a name.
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

std::vector<Part> look_up(const JsonField& field, const Directory& directory) {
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

}  // namespace

std::vector<IgnoredPair> read_ignored(const JsonField& root, const Scene& scene) {
  const Directory directory = list_names(scene);
  std::vector<IgnoredPair> pairs;
  for (const JsonField& field : root.elements_of("ignore")) {
    const std::vector<JsonField> names = field.elements();
    if (names.size() != 2) field.fail("expected two names, found ", names.size());
    std::vector<Part> first = look_up(names[0], directory);
    std::vector<Part> second = look_up(names[1], directory);
    if (first.front().kind != Kind::kCloth) first.swap(second);
    if (first.front().kind != Kind::kCloth)
      field.fail("one of the two must be a cloth; bodies never collide with each other");
    for (const Part& other : second) pairs.push_back({first.front().index, other.kind, other.index});
  }
  return pairs;
}

}  // namespace muslin::tools
