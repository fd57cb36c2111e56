#include "src/support/output_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace muslin {

OutputFile::OutputFile(std::filesystem::path path, Mode mode)
    : path_(std::move(path)),
      descriptor_(
          ::open(path_.c_str(), O_WRONLY | O_CLOEXEC | (mode == Mode::kNew ? O_CREAT | O_TRUNC : 0), 0666)) {
  if (descriptor_ < 0) fail();
}

OutputFile::~OutputFile() { ::close(descriptor_); }

void OutputFile::write_at(size_t offset, std::span<const std::byte> bytes) const {
  for (size_t done = 0; done < bytes.size();) {
    const ssize_t written =
        ::pwrite(descriptor_, &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
    if (written >= 0) {
      done += static_cast<size_t>(written);
    } else if (errno != EINTR) {
      fail();
    }
  }
}

void OutputFile::truncate(size_t size) const {
  if (::ftruncate(descriptor_, static_cast<off_t>(size)) != 0) fail();
}

void OutputFile::sync() const {
  if (::fsync(descriptor_) != 0 && errno != EINVAL) fail();  // some file systems cannot
}

void OutputFile::fail() const {
  const int cause = errno;
  throw std::system_error(cause, std::generic_category(), path_.string() + ": cannot be written");
}

void replace_file(const std::filesystem::path& path, std::string_view content, Durability durability) {
  const std::filesystem::path draft = path.string() + ".part";
  try {
    const OutputFile file(draft);
    file.write_at(0, std::as_bytes(std::span(content)));
    if (durability == Durability::kOnDisk) file.sync();
    std::filesystem::rename(draft, path);
  } catch (const std::system_error&) {
    std::error_code ignored;
    std::filesystem::remove(draft, ignored);
    throw;
  }
}

}  // namespace muslin
