#include "src/io/scene/readers.h"

#include <array>

namespace muslin::io {

Vector3 read_vector(const JsonField& field) {
  std::array<double, 3> xyz{};
  field.numbers(xyz);

  for (const double value : xyz) {
    if (std::abs(value) > kMaxSceneCoordinate)
      field.fail("expected numbers within ±", kMaxSceneCoordinate, ", found ", value);
  }
  return load_vector(xyz.data());
}

Quaternion read_orientation(const JsonField& object) {
  std::array<double, 4> rotation{1, 0, 0, 0};
  object.read("orientation", rotation);
  const std::optional<Quaternion> orientation = unit_quaternion(rotation.data());
  if (!orientation) object.at("orientation").fail("the quaternion is zero; no turn is [1, 0, 0, 0]");
  return *orientation;
}

Pose read_pose(const JsonField& object) {
  const auto position = object.find("position");
  return {position ? read_vector(*position) : Vector3::Zero(), read_orientation(object)};
}

void refuse_keys(const JsonField& object, std::initializer_list<std::string_view> keys,
                 std::string_view cause) {
  for (const std::string_view key : keys) {
    if (const auto field = object.find(key)) field->fail(cause);
  }
}

}  // namespace muslin::io
