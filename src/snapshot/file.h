// Snapshots on disk.
#pragma once

#include <string>

namespace muslin::snapshot {

/// Replaces the file in one step, once all of the new one is on disk.
void save_file(const std::string& path, std::string_view bytes);

/// Reads no more than its header unless it is a snapshot. The bytes have passed check_container.
std::string load_file(const std::string& path);

}  // namespace muslin::snapshot
