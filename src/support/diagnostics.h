#pragma once

#include <string>
#include <vector>

#include "src/support/text.h"

namespace muslin {

/// A mistake in the user's input. The message reads "file: line or key: cause".
class InputError : public Error {
 public:
  template <class... Parts>
  explicit InputError(const Parts&... parts) : Error(MUSLIN_INVALID_ARGUMENT, concat(parts...)) {}
};

/// What was repaired or looks wrong, but does not stop a run.
using Warnings = std::vector<std::string>;

}  // namespace muslin
