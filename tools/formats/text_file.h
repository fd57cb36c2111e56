#pragma once

#include <filesystem>
#include <string>

namespace muslin::tools {

/// A text file as UTF-8 with "\n" line ends and no byte-order mark, whether it was saved as UTF-8, UTF-16 or
/// Latin-1. Throws InputError if it is missing, binary or over 1 GiB.
std::string read_text_file(const std::filesystem::path& path);

/// Turns the no-break spaces and minus signs of word processors into their ASCII forms.
void simplify_typography(std::string& text);

}  // namespace muslin::tools
