#pragma once

#include <optional>
#include <string>

namespace muslin::io {

enum class MeshUse { kCloth, kBody };

/// A warning, with the likely unit, if a mesh whose longest side is `extent` in its file has an unlikely size
/// at `unit` [m]. A unit that the user chose gets a warning only if the size is far out of range.
std::optional<std::string> unit_warning(double extent, double unit, bool is_chosen, MeshUse use);

}  // namespace muslin::io
