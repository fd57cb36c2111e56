#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace muslin::io {

/// Throws InputError if the file is missing or, before any of it is read, if it has over `max_gib` GiB.
std::string read_whole_file(const std::filesystem::path& path, unsigned max_gib = 1);

/// UTF-8, UTF-16 or Latin-1 as UTF-8, with "\n" line ends and no byte-order mark. Nothing for binary data.
std::optional<std::string> try_decode_text(std::string_view bytes);

/// The same, but binary data throws InputError, which names `file`.
std::string decode_text(std::string_view bytes, const std::string& file);

/// Turns the no-break spaces and minus signs of word processors into their ASCII forms.
std::string with_ascii_typography(std::string text);

}  // namespace muslin::io
