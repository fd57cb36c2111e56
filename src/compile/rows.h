// Lays out arrays as the kernels read them: in blocks, and packed into one piece of memory.
#pragma once

#include <algorithm>
#include <cstring>
#include <numeric>
#include <vector>

#include "kernels/data/arena.h"
#include "kernels/data/topology.h"

namespace muslin {

inline int padded(size_t count) { return static_cast<int>((count + kBlock - 1) / kBlock * kBlock); }

/// The arrays of a RowTable.
template <class Row>
struct Rows {
  Rows() = default;
  /// From a list for each vertex. set(row, lane, item) fills in an entry of a row that idle(first vertex of
  /// the block) has made.
  template <class Item, class Idle, class Set>
  Rows(const std::vector<std::vector<Item>>& lists, const Idle& idle, const Set& set) {
    for (int first = 0; first < std::ssize(lists); first += kBlock) {
      for (int lane = 0; lane < kBlock; ++lane) {
        const std::vector<Item>& list = lists[first + lane];
        rows.resize(std::max(rows.size(), start.back() + list.size()), idle(first));
        for (size_t k = 0; k < list.size(); ++k) set(rows[start.back() + k], lane, list[k]);
      }
      start.push_back(static_cast<int>(rows.size()));
    }
  }

  std::vector<int> start{0};
  std::vector<Row> rows;
};

/// Padding: a row whose indices lead each vertex back to itself, and whose other values are zero.
template <class Row, int (Row::*kIndices)[kBlock]>
Row idle_row(int first) {
  Row row{};
  std::iota(row.*kIndices, row.*kIndices + kBlock, first);
  return row;
}

/// Lists of indices, padded with `idle`.
inline Rows<IndexRow> index_rows(const std::vector<std::vector<int>>& lists, int idle) {
  IndexRow padding{};
  std::ranges::fill(padding.index, idle);
  return {lists, [&](int) { return padding; },
          [](IndexRow& row, int lane, int index) { row.index[lane] = index; }};
}

/// Copies arrays into the host's image of a block of backend memory, and returns their addresses in that
/// block. Without a block it only adds up their size, and returns the arrays' own addresses.
class Packer {
 public:
  Packer() = default;
  Packer(char* block, char* image) : image_(image), arena_(block) {}

  /// Null for an empty array.
  template <class T>
  const T* add(const std::vector<T>& values) {
    if (values.empty()) return nullptr;
    const T* place = copy(values.data(), values.size());
    return place == nullptr ? values.data() : place;
  }
  /// Null without a block.
  template <class T>
  const T* add_copy(const T& value) {
    return copy(&value, 1);
  }
  template <class Row>
  RowTable<Row> add(const Rows<Row>& table) {
    return {add(table.start), add(table.rows)};
  }

  [[nodiscard]] size_t size() const { return arena_.size(); }

 private:
  template <class T>
  const T* copy(const T* values, size_t count) {
    if (image_ != nullptr) std::memcpy(image_ + arena_.size(), values, count * sizeof(T));
    T* place = nullptr;
    arena_.take(place, count);
    return place;
  }

  char* image_ = nullptr;
  Arena arena_{nullptr};
};

}  // namespace muslin
