#include "src/io/run/fingerprint.h"

#include "src/io/run/digest.h"
#include "src/support/library.h"
#include "src/support/names.h"

namespace muslin::io {
namespace {

Digest digest_of(const MeshArrays& mesh) {
  return Digest().add(mesh.positions).add(mesh.triangles).add(mesh.pattern);
}

/// Checkpoints store this, so it must not depend on how a key lies in memory.
Digest digest_of(const Motion& motion) {
  Digest digest;
  for (const auto& [time, pose] : motion.keys) digest.add(std::array{time}).add(std::array{to_library(pose)});
  return digest;
}

}  // namespace

std::vector<Input> fingerprint(const Scene& scene) {
  std::vector<Input> inputs{{"the scene file", Digest().add(scene.settings).text()},
                            {"--solver", solver_name(scene.world.solver)},
                            {"--pace", concat(std::setprecision(15), scene.pace)}};
  for (size_t c = 0; c < scene.cloths.size(); ++c) {
    const Cloth& cloth = scene.cloths[c];
    inputs.push_back({concat("cloths[", c, "].mesh"),
                      digest_of(cloth.mesh).add(cloth.stitches).add(cloth.panels.of_triangle).text()});
  }
  for (size_t b = 0; b < scene.bodies.size(); ++b) {
    const Body& body = scene.bodies[b];
    inputs.push_back({concat("bodies[", b, "].motion"), digest_of(body.motion).text()});
    for (const Shape& shape : body.shapes) {
      if (shape.mesh) inputs.push_back({concat("a mesh of bodies[", b, "]"), digest_of(*shape.mesh).text()});
    }
  }
  return inputs;
}

void require_same_inputs(const std::vector<Input>& before, const Scene& scene,
                         const std::filesystem::path& folder) {
  const std::vector<Input> now = fingerprint(scene);
  const auto [was, is] = std::ranges::mismatch(before, now, {}, &Input::value, &Input::value);
  if (was == before.end() && is == now.end()) return;
  const Input& changed = is == now.end() ? *was : *is;
  if (changed.name.starts_with("--") && was != before.end())
    throw InputError(folder.string(), ": cannot be resumed: it was started with ", was->name, ' ',
                     was->value);
  throw InputError(folder.string(), ": cannot be resumed: ", changed.name,
                   " has changed since it was started; undo that, or leave out --resume to start again");
}

}  // namespace muslin::io
