#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "tools/common/text.h"

namespace muslin::tools {

/// Something that the user must mend. The message reads "file: line or key: cause".
class InputError : public std::runtime_error {
 public:
  template <class... Parts>
  explicit InputError(const Parts&... parts) : std::runtime_error(concat(parts...)) {}
};

/// What was repaired or looks wrong, but does not stop a run.
using Warnings = std::vector<std::string>;

}  // namespace muslin::tools
