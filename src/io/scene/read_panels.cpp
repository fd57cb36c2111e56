#include <algorithm>

#include "src/geometry/topology.h"
#include "src/io/scene/readers.h"

namespace muslin::io {
namespace {

const std::vector<uint32_t>& find_group(const JsonField& field, const TriangleGroups& groups) {
  const auto found = groups.find(field.text());
  if (found != groups.end()) return found->second;
  std::vector<std::string_view> names;
  for (const auto& group : groups) names.emplace_back(group.first);
  field.fail("no group is named ", quote(field.text()), "; the mesh has ",
             names.empty() ? "none" : join(names));
}

std::vector<uint32_t> select_triangles(const JsonField& panel, const TriangleGroups& groups,
                                       const Partition& islands) {
  std::vector<uint32_t> triangles;
  for (const JsonField& name : panel.elements_of("groups")) {
    const std::vector<uint32_t>& members = find_group(name, groups);
    triangles.insert(triangles.end(), members.begin(), members.end());
  }
  for (const JsonField& number : panel.elements_of("islands")) {
    if (islands.count == 0) number.fail("the mesh has no texture coordinates, and so no islands");
    const uint32_t island = number.whole_number(0, islands.count - 1);
    for (uint32_t t = 0; t < islands.of_triangle.size(); ++t) {
      if (islands.of_triangle[t] == island) triangles.push_back(t);
    }
  }
  if (triangles.empty()) panel.fail(R"(a panel needs "groups" or "islands"; muslin inspect lists them)");
  return triangles;
}

}  // namespace

Panels read_panels(const JsonField& cloth, const ClothSource& source) {
  const std::vector<JsonField> fields = cloth.elements_of("panels");
  if (fields.empty()) return {};
  const Partition islands = find_islands(source.mesh);
  const auto remainder = static_cast<uint32_t>(fields.size());
  Panels panels;
  panels.of_triangle.assign(source.mesh.triangles.size(), remainder);
  for (uint32_t index = 0; index < remainder; ++index) {
    const JsonField& field = fields[index];
    field.allow_keys({"groups", "islands", "fabric"});
    panels.fabrics.push_back(read_fabric(field.at("fabric")));
    for (const uint32_t triangle : select_triangles(field, source.groups, islands)) {
      uint32_t& panel = panels.of_triangle[triangle];
      if (panel < index) field.fail("shares triangles with panels[", panel, "]");
      panel = index;
    }
  }
  return panels;
}

}  // namespace muslin::io
