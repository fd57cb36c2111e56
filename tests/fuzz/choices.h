// Turns a fuzzer's bytes into decisions. Once they run out, every decision is the first.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <span>

namespace muslin::fuzz {

/// Ends the run, which the fuzzer reports with the input.
inline void require(bool holds, const char* law) {
  if (holds) return;
  static_cast<void>(std::fprintf(stderr, "broken: %s\n", law));
  std::abort();
}

class Choices {
 public:
  explicit Choices(std::span<const uint8_t> bytes) : bytes_(bytes) {}

  [[nodiscard]] bool are_left() const { return !bytes_.empty(); }
  [[nodiscard]] std::span<const uint8_t> rest() const { return bytes_; }

  uint32_t below(size_t count) {
    uint64_t value = 0;
    for (size_t range = 1; range < count && are_left(); range *= 256) {
      value = value * 256 + bytes_.front();
      bytes_ = bytes_.subspan(1);
    }
    return count == 0 ? 0 : static_cast<uint32_t>(value % count);
  }

  /// Between the two, or now and then a number that no caller should give.
  double number(double low, double high) {
    constexpr std::array<double, 8> kWild = {0, -1, NAN, INFINITY, -INFINITY, 1e30, 1e-30, -1e300};
    constexpr uint32_t kTame = 256 - kWild.size();
    const uint32_t choice = below(256);
    return choice < kTame ? low + (high - low) * ((choice + kTame / 2) % kTame) / kTame
                          : kWild[choice - kTame];
  }

  void fill(std::span<double> values, double low, double high) {
    for (double& value : values) value = number(low, high);
  }

 private:
  std::span<const uint8_t> bytes_;
};

}  // namespace muslin::fuzz
