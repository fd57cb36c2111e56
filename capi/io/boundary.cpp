#include "capi/io/boundary.h"

#include <array>
#include <cstdio>
#include <system_error>

namespace muslin::io {
namespace {

// A fixed buffer, so that running out of memory can be reported. It has room for several long paths.
thread_local std::array<char, 16384> last_error{};

muslin_status record(muslin_status status, const char* message) {
  std::snprintf(last_error.data(), last_error.size(), "%s", message);
  return status;
}

}  // namespace

muslin_status record_current_exception() noexcept {
  try {
    throw;
  } catch (const Error& error) {
    return record(error.status(), error.what());
  } catch (const std::system_error& error) {
    return record(MUSLIN_FILE_ERROR, error.what());
  } catch (const std::bad_alloc&) {
    return record(MUSLIN_OUT_OF_MEMORY, "out of memory");
  } catch (const std::exception& error) {
    return record(MUSLIN_INTERNAL_ERROR, error.what());
  }
}

muslin_texts Texts::assign(std::vector<std::string> strings) {
  strings_ = std::move(strings);
  items_.clear();
  for (const std::string& string : strings_) items_.push_back(string.c_str());
  return {items_.size(), items_.data()};
}

}  // namespace muslin::io

const char* muslin_io_last_error() { return muslin::io::last_error.data(); }
