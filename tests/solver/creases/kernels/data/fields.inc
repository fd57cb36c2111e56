// Stands in for the table in fields_tests, with one line more.
#include "../../../../../kernels/data/fields.inc"

MUSLIN_FIELD(crease, float, kHinge, kPhysical, kCopySigned)
