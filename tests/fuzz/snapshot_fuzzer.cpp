// Any bytes are refused as a snapshot, or make a world that can be read and stepped. So that they get past
// the checksum and deep into the reader, most inputs are edits to the arrays of a sound snapshot.
#include <cstring>
#include <random>

#include "tests/fuzz/caller.h"

namespace muslin::fuzz {
namespace {

constexpr size_t kHeader = 20;

struct Array {
  std::string name, bytes;
};

template <class T>
T number_at(const std::string& bytes, size_t& at) {
  T value{};
  std::memcpy(&value, &bytes[at], sizeof value);
  at += sizeof value;
  return value;
}

template <class T>
std::string as_bytes(T value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

std::vector<Array> arrays_of(const std::string& bytes) {
  std::vector<Array> arrays;
  for (size_t at = kHeader; at + 4 < bytes.size();) {
    Array& array = arrays.emplace_back();
    const auto name_size = number_at<uint32_t>(bytes, at);
    array.name = bytes.substr(at, name_size);
    at += name_size;
    const auto size = number_at<uint64_t>(bytes, at);
    array.bytes = bytes.substr(at, size);
    at += size;
  }
  return arrays;
}

/// The checksum would teach the fuzzer nothing, and watching it is slow.
#ifdef __clang__
__attribute__((no_sanitize("coverage", "address", "undefined")))
#endif
uint32_t
crc_of(const char* bytes, size_t size) {
  uint32_t sum = ~0U;
  for (size_t k = 0; k < size; ++k) {
    sum ^= static_cast<unsigned char>(bytes[k]);
    for (int bit = 0; bit < 8; ++bit) sum = sum >> 1U ^ (sum & 1U) * 0xEDB88320U;
  }
  return ~sum;
}

std::string sealed(const std::string& sound, const std::string& body) {
  const std::string bytes =
      sound.substr(0, kHeader - 8) + as_bytes<uint64_t>(kHeader + body.size() + 4) + body;
  return bytes + as_bytes(crc_of(bytes.data(), bytes.size()));
}

void edit(Choices& choices, std::vector<Array>& arrays) {
  std::string& bytes = arrays[choices.below(arrays.size())].bytes;
  const size_t at = choices.below(bytes.size());
  const auto overwrite = [&](const std::string& value) {
    if (bytes.size() >= value.size())
      bytes.replace(std::min(at / value.size() * value.size(), bytes.size() - value.size()), value.size(),
                    value);
  };
  switch (choices.below(7)) {
    case 0:
      return overwrite(as_bytes(static_cast<uint8_t>(choices.below(256))));
    case 1:
      return overwrite(as_bytes(static_cast<int32_t>(choices.below(32)) - 2));
    case 2:
      return overwrite(as_bytes(static_cast<float>(choices.number(-1, 1) * 1e-3) * 1e3F));
    case 3:
      return overwrite(as_bytes(choices.number(-1, 1)));
    case 4:
      return bytes.resize(size_t{4} * choices.below(128));
    case 5:
      bytes = arrays[choices.below(arrays.size())].bytes;
      return;
    default:
      bytes += bytes.substr(0, 4096);
  }
}

/// Of worlds that a few fixed sequences of calls make, before and after a step.
std::vector<std::string> sound_snapshots() {
  std::vector<std::string> snapshots;
  for (uint32_t seed = 0; seed < 8; ++seed) {
    std::seed_seq sequence = {seed};
    std::vector<uint32_t> words(400);
    sequence.generate(words.begin(), words.end());
    const std::vector<uint8_t> bytes(words.begin(), words.end());
    Choices choices(bytes);
    const WorldHandle world = play_calls(choices, static_cast<int>(4 * seed));
    if (seed % 4 == 1) snapshots.push_back(snapshot_bytes(world.get()));
    static_cast<void>(muslin_world_step(world.get(), 1e-3));
    snapshots.push_back(snapshot_bytes(world.get()));
  }
  return snapshots;
}

std::string forge(Choices& choices) {
  static const std::vector<std::string> snapshots = sound_snapshots();
  const bool raw = choices.below(16) == 1;
  const std::string& sound = snapshots[choices.below(snapshots.size())];
  if (raw) return sealed(sound, {choices.rest().begin(), choices.rest().end()});
  std::vector<Array> arrays = arrays_of(sound);
  for (uint32_t edits = 1 + choices.below(4); edits > 0; --edits) edit(choices, arrays);
  std::string body;
  for (const auto& [name, bytes] : arrays)
    body.append(as_bytes<uint32_t>(name.size()))
        .append(name)
        .append(as_bytes<uint64_t>(bytes.size()))
        .append(bytes);
  return sealed(sound, body);
}

}  // namespace
}  // namespace muslin::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data,
                                      size_t size) {  // NOLINT(readability-identifier-naming)
  using namespace muslin::fuzz;
  const WorldHandle world = empty_world();
  require(restore_bytes(world.get(), {data, data + size}) != MUSLIN_INTERNAL_ERROR, muslin_last_error());

  Choices choices({data, size});
  const muslin_status status = restore_bytes(world.get(), forge(choices));
  require(status == MUSLIN_OK || status == MUSLIN_INVALID_SNAPSHOT, muslin_last_error());
  if (status != MUSLIN_OK) return 0;
  read_everything(world.get());
  // So short that even the shortest substep that a snapshot may ask for makes few of them.
  require(muslin_world_step(world.get(), 1e-7) != MUSLIN_INTERNAL_ERROR, muslin_last_error());
  read_everything(world.get());
  return 0;
}
