#include "tools/common/files.h"

#include <iostream>

#include "src/support/names.h"

namespace muslin::tools {
namespace {

/// Calls a function of libmuslin_io whose last parameter takes a new frame.
template <class Function, class... Arguments>
FrameHandle make_frame(Function function, Arguments... arguments) {
  const muslin_frame* frame = nullptr;
  check_io(function(arguments..., &frame));
  return {frame, muslin_frame_destroy};
}

}  // namespace

void check_io(muslin_status status) {
  if (status == MUSLIN_INVALID_ARGUMENT) throw InputError(muslin_io_last_error());
  if (status != MUSLIN_OK) throw Error(status, muslin_io_last_error());
}

void print_warnings(const Warnings& warnings) {
  for (const std::string& text : warnings) std::cerr << "muslin: warning: " << printable(text) << '\n';
}

std::vector<uint32_t> vertices_of(const muslin_cloth_entry& cloth, const muslin_frame& frame) {
  std::vector<uint32_t> vertices;
  for (uint32_t vertex = 0; vertex < frame.vertex_count; ++vertex) {
    const uint32_t parent = frame.parents[vertex];
    if (parent >= cloth.first_vertex && parent < cloth.first_vertex + cloth.def->vertex_count)
      vertices.push_back(vertex);
  }
  return vertices;
}

OpenScene::OpenScene(const std::filesystem::path& path, const muslin_scene_def& def) {
  muslin_scene* scene = nullptr;
  const muslin_status status = muslin_scene_load(path.c_str(), &def, &scene);
  if (status == MUSLIN_BACKEND_UNAVAILABLE) {
    throw InputError("--backend ", backend_name(def.backend), ": ", muslin_io_last_error(),
                     "\nWith --backend cpu the scene runs without a GPU.");
  }
  check_io(status);
  handle_.reset(scene);
  check_io(muslin_scene_get_info(scene, &info_));
}

FrameHandle OpenScene::take_frame() { return make_frame(muslin_scene_take_frame, handle_.get()); }

Warnings OpenScene::take_warnings() {
  muslin_texts warnings{};
  check_io(muslin_scene_take_warnings(handle_.get(), &warnings));
  return to_strings(warnings);
}

RunReader::RunReader(std::filesystem::path folder) : folder_(std::move(folder)) {
  muslin_recording* recording = nullptr;
  check_io(muslin_recording_open(folder_.c_str(), &recording));
  handle_.reset(recording);
  check_io(muslin_recording_get_info(recording, &info_));
}

FrameHandle RunReader::frame(size_t index) const {
  return make_frame(muslin_recording_read_frame, handle_.get(), static_cast<uint32_t>(index));
}

FrameHandle RunReader::at(double time) const {
  return make_frame(muslin_recording_read_at, handle_.get(), time);
}

std::pair<std::string, Warnings> RunReader::report() const {
  const char* status = nullptr;
  muslin_texts warnings{};
  check_io(muslin_recording_read_report(handle_.get(), &status, &warnings));
  return {status, to_strings(warnings)};
}

}  // namespace muslin::tools
