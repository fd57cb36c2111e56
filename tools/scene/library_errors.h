#pragma once

#include <muslin/muslin.h>

#include <initializer_list>
#include <string_view>
#include <utility>

#include "tools/common/library.h"

namespace muslin::tools {

/// A field of the C API, and the scene's key for it.
using KeyForField = std::pair<std::string_view, std::string_view>;

/// check_input, with the fields in the library's message replaced by the scene's keys.
inline void check_input(muslin_status status, std::string_view place,
                        std::initializer_list<KeyForField> keys) {
  if (status != MUSLIN_INVALID_ARGUMENT) return check_input(status, place);
  std::string message = muslin_last_error();
  for (const auto& [field, key] : keys) replace_all(message, field, key);
  throw InputError(place, ": ", message);
}

}  // namespace muslin::tools
