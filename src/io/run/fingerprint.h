#pragma once

#include "src/io/scene/scene.h"

namespace muslin::io {

/// One of the things that decide a run's frames.
struct Input {
  std::string name;   ///< As a message calls it, such as "cloths[0].mesh".
  std::string value;  ///< A digest, or a flag's value.
};

/// Digests the values that were read, not the files' text. It leaves out the duration, backend and threads.
std::vector<Input> fingerprint(const Scene& scene);

/// Throws InputError, naming `folder` and the first difference.
void require_same_inputs(const std::vector<Input>& before, const Scene& scene,
                         const std::filesystem::path& folder);

}  // namespace muslin::io
