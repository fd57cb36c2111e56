#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string_view>

namespace muslin::tools {

/// A new file without buffering, so that what was written outlives the process. Failures throw
/// std::system_error with the file's name.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void write_at(size_t offset, std::span<const std::byte> bytes) const;

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  int descriptor_;
};

/// Afterwards the file has all of the new content or, if this throws, is as it was.
void replace_file(const std::filesystem::path& path, std::string_view content);

}  // namespace muslin::tools
