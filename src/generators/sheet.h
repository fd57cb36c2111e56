// A level rectangle of cloth.
#pragma once

#include <muslin/muslin.h>

#include "src/generators/mesh.h"

namespace muslin::generators {

inline constexpr muslin_sheet_def kDefaultSheet{.struct_size = sizeof(muslin_sheet_def),
                                                .reserved = 0,
                                                .width = 0.5,
                                                .length = 0.5,
                                                .cell = 0.02,
                                                .columns = 0,
                                                .rows = 0};

Mesh make_sheet(const muslin_sheet_def& def);

}  // namespace muslin::generators
