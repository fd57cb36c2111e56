// All that the kernels carry from one step to the next, in terms that do not depend on how they lay it out.
// It is the one form in which state passes through a change to the scene, a tear or a snapshot.
#pragma once

#include <string_view>

#include "kernels/data/contact_cache.h"
#include "src/compile/anchors.h"
#include "src/compile/schedule.h"

namespace muslin {

/// The arrays of State for one cloth or shape, in its own numbering. An empty one stands for zeros.
struct Fields {
#define MUSLIN_FIELD(name, Type, ...) std::vector<Type> name;
#include "kernels/data/fields.inc"
#undef MUSLIN_FIELD
  std::vector<Float3> bvh_position;  ///< Where each node was when the BVHs were ordered.
};

/// A line of kernels/data/fields.inc.
template <class Type, Lifetime kLife, OnTear kRule>
struct Field {
  static constexpr Lifetime kLifetime = kLife;
  static constexpr OnTear kOnTear = kRule;

  std::string_view name;
  Domain domain;
  Array<Type> State::*array;
  std::vector<Type> Fields::*values;
};

template <class Visit>
void for_each_field(const Visit& visit) {
#define MUSLIN_FIELD(name, Type, domain, lifetime, rule) \
  visit(Field<Type, Lifetime::lifetime, OnTear::rule>{#name, Domain::domain, &State::name, &Fields::name});
#include "kernels/data/fields.inc"
#undef MUSLIN_FIELD
}

template <class Visit>
void for_each_lasting_field(const Visit& visit) {
  for_each_field([&]<class Line>(const Line& field) {
    if constexpr (Line::kLifetime != Lifetime::kNone) visit(field);
  });
}

/// A primitive, by its set, the id of its cloth or shape, and Primitive::index.
struct PrimitiveName {
  PrimitiveSet set;
  uint32_t owner;
  int index;
};

/// A pair and its history: see PairBlock.
struct NamedPair {
  PrimitiveName query, target;
  ContactForce<float> force;
  float sticks;
};

/// What a fresh layout decides, and keeps until the next.
struct Frame {
  Schedule schedule;
  Vector3 origin = Vector3::Zero();  ///< Of the kernels' coordinates: near what moves, where floats are fine.
  double epoch = 0;                  ///< The world's time when Control::clock was 0 [s].
  ShapeShifts shifts{};
  std::vector<float> stitch_times{};  ///< See FabricArrays.
};

/// Only the same bits depend on these, so a fresh layout or another version may drop them.
struct Caches {
  Frame frame;
  double clock = 0;              ///< As in Control.
  bool pairs_are_valid = false;  ///< These eight are as in Progress.
  float horizon = 0, age = 0, margin_fraction = 1, calm = 0;
  int descent_wait = 0, descent_backoff = 0;
  float tempo = kRoughTempo;
  /// What a world that sleeps goes on reporting: State::wrenches and then each gripper's, and
  /// Control::tracking_error.
  std::vector<std::array<long long, 6>> wrenches{};
  float tracking_error = 0;
  std::vector<Clearing> clearings{};  ///< For each body, or none.
};

struct LastingState {
  /// Leaves the pairs that press, whose friction is physical.
  void drop_idle_pairs();
  /// Also leaves only the physical fields.
  void drop_caches();
  /// Makes new caches for a scene that has changed. Cloths start from Cloth::motion.
  void start_afresh(const Scene& scene, const Schedule& schedule, double time);

  std::map<uint32_t, Fields> fields;  ///< By the id of a cloth or a shape.
  std::vector<NamedPair> pairs;       ///< Those whose primitives are gone are passed over.
  std::map<muslin_body_id, RigidState> rigid_bodies{};
  std::optional<Caches> caches{};
};

}  // namespace muslin
