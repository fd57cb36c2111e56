// The triangles around each vertex, as the rows that the membrane's kernels walk.
#pragma once

#include "src/compile/numbering.h"

namespace muslin {

struct Rings {
  static constexpr int kNoTriangle = -1;

  Rings(const std::vector<Cloth>& cloths, const Numbering& numbering);

  /// One row for each ring row, from a value for each triangle of one cloth after another.
  template <class Row, class Value>
  std::vector<Row> spread(Value (Row::*lanes)[kBlock], const std::vector<Value>& values, Value none) const {
    std::vector<Row> spread(triangles.size());
    for (size_t row = 0; row < spread.size(); ++row) {
      std::ranges::transform(triangles[row].index, spread[row].*lanes,
                             [&](int triangle) { return triangle == kNoTriangle ? none : values[triangle]; });
    }
    return spread;
  }

  Rows<RingRow> table;
  std::vector<IndexRow> triangles;  ///< That each row closes.
};

}  // namespace muslin
