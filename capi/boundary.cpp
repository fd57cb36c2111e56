#include "capi/boundary.h"

#include <array>
#include <cstdio>

namespace {

// A fixed buffer, so that running out of memory can be reported.
thread_local std::array<char, 1024> last_error{};

}  // namespace

muslin_status muslin::capi::record_failure(muslin_status status, const char* message) noexcept {
  std::snprintf(last_error.data(), last_error.size(), "%s", message);
  return status;
}

const char* muslin_last_error() { return last_error.data(); }

const char* muslin_version() { return MUSLIN_VERSION_TEXT; }
