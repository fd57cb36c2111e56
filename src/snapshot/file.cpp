#include "src/snapshot/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <system_error>

#include "src/snapshot/archive.h"

namespace muslin::snapshot {
namespace {

[[noreturn]] void file_error(const char* doing, const std::string& path, int cause = errno) {
  throw Error(MUSLIN_FILE_ERROR,
              text("cannot ", doing, " ", path, ": ", std::generic_category().message(cause)));
}

class Descriptor {
 public:
  Descriptor(const std::string& path, int flags) : number_(open(path.c_str(), flags | O_CLOEXEC, 0666)) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (is_open()) close(number_);
  }

  [[nodiscard]] bool is_open() const { return number_ >= 0; }
  [[nodiscard]] int number() const { return number_; }

 private:
  int number_;
};

/// Repeats read or write until all is done or there is no more. Returns how much was, or -1.
template <class Byte, class Transfer>
ssize_t transfer_all(const Descriptor& file, Byte* bytes, size_t size, const Transfer& transfer) {
  size_t done = 0;
  while (done < size) {
    const ssize_t count = transfer(file.number(), bytes + done, size - done);
    if (count == 0) break;
    if (count < 0 && errno != EINTR) return -1;
    done += std::max<ssize_t>(count, 0);
  }
  return static_cast<ssize_t>(done);
}

}  // namespace

void save_file(const std::string& path, std::string_view bytes) {
  const std::string folder = std::filesystem::path(path).parent_path() / ".";
  for (int attempt = 0;; ++attempt) {
    const std::string partial = text(path, ".", getpid(), "-", attempt, ".partial");
    const Descriptor file(partial, O_WRONLY | O_CREAT | O_EXCL);
    if (!file.is_open() && errno == EEXIST) continue;
    if (!file.is_open()) file_error("write", path);
    if (transfer_all(file, bytes.data(), bytes.size(), write) != std::ssize(bytes) ||
        fsync(file.number()) != 0 || rename(partial.c_str(), path.c_str()) != 0) {
      const int cause = errno;
      unlink(partial.c_str());
      file_error("write", path, cause);
    }
    // Not every file system can do this, and without it a power cut leaves the old file.
    if (const Descriptor entry(folder, O_RDONLY | O_DIRECTORY); entry.is_open()) fsync(entry.number());
    return;
  }
}

std::string load_file(const std::string& path) {
  const Descriptor file(path, O_RDONLY | O_NONBLOCK);
  struct stat status {};
  if (!file.is_open() || fstat(file.number(), &status) != 0) file_error("read", path);
  if (!S_ISREG(status.st_mode))
    throw Error(MUSLIN_FILE_ERROR, text("cannot read ", path, ": it is not a plain file"));
  std::string bytes;
  const auto read_up_to = [&](size_t size) {
    const size_t start = bytes.size();
    bytes.resize(std::max(size, start));
    const ssize_t count = transfer_all(file, bytes.data() + start, bytes.size() - start, read);
    if (count < 0) file_error("read", path);
    bytes.resize(start + count);
  };
  try {
    read_up_to(kHeaderSize);
    const uint64_t size = check_header(bytes);
    if (size != static_cast<uint64_t>(status.st_size))
      refuse("the snapshot is damaged or cut short: it has ", status.st_size, " bytes where its header says ",
             size);
    read_up_to(size);
    check_container(bytes);
  } catch (const Error& error) {
    if (error.status() != MUSLIN_INVALID_SNAPSHOT) throw;
    refuse(path, ": ", error.what());
  }
  return bytes;
}

}  // namespace muslin::snapshot
