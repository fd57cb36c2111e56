// Finding the parts of a scene by their names.
#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "tools/formats/json_file.h"
#include "tools/scene/scene.h"

namespace muslin::tools {

/// The index of the one among `parts` that `field` names. `kind` is the word for such a part.
template <class Named>
size_t find_named(const JsonField& field, const std::vector<Named>& parts, std::string_view kind) {
  const std::string name = field.text();
  const auto found = std::ranges::find(parts, name, &Named::name);
  if (found != parts.end()) return static_cast<size_t>(found - parts.begin());
  if (parts.empty()) field.fail("no ", kind, " is named ", quote(name), "; the scene has none");
  std::vector<std::string_view> names;
  for (const Named& part : parts) names.emplace_back(part.name);
  field.fail("no ", kind, " is named ", quote(name), "; the nearest name is ",
             quote(nearest_word(name, names)));
}

/// The cloth, the body or the shapes that `field` names. Only shapes can share a name.
std::vector<Part> find_parts(const JsonField& field, const Scene& scene);

}  // namespace muslin::tools
