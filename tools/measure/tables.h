// What muslin measure and muslin compare print.
#pragma once

#include "tools/measure/survey.h"

namespace muslin::tools {

std::string format_survey(const Survey& survey, bool with_details);

/// Cloths are paired by their order, and rows by their keys. Both must have as many moments.
std::string format_comparison(const Survey& a, const Survey& b, bool with_details);

}  // namespace muslin::tools
