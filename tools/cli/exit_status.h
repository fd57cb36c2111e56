#pragma once

namespace muslin::tools {

inline constexpr int kExitDone = 0;
inline constexpr int kExitFailed = 1;
inline constexpr int kExitBadInput = 2;
/// Plus the signal's number, as shells report it.
inline constexpr int kExitSignal = 128;

}  // namespace muslin::tools
