// Assimp trusts a header's counts, reads what is missing or malformed as zero, and gives a vertex the texture
// coordinates of whichever corner comes last. So it is given only the columns that have been checked here,
// and those of corners are kept from it.
#include "tools/meshes/ply.h"

#include "tools/meshes/assimp_import.h"
#include "tools/meshes/ply_header.h"
#include "tools/meshes/text_numbers.h"

namespace muslin::tools {
namespace {

/// A cursor over the values that follow the header.
class PlyBody {
 public:
  PlyBody(std::string_view rest, const PlyHeader& header, const std::string& file)
      : rest_(rest), order_(header.byte_order), line_(header.line_count), file_(file) {}

  [[nodiscard]] std::string place() const {
    return order_ ? concat(file_, ": ", printable(element_->name), ' ', row_)
                  : concat(file_, ": line ", line_);
  }

  void start_row(const PlyElement& element, size_t row) {
    element_ = &element;
    row_ = row;
    if (order_) return;
    if (!next_line()) fail_short();
  }

  void end_row(std::string& screened) {
    if (order_) return;
    if (!take_word(words_).empty())
      throw InputError(place(), ": there are more numbers than the header lists");
    screened += '\n';
  }

  /// Whether rows are left that the header does not count.
  bool has_more() {
    if (order_) return rest_.find_first_not_of(std::string_view(" \r\n\0", 4)) != std::string_view::npos;
    return next_line() && parse_number(take_word(words_));
  }

  void skip(const PlyType& type) { take(type); }

  double copy(const PlyType& type, std::string& screened) {
    const std::string_view value = take(type);
    if (!order_) return copy_coordinate(value, screened, [&] { return place(); });
    screened += value;
    return type.number.load(value, *order_);
  }

  double read(const PlyType& type) {
    std::string ignored;
    return copy(type, ignored);
  }

  /// Copies a whole number that is not negative.
  size_t copy_count(const PlyType& type, std::string& screened) {
    const size_t start = screened.size();
    const double value = copy(type, screened);
    if (!(value >= 0 && value <= kMaxCoordinate) || value != std::floor(value)) {
      throw InputError(place(), ": expected a count or a vertex's number, found ", value);
    }
    const auto count = static_cast<size_t>(value);
    if (!order_) screened.erase(start + 1) += std::to_string(count);
    return count;
  }

  size_t read_count(const PlyType& type) {
    std::string ignored;
    return copy_count(type, ignored);
  }

 private:
  bool next_line() {
    while (!rest_.empty()) {
      words_ = take_line(rest_);
      ++line_;
      std::string_view words = words_;
      const std::string_view first = take_word(words);
      if (!first.empty() && first != "comment" && !first.starts_with('#')) return true;
    }
    return false;
  }

  std::string_view take(const PlyType& type) {
    if (!order_) {
      const std::string_view word = take_word(words_);
      if (word.empty()) throw InputError(place(), ": there are fewer numbers than the header lists");
      return word;
    }
    if (rest_.size() < type.number.size) fail_short();
    const std::string_view bytes = rest_.substr(0, type.number.size);
    rest_.remove_prefix(bytes.size());
    return bytes;
  }

  [[noreturn]] void fail_short() const {
    throw InputError(file_, ": is cut short: it ends after ", row_, " of its ", element_->count, ' ',
                     quote(element_->name), " elements");
  }

  std::string_view rest_;
  std::string_view words_;  ///< What is left of the line, in a text file.
  std::optional<std::endian> order_;
  size_t line_;
  const std::string& file_;
  const PlyElement* element_ = nullptr;
  size_t row_ = 0;
};

class PlyScreen {
 public:
  PlyScreen(std::string_view content, const std::string& file, const MeshLimits& limits)
      : file_(file),
        limits_(limits),
        header_(take_ply_header(content, file, limits)),
        body_(content, header_, file) {}

  /// A file of vertices and faces alone, in the same format.
  std::string run() {
    vertex_element_ = &only_element("vertex", "vertices");
    face_element_ = &only_element("face", "faces");
    const std::string header = plain_header();
    std::string vertices;
    std::string faces;
    std::string others;
    for (const PlyElement& element : header_.elements) {
      std::string& screened = &element == vertex_element_ ? vertices
                              : &element == face_element_ ? faces
                                                          : others;
      for (size_t row = 0; row < element.count && !element.properties.empty(); ++row) {
        body_.start_row(element, row);
        if (&element == vertex_element_) screened += header_.byte_order ? '\0' : '0';
        for (const PlyProperty& property : element.properties) screen(property, screened);
        body_.end_row(screened);
        if (&element == face_element_) end_face();
      }
    }
    if (body_.has_more()) throw InputError(file_, ": goes on after the elements that its header counts");
    return header + vertices + faces;
  }

  /// Empty, or one for each corner. Those of a face that lacks them are not finite.
  std::vector<Vector3> corner_uv;

 private:
  [[nodiscard]] const PlyElement& only_element(const std::string& name, std::string_view plural) const {
    const auto found = std::ranges::find(header_.elements, name, &PlyElement::name);
    if (found == header_.elements.end() || found->count == 0) {
      throw InputError(file_, ": has no ", plural, " (a header line such as \"element ", name, " 12\")");
    }
    if (std::ranges::count(header_.elements, name, &PlyElement::name) > 1) {
      throw InputError(file_, ": its header has \"element ", name, "\" twice");
    }
    return *found;
  }

  static const PlyProperty* find(const PlyElement& element, std::initializer_list<std::string_view> names,
                                 bool is_list) {
    const auto found = std::ranges::find_if(element.properties, [&](const PlyProperty& property) {
      return property.length.has_value() == is_list && std::ranges::count(names, property.name) > 0;
    });
    return found == element.properties.end() ? nullptr : &*found;
  }

  std::string plain_header() {
    const PlyElement& vertex = *vertex_element_;
    columns_ = {find(vertex, {"x"}, false), find(vertex, {"y"}, false), find(vertex, {"z"}, false),
                find(vertex, {"s", "u", "texture_u", "texture_s"}, false),
                find(vertex, {"t", "v", "texture_v", "texture_t"}, false)};
    if (!columns_[0] || !columns_[1] || !columns_[2])
      throw InputError(file_, ": its vertices lack x, y or z");
    if (!columns_[3] || !columns_[4]) columns_[3] = columns_[4] = nullptr;
    indices_ = find(*face_element_, {"vertex_indices", "vertex_index"}, true);
    if (indices_ == nullptr) throw InputError(file_, ": its faces have no list named vertex_indices");
    texcoord_ = find(*face_element_, {"texcoord"}, true);

    const std::optional<std::endian> order = header_.byte_order;
    const char* const format = !order                       ? "ascii"
                               : *order == std::endian::big ? "binary_big_endian"
                                                            : "binary_little_endian";
    // Assimp would take data that starts with the byte of a line end for more of the header.
    std::string text =
        concat("ply\nformat ", format, " 1.0\nelement vertex ", vertex.count, "\nproperty uchar padding\n");
    for (const PlyProperty& property : vertex.properties) {
      const auto column = std::ranges::find(columns_, &property) - columns_.begin();
      if (column == std::ssize(columns_)) continue;
      text += concat("property ", order ? property.type.name : "double", ' ', "xyzuv"[column], '\n');
    }
    return concat(text, "element face ", face_element_->count, "\nproperty list ",
                  order ? indices_->length->name : "uint", ' ', order ? indices_->type.name : "uint",
                  " vertex_indices\nend_header\n");
  }

  void screen(const PlyProperty& property, std::string& screened) {
    if (&property == indices_) {
      screen_corners(screened);
    } else if (&property == texcoord_) {
      const size_t count = body_.read_count(*property.length);
      if (count > 2 * kMaxFaceCorners)
        throw InputError(body_.place(), ": has ", count, " texture coordinates");
      for (size_t k = 0; k < count; ++k) face_uv_.push_back(body_.read(property.type));
    } else if (std::ranges::count(columns_, &property) > 0) {
      body_.copy(property.type, screened);
    } else {
      for (size_t left = property.length ? body_.read_count(*property.length) : 1; left > 0; --left) {
        body_.skip(property.type);
      }
    }
  }

  void screen_corners(std::string& screened) {
    corner_count_ = body_.copy_count(*indices_->length, screened);
    if (corner_count_ < 3 || corner_count_ > kMaxFaceCorners) {
      throw InputError(body_.place(), ": a face needs 3 to ", kMaxFaceCorners, " corners, and this one has ",
                       corner_count_);
    }
    limits_.check_triangles(file_, triangle_count_ += corner_count_ - 2);
    for (size_t k = 0; k < corner_count_; ++k) {
      const size_t vertex = body_.copy_count(indices_->type, screened);
      if (vertex >= vertex_element_->count) {
        throw InputError(body_.place(), ": there is no vertex ", vertex, "; the file has ",
                         vertex_element_->count, ", counted from 0");
      }
    }
  }

  void end_face() {
    if (texcoord_ == nullptr) return;
    if (face_uv_.size() != 2 * corner_count_) face_uv_.assign(2 * corner_count_, kInfinity);
    for (size_t k = 0; k < face_uv_.size(); k += 2) corner_uv.push_back({face_uv_[k], face_uv_[k + 1], 0});
    face_uv_.clear();
  }

  const std::string& file_;
  const MeshLimits& limits_;
  PlyHeader header_;
  PlyBody body_;
  const PlyElement* vertex_element_ = nullptr;
  const PlyElement* face_element_ = nullptr;
  std::array<const PlyProperty*, 5> columns_{};  ///< Of x, y, z, u and v.
  const PlyProperty* indices_ = nullptr;
  const PlyProperty* texcoord_ = nullptr;
  size_t triangle_count_ = 0;
  size_t corner_count_ = 0;  ///< Of the face in hand.
  std::vector<double> face_uv_;
};

}  // namespace

bool is_binary_ply(std::string_view bytes) {
  const std::string_view header = bytes.substr(0, bytes.find("end_header"));
  return header.find("\nformat binary_") != std::string_view::npos;
}

Polygons parse_ply(std::string_view content, const std::string& file, const MeshLimits& limits) {
  PlyScreen screen(content, file, limits);
  Polygons polygons = import_with_assimp(screen.run(), "ply", file);
  if (screen.corner_uv.empty()) return polygons;
  polygons.uv = std::move(screen.corner_uv);
  for (int64_t index = 0; FaceCorner & corner : polygons.corners) corner.uv = index++;
  return polygons;
}

}  // namespace muslin::tools
