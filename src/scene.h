// All that the caller has put into a world, and finding it again by id.
#pragma once

#include <set>
#include <utility>

#include "src/body.h"
#include "src/cloth.h"

namespace muslin {

inline constexpr muslin_environment kDefaultEnvironment = {
    sizeof(muslin_environment), 0, {0, 0, -9.81}, {0, 0, 0}, 1.2, 1.2, 0};

/// A body, a shape or a cloth. Ids that do not apply are 0.
struct Owner {
  muslin_body_id body;
  muslin_shape_id shape;
  muslin_cloth_id cloth;
};

struct Scene {
  muslin_environment environment = kDefaultEnvironment;
  std::vector<Cloth> cloths;
  std::vector<Body> bodies{1};                      ///< The first is the world itself, with id 0.
  std::set<std::pair<uint32_t, uint32_t>> ignored;  ///< Ids, the lesser first.

  /// These throw if there is no such thing.
  [[nodiscard]] size_t cloth_index(muslin_cloth_id id) const;
  [[nodiscard]] size_t body_index(muslin_body_id id) const;
  [[nodiscard]] std::pair<size_t, size_t> shape_index(
      muslin_shape_id id) const;  ///< Its body's, then its own.

  [[nodiscard]] size_t holder_index(const Pin& pin) const { return pin.body == 0 ? 0 : body_index(pin.body); }

  /// Bodies, then shapes, then cloths: the numbering of Feature::owner.
  [[nodiscard]] std::vector<Owner> owners() const;
  [[nodiscard]] bool ignores(const Owner& cloth, const Owner& other) const;
};

}  // namespace muslin
