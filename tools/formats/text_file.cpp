#include "tools/formats/text_file.h"

#include <algorithm>
#include <bit>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "tools/common/diagnostics.h"

namespace muslin::tools {
namespace {

void append_utf8(std::string& text, uint32_t code) {
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  int tail = 1 + static_cast<int>(code >= 0x800) + static_cast<int>(code >= 0x10000);
  text += static_cast<char>((0xff80U >> tail) | (code >> (6 * tail)));
  while (tail-- > 0) text += static_cast<char>(0x80U | ((code >> (6 * tail)) & 0x3fU));
}

std::string from_utf16(std::string_view bytes, bool big_endian) {
  const auto unit = [&](size_t at) {
    const uint32_t first = static_cast<unsigned char>(bytes[at]);
    const uint32_t second = static_cast<unsigned char>(bytes[at + 1]);
    return big_endian ? (first << 8U) | second : (second << 8U) | first;
  };
  std::string text;
  for (size_t at = 0; at + 1 < bytes.size(); at += 2) {
    uint32_t code = unit(at);
    if ((code & 0xfc00U) == 0xd800 && at + 3 < bytes.size()) {  // first half of a surrogate pair
      at += 2;
      code = 0x10000 + ((code & 0x3ffU) << 10U) + (unit(at) & 0x3ffU);
    }
    append_utf8(text, code);
  }
  return text;
}

bool is_utf8(std::string_view bytes) {
  int owed = 0;
  for (const char byte : bytes) {
    const int marker = std::countl_one(static_cast<unsigned char>(byte));
    if ((marker == 1) != (owed > 0) || marker > 4) return false;
    owed = marker > 1 ? marker - 1 : owed - marker;
  }
  return owed == 0;
}

std::string decode(std::string bytes) {
  // Without a mark, UTF-16 shows by the zero half of its first character: these formats start in ASCII.
  if (bytes.size() >= 2) {
    if (bytes.starts_with("\xfe\xff") || bytes[0] == '\0') return from_utf16(bytes, true);
    if (bytes.starts_with("\xff\xfe") || bytes[1] == '\0') return from_utf16(bytes, false);
  }
  if (is_utf8(bytes)) return bytes;
  std::string text;
  for (const char byte : bytes) append_utf8(text, static_cast<unsigned char>(byte));
  return text;
}

}  // namespace

std::string read_whole_file(const std::filesystem::path& path, unsigned most_gib) {
  std::error_code error;
  if (std::filesystem::is_directory(path, error))
    throw InputError(path.string(), ": is a folder, not a file");
  const uintmax_t size = std::filesystem::file_size(path, error);
  if (error) throw InputError(path.string(), ": cannot be read: ", error.message());
  if (size > uintmax_t{most_gib} << 30)
    throw InputError(path.string(), ": is larger than the limit of ", most_gib, " GiB");

  std::string bytes(size, '\0');
  std::ifstream stream(path, std::ios::binary);
  if (!stream || !stream.read(bytes.data(), static_cast<std::streamsize>(size))) {
    throw InputError(path.string(), ": cannot be read: ", std::generic_category().message(errno));
  }
  return bytes;
}

std::string read_text_file(const std::filesystem::path& path) {
  return decode_text(read_whole_file(path, 1), path.string());
}

std::string decode_text(std::string bytes, const std::string& file) {
  std::string text = decode(std::move(bytes));
  if (text.find('\0') != std::string::npos) throw InputError(file, ": is not a text file");
  replace_all(text, "\ufeff", "");
  replace_all(text, "\r\r\n", "\n");
  replace_all(text, "\r\n", "\n");
  std::ranges::replace(text, '\r', '\n');
  if (text.ends_with('\x1a')) text.pop_back();  // DOS's end-of-file mark
  return text;
}

void simplify_typography(std::string& text) {
  replace_all(text, "\u00a0", " ");
  replace_all(text, "\u202f", " ");
  replace_all(text, "\u200b", "");
  replace_all(text, "\u2212", "-");
}

}  // namespace muslin::tools
