// What muslin inspect prints.
#pragma once

#include <string>

#include "tools/garment/garment.h"

namespace muslin::tools {

/// A line of output, with its label in a column of its own.
std::string labelled(std::string_view label, std::string_view text);

/// The unit, the up axis and the size, and where they come from.
std::string describe_placement(const Garment& garment);

/// Everything. `density` [kg/m^2] is that of the fabric so named.
std::string describe_garment(const Garment& garment, std::string_view fabric, double density);

}  // namespace muslin::tools
