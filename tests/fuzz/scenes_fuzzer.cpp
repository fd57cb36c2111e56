// Any bytes give a scene, a motion or an array, or a message.
#include <sstream>

#include "src/io/formats/motion_csv.h"
#include "src/io/formats/npy.h"
#include "src/io/scene/scene_file.h"
#include "tests/fuzz/choices.h"

namespace muslin::io {
namespace {

/// It may name the sample files, and no other file. A digit is enough to make a generator's mesh huge, which
/// would only take the fuzzer's time.
void read_as_scene(const std::string& bytes) {
  for (const char* part : {"\"/", "..", "\\", "\"~", "cell", "width", "length", "columns", "rows"}) {
    if (bytes.find(part) != std::string::npos) return;
  }
  parse_scene(bytes, std::filesystem::path(MUSLIN_SAMPLES) / "fuzz.json");
}

void read_as_array(const std::string& bytes) {
  const NpyReader<double> array(std::make_unique<std::istringstream>(bytes), "fuzz.npy", {});
  fuzz::require(array.read(0, array.rows()).size() * sizeof(double) <= bytes.size(),
                "an array is within its file");
}

}  // namespace
}  // namespace muslin::io

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data,
                                      size_t size) {  // NOLINT(readability-identifier-naming)
  using namespace muslin;
  using namespace muslin::io;
  const std::string bytes(data, data + size);
  try {
    Warnings warnings;
    if (bytes.starts_with("\x93NUMPY")) {
      read_as_array(bytes);
    } else if (bytes.find('{') != std::string::npos && bytes.find('\0') == std::string::npos) {
      read_as_scene(bytes);
    } else {
      parse_motion_csv(bytes, "fuzz.csv", warnings);
    }
  } catch (const InputError& error) {
    muslin::fuzz::require(*error.what() != '\0', "a refusal has a message");
  }
  return 0;
}
