#include "src/io/run/run_folder.h"

#include <fcntl.h>
#include <muslin/io.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "src/io/run/contents.h"

namespace muslin::io {
namespace {

/// Where a new run's meshes wait while an earlier run is still in the folder.
constexpr const char* kStagingName = "new-run.part";

const std::filesystem::path& made(const std::filesystem::path& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error) throw std::system_error(error, path.string() + ": the folder cannot be made");
  return path;
}

}  // namespace

FolderLock::FolderLock(const std::filesystem::path& folder)
    : descriptor_(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
  if (descriptor_ < 0 || ::flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return;
  ::close(descriptor_);
  throw InputError(folder.string(), ": another run is writing to this folder; stop it, or choose another");
}

FolderLock::~FolderLock() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

RunFolder::RunFolder(const std::filesystem::path& path, const Scene& scene)
    : scene_(scene), path_(made(path)), lock_(path) {
  const std::filesystem::path staging = path_ / kStagingName;
  std::error_code ignored;
  std::filesystem::remove_all(staging, ignored);
  try {
    std::filesystem::create_directory(staging);
    write_contents(staging, scene);
    if (scene.file.empty()) read_contents(staging);  // a caller's contents have not been checked yet
  } catch (const InputError& error) {
    std::filesystem::remove_all(staging, ignored);
    throw InputError("the contents cannot be recorded: ", error.what());
  } catch (const std::system_error& error) {
    std::filesystem::remove_all(staging, ignored);
    throw std::system_error(error.code(), path_.string() + ": cannot be written, and is left as it was");
  }
  start_anew();
}

RunFolder::RunFolder(const Recording& recording, const Scene& scene, const Report& report)
    : scene_(scene), path_(recording.folder()), lock_(path_) {
  arrays_.emplace(recording, scene, report.frames);
  write_report(report);
  remove_derived_files();
  arrays_->drop_later_frames();
}

void RunFolder::remove_derived_files() const {
  for (const char* name : {MUSLIN_RUN_PICTURE, MUSLIN_RUN_SUMMARY, MUSLIN_RUN_SERIES, MUSLIN_RUN_PLOTS})
    std::filesystem::remove(path_ / name);
}

void RunFolder::start_anew() {
  // These files of an earlier run would be mistaken for this run's.
  for (const char* name : {kCheckpointName, kContentsName, kReportName, kHeldName})
    std::filesystem::remove(path_ / name);
  remove_derived_files();
  FrameArrays::remove_tears(path_);
  arrays_.emplace(path_, scene_);

  const std::filesystem::path staging = path_ / kStagingName;
  const std::vector<std::filesystem::path> files(std::filesystem::directory_iterator(staging), {});
  for (const std::filesystem::path& file : files) {
    if (file.filename() != kContentsName) std::filesystem::rename(file, path_ / file.filename());
  }
  std::filesystem::rename(staging / kContentsName,
                          path_ / kContentsName);  // last, since readers open it first
  std::filesystem::remove(staging);
}

void RunFolder::write_report(const Report& report) const {
  replace_file(path_ / kReportName, format_report(report, scene_));
}

void RunFolder::write_checkpoint(std::string_view bytes) {
  arrays_->sync();
  replace_file(path_ / kCheckpointName, bytes, Durability::kOnDisk);
}

}  // namespace muslin::io
