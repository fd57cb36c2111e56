// Where pictures and exports go.
#pragma once

#include <filesystem>
#include <string>

namespace muslin::tools {

/// A folder beside a file, in which another program can make that file. What is left in it is removed.
class StagingFolder {
 public:
  explicit StagingFolder(std::filesystem::path destination);
  ~StagingFolder();
  StagingFolder(const StagingFolder&) = delete;
  StagingFolder& operator=(const StagingFolder&) = delete;

  /// Absolute.
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  /// Where to make the file. It has the destination's extension, in lower case.
  [[nodiscard]] std::filesystem::path draft() const;
  void deliver() const;

 private:
  std::filesystem::path destination_;
  std::filesystem::path folder_;
};

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

/// Makes the file's folder. Throws InputError if the file could not be written there.
void prepare_destination(const std::filesystem::path& path);

/// Whether the file's name has a run of # that stands for a frame's number.
bool is_numbered(const std::filesystem::path& path);

/// With the number in place of the last such run, filled up with zeros.
std::filesystem::path numbered(const std::filesystem::path& path, size_t number);

}  // namespace muslin::tools
