// The units of storage that all buffers share.
#pragma once

namespace muslin {

inline constexpr int kBlock = 16;

/// Sums over vertices have one shape everywhere: each block by halves, the blocks dealt out in turn to this
/// many strands, and the strands by halves.
inline constexpr int kSumStrands = 32;

struct alignas(16) Float4 {
  float x, y, z, w;
};

struct SymmetricRecord {
  Float4 diagonal, off;
};

}  // namespace muslin
