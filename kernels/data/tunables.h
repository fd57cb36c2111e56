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
inline constexpr float kMinListCost = 0.4F;
inline constexpr float kMaxListCost = 0.8F;
inline constexpr float kListCostForRenewal = 8;
/// A node keeps this many times as much margin as it has just strayed from its path, and this fraction of the
/// margin that it has had, up to its full one.
inline constexpr float kMarginPerStray = 5;
inline constexpr float kMarginKept = 0.6F;
/// A far body has this much room [m], and as much as it would cover by the longest horizon.
inline constexpr float kMinClearing = 0.002F;
/// A displacement of this many margins in one substep means that the solve has blown up.
inline constexpr float kAbsurdDisplacement = 1e4F;

// ---- Narrow phase and fail-safe ----

/// The fail-safe keeps about this fraction of the contact distance, which no load compresses fabric to.
inline constexpr float kMinGap = 0.1F;
/// Two edges of cloth start to push once they are compressed by this fraction. Layers that lie flat then rest
/// on their points alone, which are a quarter of all pairs.
inline constexpr float kEdgeRecess = 0.2F;
/// A pair is near if it ends within this fraction of its contact distance from touching.
inline constexpr float kNearGap = 0.15F;
/// A solve is expected to close a pair further by as much as the predictor moves it along its normal, or by
/// this fraction of how far that slides it.
inline constexpr float kClosingPerSliding = 0.25F;
/// A pair that is not near, and ends compressed by this fraction all the same, has the substep solved again.
inline constexpr float kMissedCompression = 0.25F;
/// A pair that starts a substep closer than its force explains opens by this fraction of its contact
/// distance.
inline constexpr float kRecovery = 0.03F;
/// A pair that is driven shut stiffens no further from this packing on, but for the load of bodies with mass.
inline constexpr float kYieldingPacking = 0.3F;
/// Under the particle solvers, and in a substep that cannot be solved otherwise, no pair is stiffer than this
/// many times its inertia.
inline constexpr float kMaxSoftStiffness = 3;
/// Pairs add up their wrenches in float for at most this many substeps.
inline constexpr int kSubstepsPerFlush = 64;
/// The rounds in which the fail-safe's measures set in: see collision/fail_safe.h.
inline constexpr int kRoundOfPins = 6;
inline constexpr int kRoundOfImpactZones = 24;
inline constexpr int kRoundOfFreeZone = 2 * kRoundOfImpactZones;
inline constexpr int kRoundOfBodies = 2 * kRoundOfFreeZone;  ///< Or at once, on kNoRoom.
inline constexpr int kRoundOfStopping = kRoundOfBodies + kRoundOfFreeZone;
inline constexpr int kLastRound = kRoundOfStopping + kRoundOfImpactZones;

// ---- Held vertices and bodies ----

/// In margins: a tracking error below the first is rounding, and a substep makes up at most the second.
inline constexpr float kNegligibleTrackingError = 1e-3F;
inline constexpr float kMaxCatchUp = 0.25F;
/// A node moves towards its kinematic target no faster than this speed [m/s] plus its tracking error over
/// this time [s]. Jaws that part would otherwise hit the cloth once more.
inline constexpr float kCatchUpSpeed = 0.15F;
inline constexpr float kCatchUpTime = 0.05F;
/// Jaws that part more slowly than this [m/s] count as standing, which leaves out rounding.
inline constexpr float kMinPartingSpeed = 1e-3F;
/// Two bodies give way to each other by less than this [m]: see assembly/body_contact.h.
inline constexpr float kBodyLayer = 1e-4F;
/// Compression::scale of that layer, per unit of their mass [m/s^2]. Their weight takes a tenth of it.
inline constexpr float kBodyLayerStrength = 1e4F;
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
/// Layers shelter each other up to this fraction of their side apart. That is looked at this often [s].
inline constexpr float kShelterPerSide = 0.5F;
inline constexpr float kShelterTime = 0.08F;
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
inline constexpr float kMaxErrorCarried = 0.4F;
/// A vertex counts as supported once its contacts press with this fraction of its weight.
inline constexpr float kSupportingLoad = 0.5F;
/// A correction up to this fast [m/s] turns a vertex's triangles too little for its Hessian to change.
inline constexpr float kSpeedForOneHessian = 0.1F;
/// The overshoot that over-relaxation explains: see relaxation_factor.
inline constexpr float kMaxOvershoot = 0.7F;

/// VBD hands over a substep in which the fabric has stiffened to this many times what it is planned for.
inline constexpr float kMaxStiffening = 3;
/// A vertex that shares less than this fraction of its stiffness with its neighbours belongs to a sliver.
inline constexpr float kSliverFraction = 0.5F;
/// VBD hands a substep to projective dynamics if contact leaves a mean error of this much [m/s^2].
inline constexpr float kDescentTolerance = 0.3F;
/// It is tried again after a wait that doubles with each failure, up to this many substeps.
inline constexpr int kMaxDescentWait = 32;

// ---- Projective dynamics ----

inline constexpr int kMaxOuterIterations = 24;
/// Once this many iterations have not lowered the residual, each such one takes half a step. Newton's method
/// can go back and forth for ever on tiny triangles, which have no mass to speak of at any substep.
inline constexpr int kStallsBeforeRelaxing = 4;
/// Closest points that go on jumping between features would keep a solve from converging.
inline constexpr int kIterationsWithGeometry = 4;
/// From one iteration to the next, the load of bodies that yielding pairs bear grows by at most this factor.
inline constexpr float kLoadGrowth = 16;
/// A solve that leaves the cloth's velocity this far off [m/s] is done again in halves.
inline constexpr float kMaxVelocityError = 0.01F;
/// A solve goes on past the caller's count of iterations while it is this far off [m/s]. The next substeps
/// would make more of such an error.
inline constexpr float kMaxErrorOfFixedCount = 0.1F;
/// How often a substep is halved at most: for a solve that does not converge, and for a pair that would
/// cross.
inline constexpr int kMaxHalvings = 6;
inline constexpr int kMaxHalvingsForCrossing = 4;
inline constexpr int kMaxSubstepsToHalve = 1 << 22;
/// If all halvings leave this fraction of the error, inertia is not what it lacks. It then goes back to its
/// usual length, which damps the cause.
inline constexpr float kErrorLeftByHalving = 0.125F;
/// Substeps that have been halved are doubled again after this many.
inline constexpr int kSubstepsBeforeDoubling = 4;
/// How often a substep is solved again because the solve has taken it beyond the listed pairs.
inline constexpr int kMaxRetakes = 2;
inline constexpr int kMaxLinearIterations = 400;
/// A linear solve aims at this fraction of the tolerance, to leave room for what is not linear.
inline constexpr float kLinearFractionOfTolerance = 0.5F;
/// It also cuts its residual to between these fractions. The first keeps a predictor that is already good
/// from drifting, and past the second the linear model is not worth more work.
inline constexpr float kMinReduction = 0.2F;
inline constexpr float kMaxReduction = 0.1F;
/// Cloth rings in proportion to the residual that the solves leave. So that it comes to rest, they aim lower
/// once its RMS speed is under this [m/s], or the tolerance times this time [s]. They go down to this
/// fraction of the tolerance, or for VBD its square.
inline constexpr float kCalmingSpeed = 0.02F;
inline constexpr float kCalmingTime = 0.04F;
inline constexpr float kToleranceFractionAtRest = 0.1F;
/// The lower aim holds for this many iterations, since rounding may put it out of reach.
inline constexpr int kIterationsToCalm = 2;
/// A long substep goes on until each piece of cloth as a whole is within this fraction of the tolerance, for
/// at most this many iterations. Friction that is not yet solved errs on one side.
inline constexpr float kToleranceFractionOfPieces = 0.1F;
inline constexpr int kIterationsForPieces = 5;
/// An iteration may change a strain by about this much times the substep squared [1/s^2]: see Caution.
inline constexpr float kSlackWithinReach = 70;

// ---- Long substeps: see solvers/projective/pace.h ----

/// The fraction of the cloth's motion that they may damp away in a second [1/s].
inline constexpr float kMaxStepDamping = 0.015F;
/// Cloth that is slower than this RMS speed may lose as much as if it had that speed [m/s].
inline constexpr float kSlowSpeed = 0.05F;
/// A tempo at which no substep is lengthened, and which is forgotten at once [1/s^2].
inline constexpr float kRoughTempo = 1e12F;
/// The tempo is smoothed over this time [s].
inline constexpr float kTempoTime = 0.03F;
/// The RMS surprise that they aim to stay under, and that which counts as an impact [m/s].
inline constexpr float kUsualSurprise = 0.006F;
inline constexpr float kImpactSurprise = 0.025F;
/// With fewer near pairs for each vertex than the first, a substep is at most the second times the usual one.
/// That still takes a step of 2 ms in one.
inline constexpr float kNearPairsThatPay = 0.5F;
inline constexpr float kStretchOfUsual = 1.22F;
/// The same holds under this RMS speed [m/s], or under kCalmingSpeed if no body drives the cloth. What the
/// solves of long substeps leave would keep slack cloth chattering for ever.
inline constexpr float kSettlingSpeed = 1e-3F;
/// The count of substeps changes only for more than this factor.
inline constexpr float kMinLengthening = 1.25F;
/// The predictor repeats no more than this of an acceleration beyond twice the trend [m/s^2].
inline constexpr float kMaxRepeatedAcceleration = 50;
/// Beyond these, a body with mass keeps the substeps short [m/s^2], [rad/s].
inline constexpr float kLivelyAcceleration = 0.2F;
inline constexpr float kLivelySpin = 0.2F;

}  // namespace muslin
