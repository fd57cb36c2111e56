// Conveniences for calling the C API.
#pragma once

#include <muslin/muslin.h>

#include <new>
#include <string_view>
#include <vector>

#include "src/geometry/mesh.h"
#include "src/support/diagnostics.h"

namespace muslin {

/// For calls whose arguments do not come from the user. A failure throws Error.
inline void check(muslin_status status) {
  if (status == MUSLIN_OUT_OF_MEMORY) throw std::bad_alloc();
  if (status != MUSLIN_OK) throw Error(status, muslin_last_error());
}

/// For calls whose arguments the user gave at `place`.
inline void check_input(muslin_status status, std::string_view place) {
  if (status == MUSLIN_INVALID_ARGUMENT || status == MUSLIN_INVALID_MESH) {
    throw InputError(place, ": ", muslin_last_error());
  }
  check(status);
}

/// A struct as its _init function fills it.
template <class Struct>
Struct defaults(muslin_status (*init)(Struct*, size_t)) {
  Struct value{};
  check(init(&value, sizeof value));
  return value;
}

/// The spheres and capsules of a hanger that the user described at `place`.
inline std::vector<muslin_shape_def> hanger_shapes(const muslin_hanger_def& hanger, std::string_view place) {
  uint32_t count = 0;
  check_input(muslin_hanger_get_shape_count(&hanger, &count), place);
  std::vector<muslin_shape_def> shapes(count, defaults(muslin_shape_def_init));
  for (uint32_t index = 0; index < count; ++index)
    check(muslin_hanger_get_shape(&hanger, index, &shapes[index]));
  return shapes;
}

/// A definition that points into the mesh, which must have triangles.
inline muslin_garment_def garment_def(const Mesh& mesh) {
  muslin_garment_def def = defaults(muslin_garment_def_init);
  def.vertex_count = static_cast<uint32_t>(mesh.positions.size());
  def.triangle_count = static_cast<uint32_t>(mesh.triangles.size());
  def.positions = mesh.positions.front().data();
  def.triangles = mesh.triangles.front().data();
  return def;
}

inline std::vector<Landmark> find_shirt_landmarks(const Mesh& mesh, std::string_view place) {
  constexpr uint32_t kCapacity = 64;
  std::array<const char*, kCapacity> names{};
  std::array<uint32_t, kCapacity> vertices{};
  uint32_t count = 0;
  const muslin_garment_def def = garment_def(mesh);
  check_input(muslin_garment_find_landmarks(&def, names.data(), vertices.data(), kCapacity, &count), place);
  std::vector<Landmark> landmarks;
  for (uint32_t i = 0; i < count; ++i) landmarks.push_back({names.at(i), vertices.at(i)});
  return landmarks;
}

inline muslin_pose to_library(const Pose& pose) {
  const Vector3& p = pose.position;
  const Quaternion& q = pose.orientation;
  return {{p.x(), p.y(), p.z()}, {q.w(), q.x(), q.y(), q.z()}};
}

inline Pose from_library(const muslin_pose& pose) {
  const auto& q = pose.orientation;
  return {load_vector(pose.position), {q[0], q[1], q[2], q[3]}};
}

/// A container's size, as the C interfaces count.
template <class Container>
uint32_t count32(const Container& container) {
  return static_cast<uint32_t>(container.size());
}

template <class T>
const T* data_or_null(const std::vector<T>& values) {
  return values.empty() ? nullptr : values.data();
}

/// One of the world's totals, such as its iterations, as a mean over its substeps.
inline double per_substep(const muslin_world_info& world, uint64_t total) {
  return static_cast<double>(total) / static_cast<double>(std::max<uint64_t>(world.substep_count, 1));
}

}  // namespace muslin
