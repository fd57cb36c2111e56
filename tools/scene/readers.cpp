#include "tools/scene/readers.h"

#include <array>

namespace muslin::tools {

Pose read_pose(const JsonField& object) {
  std::array<double, 3> position{};
  std::array<double, 4> turn{1, 0, 0, 0};
  object.read("position", position);
  object.read("orientation", turn);
  const std::optional<Quaternion> orientation = unit_quaternion(turn.data());
  if (!orientation) object.at("orientation").fail("the quaternion is zero; no turn is [1, 0, 0, 0]");
  return {load_vec3(position.data()), *orientation};
}

void refuse_unsupported(const JsonField& object, std::string_view key) {
  if (const auto field = object.find(key)) field->fail("not supported by this version");
}

}  // namespace muslin::tools
