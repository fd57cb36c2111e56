// Splits a cloth's mesh along edges where its yarns are past their breaking strain.
//
// Each split gives the triangles on one side of a vertex a vertex of their own. Triangles keep their pattern,
// so the mass stays. The two lips are drawn slightly apart, so that contact keeps them from crossing like any
// other cloth.
#pragma once

#include <span>

#include "src/scene/cloth.h"

namespace muslin {

struct Tear {
  std::shared_ptr<const RestShape> rest;
  std::vector<uint32_t> sources;  ///< For each new vertex, the old one that it is a copy of.
  struct Nudge {
    uint32_t vertex;
    Vector3 shift;
  };
  std::vector<Nudge> nudges;
};

/// `room` says how far each vertex may move without touching anything. Nothing if no yarn that can break is
/// too long.
std::optional<Tear> find_tear(const Cloth& cloth, bool is_membrane, std::span<const Vector3> positions,
                              std::span<const double> room);

/// The rest positions with the lips of tears drawn apart, as contact needs them.
std::vector<Vector3> parted_rest_points(const RestShape& rest);

}  // namespace muslin
