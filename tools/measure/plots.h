// What muslin measure and muslin compare draw, as SVG.
#pragma once

#include "tools/measure/survey.h"

namespace muslin::tools {

/// Each measure over time, and each cloth's outline at the start and at the moments.
std::string plot_survey(const Survey& survey);

/// The outlines of both runs at their last moments, and each measure of both over time.
std::string plot_comparison(const Survey& a, const Survey& b);

}  // namespace muslin::tools
