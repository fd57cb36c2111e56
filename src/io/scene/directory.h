// Finding the parts of a scene by their names.
#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "src/io/formats/json_file.h"
#include "src/io/scene/scene.h"

namespace muslin::io {

/// The index of the first of `parts` with that name. `kind` is the word for such a part, and `place` starts
/// the message of the InputError if there is none.
template <class Named>
size_t find_named(const std::string& name, const std::vector<Named>& parts, std::string_view kind,
                  const std::string& place) {
  const auto found = std::ranges::find(parts, name, &Named::name);
  if (found != parts.end()) return static_cast<size_t>(found - parts.begin());
  std::vector<std::string_view> names;
  for (const Named& part : parts) names.emplace_back(part.name);
  throw InputError(
      place, ": no ", kind, " is named ", quote(name),
      names.empty() ? "; the scene has none" : "; the nearest name is " + quote(nearest_word(name, names)));
}

template <class Named>
size_t find_named(const JsonField& field, const std::vector<Named>& parts, std::string_view kind) {
  return find_named(field.text(), parts, kind, field.place());
}

/// The cloth, the body or the shapes that `field` names. Only shapes can share a name.
std::vector<Part> find_parts(const JsonField& field, const Scene& scene);

}  // namespace muslin::io
