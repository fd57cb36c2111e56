// Cloth that starts out crossing itself or a body: finding the crossings, and undoing the shallow ones.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include "src/geometry/algebra.h"

namespace muslin {

/// Cloth and bodies at one instant, in world coordinates [m]. An owner is any number that names a cloth or
/// a body. The four arrays that go by point have the same length, and cloth and bodies share no point.
struct TangleScene {
  struct Triangle {
    std::array<int, 3> points;
    int owner;
  };
  /// A capsule; a sphere if a == b.
  struct Round {
    Vector3 a, b;
    double radius;
    int owner;

    [[nodiscard]] Bounds bounds() const { return grown(Bounds(a).extend(b), radius); }
  };
  /// Solid behind the unit normal.
  struct HalfSpace {
    Vector3 point, normal;
    int owner;
  };

  std::vector<Vector3> points;
  /// Per point. Points with equal keys are stitched, and count as one vertex in deciding whether primitives
  /// are adjacent.
  std::vector<int> seam_key;
  std::vector<double> thickness;  ///< Per point, of the cloth there; 0 on bodies.
  std::vector<bool> movable;      ///< Per point; false on bodies and for pinned vertices.
  /// `rigid` holds the triangles of boxes, cylinders and meshes, open or closed and wound either way.
  std::vector<Triangle> cloth, rigid;
  std::vector<Round> rounds;
  std::vector<HalfSpace> half_spaces;
  /// Whether two owners pass through each other. The first is a cloth, and the second may be the same one.
  /// May be empty.
  std::function<bool(int, int)> ignores;
};

struct Crossing {
  Vector3 place;
  int cloth_owner, other_owner;
};

struct Crossings {
  /// One for each cloth edge and cloth triangle with no common vertex where the edge strictly pierces the
  /// triangle. Touching and coplanar overlap do not count.
  std::vector<Crossing> of_cloth;
  /// Cloth edges through rigid triangles, rigid edges through cloth triangles, cloth triangles that reach
  /// into a Round, and cloth vertices behind a HalfSpace or inside a closed rigid surface. Touching does not
  /// count.
  std::vector<Crossing> with_bodies;
};

/// Lists the crossings, in an order that depends on the scene alone.
Crossings find_crossings(const TangleScene& scene);

/// Undoes the crossings that can be undone locally, by moving movable points no more than two local edge
/// lengths, and lifts vertices that lie exactly on a body. A tangle that it cannot improve stays exactly as
/// it was, and the number of crossings never rises. A scene in which nothing crosses and no vertex touches a
/// body keeps its bits. Returns the crossings that it has started with.
Crossings untangle(TangleScene& scene);

}  // namespace muslin
