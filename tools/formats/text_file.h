#pragma once

#include <filesystem>
#include <string>

namespace muslin::tools {

/// Throws InputError if it is missing or, before any of it is read, if it has over `most_gib` GiB.
std::string read_whole_file(const std::filesystem::path& path, unsigned most_gib = 1024);

/// A text file as UTF-8 with "\n" line ends and no byte-order mark, whether it was saved as UTF-8, UTF-16 or
/// Latin-1. Throws InputError if it is missing, binary or over 1 GiB.
std::string read_text_file(const std::filesystem::path& path);

/// The same for a file's bytes. `file` is for messages.
std::string decode_text(std::string bytes, const std::string& file);

/// Turns the no-break spaces and minus signs of word processors into their ASCII forms.
void simplify_typography(std::string& text);

}  // namespace muslin::tools
