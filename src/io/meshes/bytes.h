#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <string_view>

namespace muslin::io {

/// The value at the start of `bytes`, which must be long enough for it.
template <class Value>
Value load_value(std::string_view bytes, std::endian order = std::endian::little) {
  std::array<char, sizeof(Value)> copy{};
  std::memcpy(copy.data(), bytes.data(), copy.size());
  if (order != std::endian::native) std::ranges::reverse(copy);
  return std::bit_cast<Value>(copy);
}

/// How a binary file stores a number.
struct NumberType {
  enum class Kind { kUnsigned, kSigned, kReal };
  Kind kind;
  size_t size;  ///< In bytes: 1, 2 or 4, and for a real number 4 or 8.

  [[nodiscard]] double load(std::string_view bytes, std::endian order = std::endian::little) const {
    if (kind == Kind::kReal)
      return size == 4 ? load_value<float>(bytes, order) : load_value<double>(bytes, order);
    const double value = size == 1   ? load_value<uint8_t>(bytes, order)
                         : size == 2 ? load_value<uint16_t>(bytes, order)
                                     : load_value<uint32_t>(bytes, order);
    return value > greatest() ? value - 2 * (greatest() + 1) : value;
  }

  /// The greatest value of an integer type.
  [[nodiscard]] double greatest() const {
    return static_cast<double>((uint64_t{1} << (8 * size - (kind == Kind::kSigned ? 1 : 0))) - 1);
  }
};

}  // namespace muslin::io
