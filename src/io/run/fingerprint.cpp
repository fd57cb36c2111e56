#include "src/io/run/fingerprint.h"

#include "src/io/run/digest.h"
#include "src/support/library.h"
#include "src/support/names.h"

namespace muslin::io {
namespace {

/// Versions of Muslin may round a file's numbers differently, by a few units in a float's last place.
bool differ_by_rounding(const std::vector<float>& a, const std::vector<float>& b) {
  constexpr float kTolerance = 8 * std::numeric_limits<float>::epsilon();
  float largest = 0;
  for (const float value : a) largest = std::max(largest, std::abs(value));
  return std::ranges::equal(a, b, [&](float x, float y) { return std::abs(x - y) <= kTolerance * largest; });
}

/// Takes the coordinates of `stored`, if that exists and they differ only by rounding.
Digest digest_of(const MeshArrays& mesh, const MeshArrays* stored) {
  const bool is_same = stored != nullptr && differ_by_rounding(mesh.positions, stored->positions) &&
                       differ_by_rounding(mesh.pattern, stored->pattern);
  const MeshArrays& source = is_same ? *stored : mesh;
  return Digest().add(source.positions).add(mesh.triangles).add(source.pattern);
}

/// Checkpoints store this, so it must not depend on how a key lies in memory.
Digest digest_of(const Motion& motion) {
  Digest digest;
  for (const auto& [time, pose] : motion.keys) digest.add(std::array{time}).add(std::array{to_library(pose)});
  return digest;
}

}  // namespace

std::vector<Input> fingerprint(const Scene& scene, const Scene& stored) {
  std::vector<Input> inputs{{"the scene file", Digest().add(scene.settings).text()},
                            {"--solver", solver_name(scene.world.solver)},
                            {"--pace", concat(std::setprecision(15), scene.pace)}};
  for (size_t c = 0; c < scene.cloths.size(); ++c) {
    const Cloth& cloth = scene.cloths[c];
    const MeshArrays* before = c < stored.cloths.size() ? &stored.cloths[c].mesh : nullptr;
    inputs.push_back(
        {concat("cloths[", c, "].mesh"),
         digest_of(cloth.mesh, before).add(cloth.stitches).add(cloth.panels.of_triangle).text()});
  }
  for (size_t b = 0; b < scene.bodies.size(); ++b) {
    const Body& body = scene.bodies[b];
    // A fixed pose follows from the scene file and the meshes, and may carry their rounding.
    inputs.push_back(
        {concat("bodies[", b, "].motion"), body.motion.is_from_file ? digest_of(body.motion).text() : ""});
    for (size_t s = 0; s < body.shapes.size(); ++s) {
      if (!body.shapes[s].mesh) continue;
      const bool is_stored = b < stored.bodies.size() && s < stored.bodies[b].shapes.size();
      const MeshArrays* before = is_stored ? stored.bodies[b].shapes[s].mesh.get() : nullptr;
      inputs.push_back({concat("a mesh of bodies[", b, "]"), digest_of(*body.shapes[s].mesh, before).text()});
    }
  }
  return inputs;
}

void require_same_inputs(const std::vector<Input>& before, const std::vector<Input>& now,
                         const std::filesystem::path& folder) {
  const auto [was, is] = std::ranges::mismatch(
      before, now, [](const Input& a, const Input& b) { return b.value.empty() || a.value == b.value; });
  if (was == before.end() && is == now.end()) return;
  const Input& changed = is == now.end() ? *was : *is;
  if (changed.name.starts_with("--") && was != before.end())
    throw InputError(folder.string(), ": cannot be resumed: it was started with ", was->name, ' ',
                     was->value);
  throw InputError(folder.string(), ": cannot be resumed: ", changed.name,
                   " has changed since it was started; undo that, or leave out --resume to start again");
}

}  // namespace muslin::io
