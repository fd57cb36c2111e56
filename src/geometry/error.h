// The exception that host code throws, and the checks of callers' values that throw it.
#pragma once

#include <muslin/muslin.h>

#include <cmath>
#include <locale>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>

namespace muslin {

class Error : public std::runtime_error {
 public:
  Error(muslin_status status, const std::string& message) : std::runtime_error(message), status_(status) {}
  [[nodiscard]] muslin_status status() const { return status_; }

 private:
  muslin_status status_;
};

/// Joins the parts into one string, whatever the process's locale.
template <class... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream stream;
  stream.imbue(std::locale::classic());
  (stream << ... << parts);
  return stream.str();
}

template <class... Parts>
[[noreturn]] void reject(const Parts&... parts) {
  throw Error(MUSLIN_INVALID_ARGUMENT, text(parts...));
}

template <class... Parts>
[[noreturn]] void bad_mesh(const Parts&... parts) {
  throw Error(MUSLIN_INVALID_MESH, text(parts...));
}

/// Rejects NaN too.
inline void require_range(std::string_view name, double value, double low, double high) {
  if (!(value >= low && value <= high))
    reject(name, " must be between ", low, " and ", high, ", not ", value);
}

inline void require_positive(std::string_view name, double value) {
  if (!(value > 0 && std::isfinite(value))) reject(name, " must be positive and finite, not ", value);
}

}  // namespace muslin
