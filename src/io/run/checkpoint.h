// The state from which a run resumes. The file has a line with its format and a digest of the rest, a line
// of JSON, and then the library's snapshot.
#pragma once

#include "src/io/play/simulation.h"
#include "src/io/run/fingerprint.h"

namespace muslin::io {

struct Checkpoint {
  std::string version;  ///< Of the Muslin that wrote it.
  std::vector<Input> inputs;
  size_t frames = 0;  ///< Written before it.
  Warnings warnings;
  SimulationState state;
};

std::string format_checkpoint(const Checkpoint& checkpoint);

/// Undoes format_checkpoint. Throws InputError, which names `path`.
Checkpoint parse_checkpoint(std::string_view bytes, const std::filesystem::path& path);

/// Reads a run folder's checkpoint. If there is none, the InputError says why.
Checkpoint read_checkpoint(const std::filesystem::path& folder);

}  // namespace muslin::io
