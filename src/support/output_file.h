#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string_view>

namespace muslin {

/// A file without buffering, so that what was written outlives the process. Failures throw
/// std::system_error with the file's name.
class OutputFile {
 public:
  enum class Mode { kNew, kExisting };

  explicit OutputFile(std::filesystem::path path, Mode mode = Mode::kNew);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void write_at(size_t offset, std::span<const std::byte> bytes) const;
  void truncate(size_t size) const;
  /// Returns when what was written would outlast a power cut.
  void sync() const;

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  int descriptor_;
};

/// Whether a file need only outlive the process, or also a power cut.
enum class Durability { kInCache, kOnDisk };

/// Afterwards the file has all of the new content or, if this throws, is as it was.
void replace_file(const std::filesystem::path& path, std::string_view content,
                  Durability durability = Durability::kInCache);

}  // namespace muslin
