// The constants that tune the step, the collision stages, VBD and projective dynamics. Those of a term's own
// law stand beside that law, and the host's choice of substeps is in src/compile/schedule.cpp.
#pragma once

namespace muslin {

// ---- Broad phase ----

inline constexpr float kMaxHorizon = 0.03F;  ///< [s]
/// In margins. Longer paths take in too many pairs.
inline constexpr float kMaxTravel = 40.0F;
inline constexpr float kMinMarginFraction = 1.0F / 16;
/// A predictor that has used this fraction of a margin starts a broad phase, so that the solve seldom needs
/// one.
inline constexpr float kMarginForPredictor = 0.9F;
/// A query or a candidate costs what a listed pair does in this many substeps.
inline constexpr float kSubstepsPerCandidate = 2.5F;
/// Bounds on the cost of a list's pairs over that of its broad phase. Below the first the margins widen,
/// above the second they narrow, and at the third a list that still holds is renewed.
inline constexpr float kMinListCost = 1.7F;
inline constexpr float kMaxListCost = 3.3F;
inline constexpr float kListCostForRenewal = 8;
/// A displacement of this many margins in one substep means that the solve has blown up.
inline constexpr float kAbsurdDisplacement = 1e4F;

// ---- Narrow phase and fail-safe ----

/// Any smaller gap counts as this fraction of the contact distance, which bounds the force on cloth that has
/// no room.
inline constexpr float kMinGap = 0.1F;
/// The nodes of a pair that is squeezed to this fraction of its contact distance keep their tracking error.
inline constexpr float kPressedGap = 0.55F;
/// Pairs add up their wrenches in float for at most this many substeps.
inline constexpr int kSubstepsPerFlush = 64;
/// The rounds in which the fail-safe's measures set in: see collision/fail_safe.h.
inline constexpr int kRoundOfPins = 6;
inline constexpr int kRoundOfImpactZones = 40;
inline constexpr int kRoundOfResting = 96;
inline constexpr int kRoundOfBodies = 1 << 24;  ///< Reached by a jump, on kNoRoom.
inline constexpr int kRoundOfStopping = kRoundOfBodies + 64;

// ---- Held vertices and bodies ----

/// In margins: a tracking error below the first is rounding, and a substep makes up at most the second.
inline constexpr float kNegligibleTrackingError = 1e-3F;
inline constexpr float kMaxCatchUp = 0.25F;
/// A node moves towards its kinematic target no faster than this speed [m/s] plus its tracking error over
/// this time [s]. Jaws that part would otherwise hit the cloth once more.
inline constexpr float kCatchUpSpeed = 0.15F;
inline constexpr float kCatchUpTime = 0.05F;
/// A gripper's force limit applies to the pull as smoothed over this time [s], so that the jolt of closing on
/// moving cloth does not count.
inline constexpr float kPullTime = 0.005F;
/// A body's contacts soften to keep RigidBody::coupling under this.
inline constexpr float kMaxCoupling = 0.3F;
/// The coupling decays no faster than in this time [s], so that a contact that flickers does not shake the
/// body.
inline constexpr float kCouplingDecayTime = 0.05F;
/// A body gets its contact forces early, by this many substeps over the root of the coupling. That gives a
/// damping ratio of at most half as much.
inline constexpr float kAdvance = 1.2F;
inline constexpr float kMaxAdvance = 16;

// ---- Fabric ----

inline constexpr float kStitchSpeed = 0.5F;  ///< At which a stitch draws its ends together [m/s].
/// From this fraction of a strain limit's band on, its tension goes on as a straight line.
inline constexpr float kSteepestFractionOfBand = 0.9F;
/// Yarns are checked for breaks this often [s], and at the end of each step.
inline constexpr float kTearCheckTime = 1.0F / 600;

// ---- Sleep ----

/// Cloth is calm while every vertex ends each step this close to where the calm began [m], and this slow
/// [m/s].
inline constexpr float kCalmDistance = 2e-5F;
inline constexpr float kCalmSpeed = 5e-3F;
inline constexpr float kTimeToSleep = 0.25F;  ///< Of calm [s].

// ---- VBD ----

/// The most error that a warm start may carry from one substep to the next: see convergence.h.
inline constexpr float kMaxErrorCarried = 0.45F;
/// A vertex counts as supported once its contacts press with this fraction of its weight.
inline constexpr float kSupportingLoad = 0.5F;
/// A correction up to this fast [m/s] turns a vertex's triangles too little for its Hessian to change.
inline constexpr float kSpeedForOneHessian = 0.1F;
/// The overshoot that over-relaxation explains: see relaxation_factor.
inline constexpr float kMaxOvershoot = 0.7F;

// ---- Projective dynamics ----

inline constexpr int kMaxOuterIterations = 12;
/// Under the loads of bodies, closest points that go on jumping between features would keep a solve from
/// converging.
inline constexpr int kIterationsWithGeometry = 4;
/// From one iteration to the next, the load that cores are made to bear grows by at most this factor.
inline constexpr float kLoadGrowth = 16;
/// A solve with bodies that leaves the cloth's velocity this far off [m/s] is done again in halves, while the
/// step has no more than so many substeps.
inline constexpr float kMaxVelocityError = 0.03F;
inline constexpr int kMaxSubstepsToHalve = 1 << 22;
inline constexpr int kMaxLinearIterations = 400;
/// A linear solve aims at this fraction of the tolerance, to leave room for what is not linear.
inline constexpr float kLinearFractionOfTolerance = 0.5F;
/// It also cuts its residual to between these fractions. The first keeps a predictor that is already good
/// from drifting, and past the second the linear model is not worth more work.
inline constexpr float kMinReduction = 0.2F;
inline constexpr float kMaxReduction = 0.02F;
/// Cloth rings in proportion to the residual that the solves leave. So that it comes to rest, they aim lower
/// once its RMS speed is under the tolerance times this time [s], down to this fraction of the tolerance.
inline constexpr float kCalmingTime = 0.04F;
inline constexpr float kToleranceFractionAtRest = 0.1F;
/// A predictor that is this far off [m/s^2] has met an impact, in which a solve may turn triangles far.
inline constexpr float kImpactResidual = 100;

}  // namespace muslin
