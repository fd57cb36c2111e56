#pragma once

#include <optional>
#include <string>

namespace muslin::io {

enum class MeshUse { kCloth, kBody };

/// A warning, with the likely unit, if a mesh whose longest side is `extent` in its file has an unlikely size
/// at `unit` [m]. A unit that the user chose is doubted only where the size is absurd.
std::optional<std::string> doubt_unit(double extent, double unit, bool is_chosen, MeshUse use);

}  // namespace muslin::io
