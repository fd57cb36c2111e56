#include <charconv>
#include <set>

#include "src/support/output_file.h"
#include "tools/export/destination.h"
#include "tools/export/exporters.h"

namespace muslin::tools {
namespace {

class ObjText {
 public:
  explicit ObjText(double time)
      : text_(concat("# Muslin at ", time, " s. Lengths are in metres, and Z is up.\n")) {}

  [[nodiscard]] const std::string& text() const { return text_; }

  void add(std::string_view name, const Skin& skin) {
    if (skin.mesh.triangles.empty()) return;
    // A name ends at a space, a comment starts at #, and a backslash would join the next line to this one.
    std::string word = printable(name);
    for (const char* special : {" ", "#", "\\"}) replace_all(word, special, "_");
    while (!names_.insert(word).second) word += '_';
    text_ += "o " + word + '\n';
    const bool has_pattern = !skin.mesh.uv.empty();
    const Mesh flat = has_pattern ? cut_along_seams(skin.mesh).mesh : Mesh();
    add_rows("v", skin.mesh.positions, 3);
    add_rows("vt", flat.positions, 2);
    add_rows("vn", skin.normals, 3);
    for (size_t t = 0; t < skin.mesh.triangles.size(); ++t) {
      text_ += 'f';
      for (size_t k = 0; k < 3; ++k) {
        const std::string vertex = std::to_string(first_vertex_ + skin.mesh.triangles[t][k]);
        text_.append(" ").append(vertex).append("/");
        if (has_pattern) text_ += std::to_string(first_uv_ + flat.triangles[t][k]);
        text_.append("/").append(vertex);
      }
      text_ += '\n';
    }
    first_vertex_ += skin.mesh.positions.size();
    first_uv_ += flat.positions.size();
  }

 private:
  /// With the fewest digits that read back as the same floats.
  void add_rows(std::string_view keyword, std::span<const Vector3> vectors, size_t width) {
    const std::vector<float> values = to_floats(vectors, width);
    std::array<char, 32> digits{};
    for (size_t i = 0; i < values.size(); ++i) {
      if (i % width == 0) text_ += keyword;
      text_ += ' ';
      text_.append(digits.begin(), std::to_chars(digits.begin(), digits.end(), values[i]).ptr);
      if (i % width == width - 1) text_ += '\n';
    }
  }

  std::string text_;
  std::set<std::string> names_;
  size_t first_vertex_ = 1;
  size_t first_uv_ = 1;
};

}  // namespace

void export_obj(const Clip& clip, const std::filesystem::path& path) {
  const muslin_contents& contents = clip.stage.contents();
  const std::vector<Skin> bodies = body_meshes(clip);
  for (size_t index = 0; index < clip.times.size(); ++index) {
    const FrameHandle frame = clip.recording.at(clip.times[index]);
    ObjText file(frame->time);
    const std::vector<Skin> cloths = clip.stage.cloths(*frame, clip.finish);
    for (size_t c = 0; c < cloths.size(); ++c) file.add(contents.cloths[c].name, cloths[c]);
    for (size_t b = 0; b < bodies.size(); ++b) {
      Skin body = bodies[b];
      for (Vector3& position : body.mesh.positions)
        position = from_library(frame->poses[b]).to_world(position);
      for (Vector3& normal : body.normals) normal = rotate(from_library(frame->poses[b]).orientation, normal);
      file.add(contents.bodies[b].name, body);
    }
    replace_file(numbered(path, index), file.text());
    clip.progress(index + 1);
  }
}

}  // namespace muslin::tools
