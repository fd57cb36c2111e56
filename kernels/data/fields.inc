// The table of State's arrays. Allocating them, and carrying them over a change, a tear or a snapshot, are loops
// over it. A new array takes one line here: see state.h for the columns. A new field starts at zero.
//
// MUSLIN_FIELD(name, type, domain, lifetime, rule on a tear)

/// At the start of the substep.
MUSLIN_FIELD(position, PointMass<float>, kNode, kCache, kShift)
/// What rounding has left out of `position`.
MUSLIN_FIELD(remainder, Float3, kNode, kCache, kCopy)
MUSLIN_FIELD(velocity, Velocity<float>, kNode, kCache, kCopy)
MUSLIN_FIELD(acceleration, Acceleration<float>, kNode, kCache, kCopy)
MUSLIN_FIELD(trend, Trend<float>, kNode, kCache, kCopy)
/// In this substep: the unknown of the solve.
MUSLIN_FIELD(displacement, Float3, kNode, kCache, kCopy)
/// The displacement at which forces were last evaluated.
MUSLIN_FIELD(predictor, Predictor<float>, kNode, kNone, kCopy)

/// Where the last broad phase found each node, and how far it assumed that the node would go.
MUSLIN_FIELD(listed_at, ListedPoint<float>, kNode, kCache, kCopy)
MUSLIN_FIELD(travel, Float3, kNode, kCache, kCopy)
/// In the late rounds of the fail-safe: the body whose rigid impact zone a node is in.
MUSLIN_FIELD(impact_zone, int, kNode, kNone, kCopy)
/// Where each vertex was when the calm began.
MUSLIN_FIELD(rested_at, Float3, kNode, kCache, kCopy)

MUSLIN_FIELD(anchors, Anchor, kNode, kNone, kCopy)
/// How far each anchor moves in its body's frame in this step, while Command::shapes_deform.
MUSLIN_FIELD(anchor_travel, Float3, kNode, kNone, kCopy)
/// Where the anchor was at the start of the substep. A node that has yielded has a tracking error.
MUSLIN_FIELD(kinematic_target, Float3, kNode, kCache, kShift)
/// Whether a pair has left the node no room to make up that error.
MUSLIN_FIELD(is_pressed, uint32_t, kNode, kCache, kCopy)
/// A factor on each displacement: 1 for a free vertex, else 0.
MUSLIN_FIELD(mobility, float, kNode, kNone, kCopy)
/// An index into `grips`, or -1.
MUSLIN_FIELD(grip_of, int, kGrippedNode, kNone, kCopy)
MUSLIN_FIELD(attachments, Attachment<float>, kGrippedNode, kNone, kCopy)
/// The bits of the pads that leave each vertex alone.
MUSLIN_FIELD(spared, uint32_t, kGrippedNode, kNone, kCopy)
/// How far from a pad a vertex has to be for its triangles to be clear of it [m].
MUSLIN_FIELD(pad_room, float, kGrippedNode, kNone, kCopy)
MUSLIN_FIELD(pad_boxes, PadBox, kGrippingOwner, kNone, kCopy)

MUSLIN_FIELD(given_wind, GivenWind<float>, kVertex, kNone, kCopy)
MUSLIN_FIELD(shelter, Shelter<float>, kVertex, kCache, kCopy)
MUSLIN_FIELD(motions, BodyMotion, kBody, kNone, kCopy)
MUSLIN_FIELD(bounds, BodyBounds, kBody, kNone, kCopy)
/// They last as Caches::clearings.
MUSLIN_FIELD(clearings, Clearing, kBody, kNone, kCopy)

/// What lasts of a pressed fold. It adds to the rest angle [rad].
MUSLIN_FIELD(crease, float, kHinge, kPhysical, kCopySigned)
/// Where the sliders of internal friction stand (terms/yarn.h): for bending [rad], and for the strains of weft,
/// warp and shear.
MUSLIN_FIELD(hinge_slip, float, kHinge, kPhysical, kCopySigned)
MUSLIN_FIELD(membrane_slip, Float3, kTriangle, kPhysical, kCopy)

/// How far the contact forces are expected to move each particle in the next substep.
MUSLIN_FIELD(expected_yield, Float3, kParticle, kCache, kClearIfShifted)
/// What a particle's final velocity has beyond its displacement over the substep.
MUSLIN_FIELD(excess_velocity, Float3, kParticle, kNone, kCopy)
/// The stretch of its attachment that the solve used. Contact moves the particle afterwards.
MUSLIN_FIELD(attachment_stretch, Float3, kParticle, kNone, kCopy)
