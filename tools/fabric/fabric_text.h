#pragma once

#include <muslin/muslin.h>

#include <string>

namespace muslin::tools {

/// The value of a cloth's `fabric` key, to four digits. What the library would derive is left out.
std::string fabric_json(const muslin_fabric& fabric);

/// A line for each preset, under a heading.
std::string preset_table();

}  // namespace muslin::tools
