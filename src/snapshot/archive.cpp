#include "src/snapshot/archive.h"

#include <utility>

namespace muslin::snapshot {
namespace {

/// The first byte is no text, and a transfer that rewrites line ends changes the last.
constexpr std::string_view kMagic = "\x89MUSLIN\n";
constexpr uint32_t kFormat = 2;
constexpr size_t kChecksumSize = 4;

/// CRC-32, as in zlib and PNG.
uint32_t checksum(std::string_view bytes) {
  static constexpr std::array<uint32_t, 256> kTable = [] {
    std::array<uint32_t, 256> table{};
    for (uint32_t byte = 0; byte < table.size(); ++byte) {
      uint32_t sum = byte;
      for (int bit = 0; bit < 8; ++bit) sum = sum >> 1U ^ ((sum & 1U) != 0 ? 0xEDB88320U : 0);
      table[byte] = sum;
    }
    return table;
  }();
  uint32_t sum = ~0U;
  for (const char byte : bytes) sum = sum >> 8U ^ kTable[(sum ^ static_cast<unsigned char>(byte)) & 0xFFU];
  return ~sum;
}

template <class T>
std::string_view bytes_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

std::string_view take_bytes(std::string_view& rest, uint64_t size) {
  if (size > rest.size()) refuse("the snapshot is damaged: an array reaches past its end");
  const std::string_view taken = rest.substr(0, size);
  rest.remove_prefix(size);
  return taken;
}

template <class T>
T take_number(std::string_view& rest) {
  T value{};
  std::memcpy(&value, take_bytes(rest, sizeof value).data(), sizeof value);
  return value;
}

}  // namespace

uint64_t check_header(std::string_view start) {
  if (!start.starts_with(kMagic)) refuse("this is not a Muslin snapshot");
  if (start.size() < kHeaderSize) refuse("the snapshot is cut short");
  start.remove_prefix(kMagic.size());
  const auto format = take_number<uint32_t>(start);
  if (format < 1 || format > kFormat) {
    refuse("the snapshot has format ", format, ", and this version of Muslin reads formats 1 to ", kFormat,
           ": it is damaged or comes from a later version");
  }
  return take_number<uint64_t>(start);
}

void check_container(std::string_view bytes) {
  const uint64_t size = check_header(bytes);
  if (size != bytes.size() || size < kHeaderSize + kChecksumSize)
    refuse("the snapshot is damaged or cut short: it has ", bytes.size(), " bytes where its header says ",
           size);
  const std::string_view contents = take_bytes(bytes, size - kChecksumSize);
  if (checksum(contents) != take_number<uint32_t>(bytes))
    refuse("the snapshot is damaged: its checksum is wrong");
}

void Writer::add(std::string_view name, const void* data, size_t size) {
  const std::string whole = path(name);
  bytes_.append(bytes_of(static_cast<uint32_t>(whole.size()))).append(whole).append(bytes_of<uint64_t>(size));
  if (size > 0) bytes_.append(static_cast<const char*>(data), size);
}

std::string Writer::finish() && {
  const uint64_t size = bytes_.size() + kChecksumSize;
  bytes_.replace(0, kHeaderSize, std::string(kMagic).append(bytes_of(kFormat)).append(bytes_of(size)));
  bytes_.append(bytes_of(checksum(bytes_)));
  return std::move(bytes_);
}

Reader::Reader(std::string_view bytes) : size_(bytes.size()) {
  std::string_view header = bytes.substr(kMagic.size());
  format_ = take_number<uint32_t>(header);
  for (bytes = bytes.substr(kHeaderSize, size_ - kHeaderSize - kChecksumSize); !bytes.empty();) {
    const std::string_view name = take_bytes(bytes, take_number<uint32_t>(bytes));
    if (!unread_.emplace(name, take_bytes(bytes, take_number<uint64_t>(bytes))).second)
      refuse("the snapshot is damaged: it has an array twice");
  }
}

std::string_view Reader::take(std::string_view name) {
  const auto found = unread_.extract(path(name));
  if (!found) complain(name, "is missing");
  return found.mapped();
}

size_t Reader::count(std::string_view name) {
  const auto number = get<uint64_t>(name);
  if (number > size_ / 4) complain(name, "is too large");
  return number;
}

void Reader::rename(const std::function<std::string(const std::string&)>& new_name) {
  for (const auto& [old_name, bytes] : std::exchange(unread_, {})) {
    const std::string name = new_name(old_name);
    if (!name.empty() && !unread_.emplace(name, bytes).second)
      refuse("the snapshot is damaged: it has an array twice");
  }
}

void Reader::finish() const {
  if (!unread_.empty())
    refuse("the snapshot holds ", unread_.size(), " arrays that this version of Muslin does not know");
}

void Reader::complain(std::string_view name, const char* trouble) const {
  refuse("the snapshot's \"", path(name), "\" ", trouble);
}

}  // namespace muslin::snapshot
