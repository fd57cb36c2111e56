#include "capi/boundary.h"

#include <array>
#include <cstdio>

#include "kernels/backend.h"

namespace {

// A fixed buffer, so that running out of memory can be reported.
thread_local std::array<char, 1024> last_error{};

}  // namespace

muslin_status muslin::capi::record_failure(muslin_status status, const char* message) noexcept {
  std::snprintf(last_error.data(), last_error.size(), "%s", message);
  return status;
}

muslin::capi::Failure muslin::capi::failure_of(const std::exception_ptr& exception) noexcept {
  try {
    if (exception) std::rethrow_exception(exception);
    return {MUSLIN_OK, ""};
  } catch (const Error& error) {
    return {error.status(), error.what()};
  } catch (const BackendUnavailable& error) {
    return {MUSLIN_BACKEND_UNAVAILABLE, error.what()};
  } catch (const CallRefused& error) {
    return {MUSLIN_INVALID_ARGUMENT, error.what()};
  } catch (const DeviceOutOfMemory& error) {
    return {MUSLIN_OUT_OF_MEMORY, error.what()};
  } catch (const DeviceError& error) {
    return {MUSLIN_DEVICE_ERROR, error.what()};
  } catch (const std::bad_alloc&) {
    return {MUSLIN_OUT_OF_MEMORY, "out of host memory"};
  } catch (const std::exception& error) {
    return {MUSLIN_INTERNAL_ERROR, error.what()};
  }
}

const char* muslin_last_error() { return last_error.data(); }

const char* muslin_version() { return MUSLIN_VERSION_TEXT; }
