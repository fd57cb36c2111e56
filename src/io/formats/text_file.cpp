#include "src/io/formats/text_file.h"

#include <uniconv.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <memory>
#include <system_error>

#include "src/support/diagnostics.h"

namespace muslin::io {
namespace {

/// libunistring's name for the encoding. UTF-16 shows by its byte-order mark, or by the zero half of its
/// first character, since every format starts in ASCII. "autodetect_utf8" is UTF-8 where that is valid, else
/// Latin-1.
const char* encoding_of(std::string_view bytes) {
  if (bytes.starts_with("\xfe\xff") || bytes.starts_with('\0')) return "UTF-16BE";
  return bytes.starts_with("\xff\xfe") || bytes.substr(0, 2).ends_with('\0') ? "UTF-16LE" : "autodetect_utf8";
}

}  // namespace

std::string read_whole_file(const std::filesystem::path& path, unsigned max_gib) {
  std::error_code error;
  if (std::filesystem::is_directory(path, error))
    throw InputError(path.string(), ": is a folder, not a file");
  const uintmax_t size = std::filesystem::file_size(path, error);
  if (error) throw InputError(path.string(), ": cannot be read: ", error.message());
  if (size > uintmax_t{max_gib} << 30)
    throw InputError(path.string(), ": is larger than the limit of ", max_gib, " GiB");

  std::string bytes(size, '\0');
  std::ifstream stream(path, std::ios::binary);
  if (!stream || !stream.read(bytes.data(), static_cast<std::streamsize>(size))) {
    throw InputError(path.string(), ": cannot be read: ", std::generic_category().message(errno));
  }
  return bytes;
}

std::optional<std::string> try_decode_text(std::string_view bytes) {
  size_t length = 0;
  const std::unique_ptr<uint8_t, void (*)(void*)> utf8(
      u8_conv_from_encoding(encoding_of(bytes), iconveh_question_mark, bytes.data(), bytes.size(), nullptr,
                            nullptr, &length),
      std::free);
  if (!utf8) throw std::system_error(errno, std::generic_category(), "text cannot be decoded");
  std::string text(reinterpret_cast<const char*>(utf8.get()), length);
  if (text.find('\0') != std::string::npos) return std::nullopt;
  replace_all(text, "\ufeff", "");
  replace_all(text, "\r\r\n", "\n");
  replace_all(text, "\r\n", "\n");
  std::ranges::replace(text, '\r', '\n');
  if (text.ends_with('\x1a')) text.pop_back();  // DOS's end-of-file mark
  return text;
}

std::string decode_text(std::string_view bytes, const std::string& file) {
  std::optional<std::string> text = try_decode_text(bytes);
  if (!text) throw InputError(file, ": is not a text file");
  return std::move(*text);
}

std::string with_ascii_typography(std::string text) {
  replace_all(text, "\u00a0", " ");
  replace_all(text, "\u202f", " ");
  replace_all(text, "\u200b", "");
  replace_all(text, "\u2212", "-");
  return text;
}

}  // namespace muslin::io
