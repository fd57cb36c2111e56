// A run's measurements for programs to read, in SI units.
#pragma once

#include "tools/measure/survey.h"

namespace muslin::tools {

/// Everything but the values of each frame.
std::string summary_json(const Survey& survey);

/// A row for each frame, and a column for each series.
std::string series_csv(const Survey& survey);

}  // namespace muslin::tools
