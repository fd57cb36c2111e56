// Small meshes, and writers that follow each format's specification.
#pragma once

#include <bit>
#include <iomanip>

#include "src/io/meshes/mesh_file.h"
#include "src/support/mesh_arrays.h"
#include "tests/tools/scratch.h"

namespace muslin::tools {

inline Mesh in_scene_axes(const MeshFile& file) { return to_scene_axes(file.mesh, file.frame); }

/// An upright square in the XZ plane that hangs from the X axis. Vertices count along rows, from the top.
inline Mesh grid(uint32_t cells, double cell) {
  Mesh mesh;
  const uint32_t row = cells + 1;
  for (uint32_t j = 0; j < row; ++j) {
    for (uint32_t i = 0; i < row; ++i) {
      mesh.positions.emplace_back(i * cell, 0, -cell * j);
      const uint32_t v = j * row + i;
      if (i == cells || j == cells) continue;
      mesh.triangles.push_back({v, v + 1, v + row + 1});
      mesh.triangles.push_back({v, v + row + 1, v + row});
    }
  }
  return mesh;
}

/// Gives the triangles from `first` on copies of their vertices, which come last. Returns the originals.
inline std::vector<uint32_t> split_off(Mesh& mesh, size_t first, size_t end) {
  std::vector<uint32_t> originals;
  const size_t count = mesh.positions.size();
  for (size_t t = first; t < end; ++t) {
    for (uint32_t& vertex : mesh.triangles[t]) {
      const size_t copy = std::ranges::find(originals, vertex) - originals.begin();
      if (copy == originals.size()) {
        originals.push_back(vertex);
        mesh.positions.push_back(mesh.positions[vertex]);
      }
      vertex = static_cast<uint32_t>(count + copy);
    }
  }
  return originals;
}

inline std::string as_obj(const Mesh& mesh) {
  std::string text;
  for (const Vector3& p : mesh.positions)
    text += concat(std::setprecision(9), "v ", p.x(), ' ', p.y(), ' ', p.z(), '\n');
  for (const auto& [a, b, c] : mesh.triangles) text += concat("f ", a + 1, ' ', b + 1, ' ', c + 1, '\n');
  return text;
}

template <class Value>
std::string packed(std::initializer_list<Value> values, std::endian order = std::endian::little) {
  std::string bytes;
  for (const Value value : values) {
    auto own = std::bit_cast<std::array<char, sizeof(Value)>>(value);
    if (order != std::endian::native) std::ranges::reverse(own);
    bytes.append(own.begin(), own.end());
  }
  return bytes;
}

inline std::string with(std::string text, std::string_view from, std::string_view to) {
  EXPECT_NE(text.find(from), std::string::npos) << from;
  replace_all(text, from, to);
  return text;
}

inline testing::AssertionResult are_near(const std::vector<Vector3>& found,
                                         const std::vector<Vector3>& expected, double tolerance = 1e-7) {
  if (found.size() != expected.size()) return testing::AssertionFailure() << found.size() << " vertices";
  for (size_t i = 0; i < found.size(); ++i) {
    const double distance = (found[i] - expected[i]).norm();
    if (!(distance <= tolerance))
      return testing::AssertionFailure() << "vertex " << i << " is off by " << distance;
  }
  return testing::AssertionSuccess();
}

/// A file's content, and phrases of the message that it must get.
using Mistakes = std::vector<std::pair<std::string, std::vector<std::string>>>;

class MeshReading : public Scratch {
 protected:
  MeshFile load(const std::string& name, const std::string& content) {
    warnings.clear();
    return read_mesh_file(write(name, content), options, warnings);
  }

  void expect_refusals(const std::string& name, const Mistakes& mistakes) {
    for (const auto& mistake : mistakes) {
      const std::string message = refusal([&] { load(name, mistake.first); });
      EXPECT_TRUE(mentions(message, mistake.second));
      EXPECT_TRUE(mentions(message, {name}));
    }
  }

  /// No prefix of a binary file may pass for the whole, and no changed byte may do worse than an InputError.
  void expect_damage_is_survived(const std::string& name, const std::string& content) {
    for (size_t at = 0; at < content.size(); ++at) {
      const auto parse = [&](const std::string& bytes) {
        return refusal([&] { read_mesh_content(bytes, name, options, warnings); });
      };
      EXPECT_TRUE(mentions(parse(content.substr(0, at)), {name})) << at;
      std::string changed = content;
      changed[at] = at % 2 == 0 ? '\xff' : '9';
      parse(changed);
    }
  }

  MeshOptions options;
  Warnings warnings;
};

}  // namespace muslin::tools
