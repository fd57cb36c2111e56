#pragma once

#include <filesystem>

namespace muslin::io {

/// Keeps other runs out of a folder, until it is destroyed or the process ends. Readers need none.
class FolderLock {
 public:
  /// Throws InputError if another run has the folder. Where the file system has no locks, it does nothing.
  explicit FolderLock(const std::filesystem::path& folder);
  ~FolderLock();
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;

 private:
  int descriptor_;
};

}  // namespace muslin::io
