#include "tools/export/destination.h"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "src/support/diagnostics.h"

namespace muslin::tools {

StagingFolder::StagingFolder(std::filesystem::path destination) : destination_(std::move(destination)) {
  std::string name = (std::filesystem::absolute(destination_).parent_path() / "muslin-part-XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr)
    throw std::system_error(errno, std::generic_category(), destination_.string() + ": cannot be written");
  folder_ = name;
}

StagingFolder::~StagingFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::filesystem::path StagingFolder::draft() const { return folder_ / ("run" + extension_of(destination_)); }

void StagingFolder::deliver() const { std::filesystem::rename(draft(), destination_); }

std::string extension_of(const std::filesystem::path& path) { return lowercase(path.extension().string()); }

void prepare_destination(const std::filesystem::path& path) {
  const std::filesystem::path folder = std::filesystem::absolute(path).parent_path();
  std::error_code error;
  if (std::filesystem::is_directory(path, error))
    throw InputError(path.string(), ": is a folder; --out takes the name of a file");
  std::filesystem::create_directories(folder, error);
  if (!error && access(folder.c_str(), W_OK) != 0) error.assign(errno, std::generic_category());
  if (error)
    throw InputError(path.string(), ": cannot be written: ", error.message(),
                     "; --out chooses another place");
}

bool is_numbered(const std::filesystem::path& path) {
  return path.filename().string().find('#') != std::string::npos;
}

std::filesystem::path numbered(const std::filesystem::path& path, size_t number) {
  std::string name = path.filename().string();
  const size_t last = name.rfind('#');
  if (last == std::string::npos) return path;
  const size_t first = name.find_last_not_of('#', last) + 1, width = last + 1 - first;
  std::string digits = std::to_string(number);
  digits.insert(0, width - std::min(width, digits.size()), '0');
  return path.parent_path() / name.replace(first, width, digits);
}

}  // namespace muslin::tools
