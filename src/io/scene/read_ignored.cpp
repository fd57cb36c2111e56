#include "src/io/scene/directory.h"
#include "src/io/scene/readers.h"

namespace muslin::io {

std::vector<IgnoredPair> read_ignored(const JsonField& root, const Scene& scene) {
  std::vector<IgnoredPair> pairs;
  for (const JsonField& field : root.elements_of("ignore")) {
    const std::vector<JsonField> names = field.elements();
    if (names.size() != 2) field.fail("expected two names, found ", names.size());
    std::vector<Part> first = find_parts(names[0], scene);
    std::vector<Part> second = find_parts(names[1], scene);
    if (first.front().kind != Part::Kind::kCloth) first.swap(second);
    if (first.front().kind != Part::Kind::kCloth)
      field.fail("one of the two must be a cloth; bodies never collide with each other");
    for (const Part& other : second) pairs.push_back({first.front().index, other});
  }
  return pairs;
}

}  // namespace muslin::io
