#pragma once

#include <cstdint>
#include <iomanip>
#include <span>
#include <string>

#include "src/support/text.h"

namespace muslin::io {

/// 64-bit FNV-1a. It detects accidental changes, and is not cryptographic.
class Digest {
 public:
  /// The elements must have no padding.
  template <class Range>
  Digest& add(const Range& values) {
    for (const std::byte byte : std::as_bytes(std::span(values)))
      value_ = (value_ ^ std::to_integer<uint64_t>(byte)) * 0x100000001b3;
    return *this;
  }

  /// Sixteen hexadecimal digits.
  [[nodiscard]] std::string text() const {
    return concat(std::hex, std::setw(16), std::setfill('0'), value_);
  }

 private:
  uint64_t value_ = 0xcbf29ce484222325;
};

}  // namespace muslin::io
