// A level rectangle of cloth.
#pragma once

#include <muslin/muslin.h>

#include "src/garments/generated_mesh.h"

namespace muslin::garments {

inline constexpr muslin_sheet_def kDefaultSheet{.struct_size = sizeof(muslin_sheet_def),
                                                .reserved = 0,
                                                .width = 0.5,
                                                .length = 0.5,
                                                .cell = 0.02,
                                                .columns = 0,
                                                .rows = 0};

GeneratedMesh make_sheet(const muslin_sheet_def& def);

}  // namespace muslin::garments
