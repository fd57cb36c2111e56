// What steps change, apart from the pairs: one for each world.
#pragma once

#include "kernels/data/bodies.h"
#include "kernels/data/control.h"

namespace muslin {

MUSLIN_RECORD(PointMass) {
  Vec3<Real> xyz;
  Real inverse_mass;  ///< 0 on a body.
};

MUSLIN_RECORD(Predictor) {
  Vec3<Real> xyz;
  Real mass;  ///< 0 on a body.
};

MUSLIN_RECORD(Velocity) {
  Vec3<Real> xyz;
  Real support;  ///< 1 if contacts bear the vertex, falling to 0 with their force.
};

MUSLIN_RECORD(Acceleration) {
  Vec3<Real> xyz;
  Real weight;  ///< Of the warm start: the fraction of it that the next predictor repeats.
};

/// The acceleration, smoothed over a few substeps: see terms/inertia.h.
MUSLIN_RECORD(Trend) {
  Vec3<Real> xyz;
  Real is_known;  ///< 1 once the vertex has moved freely for a substep, else 0.
};

MUSLIN_RECORD(ListedPoint) {
  Vec3<Real> xyz;
  Real margin;  ///< [m]
};

/// A compliant gripper's spring.
MUSLIN_RECORD(Attachment) {
  Vec3<Real> to_anchor;  ///< From where the vertex starts the substep to where its anchor ends it.
  Real stiffness;        ///< [N/m]
};

MUSLIN_RECORD(GivenWind) {
  Vec3<Real> xyz;
  Real weight;  ///< 1 where the caller has given it, else 0.
};

/// What the layers around a vertex leave it of the air. All zero until that is known.
MUSLIN_RECORD(Shelter) {
  Real air_depth;  ///< Of the air that it carries along its normal [m].
  Real cover;      ///< The fraction of drag and lift that other layers take.
  Real age;        ///< Since this was found [s].
  Real unused;
};

/// Where a node is fixed, in the frame of the body that carries it.
struct alignas(16) Anchor {
  Vec3<float> xyz;
  int body;  ///< kFree for a vertex that nothing holds.
};
inline constexpr int kFree = -1;

/// What a field has one value for. A world without grippers has no kGrippedNode and no kGrippingOwner, which
/// is a body or a shape. One whose solver does not treat vertices as particles has no kParticle.
enum class Domain { kNode, kGrippedNode, kVertex, kParticle, kHinge, kTriangle, kBody, kGrippingOwner };

enum class Lifetime {
  kNone,     ///< It is written from the scene, or within a substep.
  kCache,    ///< It lasts through tears, new fabrics and this version's snapshots, but not a fresh layout.
  kPhysical  ///< It lasts as long as its cloth, and through every snapshot.
};

/// A vertex or a hinge always starts with the value of the one that it comes from. Where the lips of the tear
/// are drawn apart, a vertex's value may also move with them, or be cleared. A signed value of a hinge
/// follows the sign of its angle, which a new numbering may reverse. Triangles keep their values, since a
/// tear changes neither their order nor their yarn directions.
enum class OnTear { kCopy, kShift, kClearIfShifted, kCopySigned };

struct State {
#define MUSLIN_FIELD(name, Type, ...) Array<Type> name;
#include "kernels/data/fields.inc"
#undef MUSLIN_FIELD

  // The *summary*: all that the host needs after a step, in one piece of memory.
  Array<Control> control;
  Array<TargetHistory> targets;  ///< For each body.
  /// By owner: of each body's pins and grippers, then of each shape's contacts.
  Array<FixedWrench> wrenches;
  Array<RigidBody> rigid_bodies;
  Array<Grip> grips;
  int summary_size;  ///< In bytes, like the next.
  size_t
      size;  ///< Of the piece that starts with the summary, and has all fields and ContactCache::query_start.
};

}  // namespace muslin
