// Files for the tests of the tools.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <initializer_list>
#include <sstream>
#include <string>
#include <vector>

#include "src/support/diagnostics.h"

namespace muslin::io {}

namespace muslin::tools {

// These tests link the objects of libmuslin_io, and use them beside the command's.
using namespace io;

/// A level square of side 0.1 m.
inline constexpr const char* kSquareObj = "v 0 0 0\nv 0.1 0 0\nv 0.1 0.1 0\nv 0 0.1 0\nf 1 2 3\nf 1 3 4\n";

/// A fixture with a temporary folder of its own.
class Scratch : public testing::Test {
 protected:
  void SetUp() override {
    std::string name = (std::filesystem::temp_directory_path() / "muslin-test-XXXXXX").string();
    ASSERT_NE(mkdtemp(name.data()), nullptr);
    folder_ = name;
  }

  void TearDown() override { std::filesystem::remove_all(folder_); }

  [[nodiscard]] std::filesystem::path path(const std::string& name) const { return folder_ / name; }

  std::filesystem::path write(const std::string& name, const std::string& content) {
    std::ofstream(path(name), std::ios::binary) << content;
    return path(name);
  }

  [[nodiscard]] std::string read(const std::string& name) const {
    return concat(std::ifstream(path(name), std::ios::binary).rdbuf());
  }

 private:
  std::filesystem::path folder_;
};

inline testing::AssertionResult mentions(const std::string& text, const std::vector<std::string>& phrases) {
  for (const std::string& phrase : phrases) {
    if (text.find(phrase) == std::string::npos) {
      return testing::AssertionFailure() << '"' << text << "\" lacks \"" << phrase << '"';
    }
  }
  return testing::AssertionSuccess();
}

/// The message of the InputError that `action` throws.
template <class Action>
std::string refusal(const Action& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "(accepted)";
}

/// A NumPy file, read by the format's specification.
template <class T>
struct NpyArray {
  std::string type;
  std::vector<size_t> shape;
  std::vector<T> values;

  explicit NpyArray(const std::string& bytes) {
    if (!bytes.starts_with(std::string("\x93NUMPY\x01\x00", 8))) throw std::runtime_error("not NumPy 1.0");
    const size_t start =
        10 + static_cast<uint8_t>(bytes.at(8)) + size_t{256} * static_cast<uint8_t>(bytes.at(9));
    if (start % 64 != 0 || bytes.at(start - 1) != '\n') throw std::runtime_error("badly padded header");
    type = bytes.substr(bytes.find("'descr': '") + 10, 3);
    std::istringstream tuple(bytes.substr(bytes.find('(') + 1, start));
    size_t count = 1;
    char comma = 0;
    for (size_t length = 0; tuple >> length >> comma; count *= length) shape.push_back(length);
    if (bytes.size() < start + count * sizeof(T)) throw std::runtime_error("less data than the header says");
    values.resize(count);
    if (count > 0) std::memcpy(values.data(), &bytes[start], count * sizeof(T));
  }
};

}  // namespace muslin::tools
