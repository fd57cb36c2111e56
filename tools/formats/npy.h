#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "tools/formats/output_file.h"

namespace muslin::tools {

/// The header of a NumPy file, version 1.0. Its length does not depend on the shape.
std::string npy_header(std::string_view type, size_t rows, std::span<const size_t> row_shape);

/// A NumPy array that grows along its first axis. At any moment the file holds a valid array of the rows
/// committed so far, since readers ignore what lies beyond the shape in the header.
template <class T>
class NpyWriter {
 public:
  NpyWriter(const std::filesystem::path& path, std::vector<size_t> row_shape)
      : file_(path), row_shape_(std::move(row_shape)), end_(header().size()) {
    commit();
  }

  /// `values` holds `rows` whole rows, which may be of size zero.
  void append(std::span<const T> values, size_t rows = 1) {
    file_.write_at(end_, std::as_bytes(values));
    end_ += values.size_bytes();
    rows_ += rows;
  }

  /// Shows the appended rows to readers.
  void commit() {
    const std::string text = header();
    file_.write_at(0, std::as_bytes(std::span(text)));
  }

 private:
  static_assert(std::is_floating_point_v<T> || std::is_signed_v<T>);

  [[nodiscard]] std::string header() const {
    const std::string type{std::endian::native == std::endian::little ? '<' : '>',
                           std::is_floating_point_v<T> ? 'f' : 'i', static_cast<char>('0' + sizeof(T))};
    return npy_header(type, rows_, row_shape_);
  }

  OutputFile file_;
  std::vector<size_t> row_shape_;
  size_t rows_ = 0;
  size_t end_;
};

}  // namespace muslin::tools
