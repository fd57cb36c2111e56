#pragma once

#include "src/io/scene/scene.h"

namespace muslin::io {

/// One of the things that decide a run's frames.
struct Input {
  std::string name;   ///< As a message calls it, such as "cloths[0].mesh".
  std::string value;  ///< A digest, a flag's value, or empty if the other inputs decide it.
};

/// Digests the values that were read, not the files' text. It leaves out the duration, backend and threads.
/// A mesh that `stored`, the contents of a run folder, has but for rounding gets the digest of that one.
std::vector<Input> fingerprint(const Scene& scene, const Scene& stored = {});

/// Throws InputError, naming `folder` and the first difference.
void require_same_inputs(const std::vector<Input>& before, const std::vector<Input>& now,
                         const std::filesystem::path& folder);

}  // namespace muslin::io
