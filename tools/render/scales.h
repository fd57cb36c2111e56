// The quantities that cloth can be coloured by.
#pragma once

#include "tools/render/look.h"

namespace muslin::tools {

/// For each vertex of the frame, or nothing for a style without a scale. Stretch is that of the most
/// stretched direction, as a fraction. Force is divided by the vertex's fraction of the rest area [Pa].
/// Throws InputError if the frame has no contact forces.
std::vector<double> quantity_at_vertices(Style style, const muslin_contents& contents,
                                         const muslin_frame& frame);

/// A round value that nearly all of these lie under.
double choose_scale_top(Style style, std::vector<double> values);

/// From 0 to 1. The scale of force is logarithmic.
double fraction_of_scale(Style style, double value, double top);

/// Texts to spread evenly along the scale.
std::vector<std::string> scale_ticks(Style style, double top);

}  // namespace muslin::tools
