#include <nlohmann/json.hpp>

#include "src/support/output_file.h"
#include "src/support/process.h"
#include "tools/export/destination.h"
#include "tools/export/exporters.h"
#include "tools/render/colours.h"
#include "usd_writer.h"

namespace muslin::tools {
namespace {

using Json = nlohmann::json;

/// The arrays that usd_writer.py reads, in one file.
class ArrayFile {
 public:
  explicit ArrayFile(const std::filesystem::path& path) : file_(path) {}

  /// Returns where it begins and ends.
  Json add(std::span<const std::byte> bytes) {
    file_.write_at(size_, bytes);
    size_ += bytes.size();
    return {size_ - bytes.size(), size_};
  }

 private:
  OutputFile file_;
  size_t size_ = 0;
};

/// Collects a mesh's samples. Triangles and pattern get one only when they change.
class MeshSamples {
 public:
  void add(size_t frame, const Skin& skin, ArrayFile& arrays) {
    const auto sample = [&](const char* key, const auto& values) {
      json_[key].push_back({frame, arrays.add(std::as_bytes(std::span(values)))});
    };
    sample("points", to_floats(skin.mesh.positions));
    sample("normals", to_floats(skin.normals));
    if (skin.mesh.triangles != triangles_) sample("triangles", triangles_ = skin.mesh.triangles);
    std::vector<Vector3> corners;
    for (const auto& triangle : skin.mesh.uv) corners.insert(corners.end(), triangle.begin(), triangle.end());
    if (std::vector<float> pattern = to_floats(corners, 2); pattern != pattern_)
      sample("pattern", pattern_ = std::move(pattern));
  }

  [[nodiscard]] Json describe(const Vector3& colour) const {
    Json mesh = json_;
    mesh["colour"] = {colour.x(), colour.y(), colour.z()};
    return mesh;
  }

 private:
  Json json_;
  std::vector<Triangle> triangles_;
  std::vector<float> pattern_;
};

Json describe_clip(const Clip& clip, ArrayFile& arrays) {
  const muslin_contents& contents = clip.stage.contents();
  Json bodies = Json::array();
  for (const Skin& skin : body_meshes(clip)) {
    Json body{{"name", printable(contents.bodies[bodies.size()].name)}};
    if (!skin.mesh.triangles.empty()) {
      MeshSamples mesh;
      mesh.add(0, skin, arrays);
      body["mesh"] = mesh.describe(kBodyColour);
    }
    bodies.push_back(std::move(body));
  }
  std::vector<MeshSamples> samples(contents.cloth_count);
  for (size_t index = 0; index < clip.times.size(); ++index) {
    const FrameHandle frame = clip.recording.at(clip.times[index]);
    const std::vector<Skin> skins = clip.stage.cloths(*frame, clip.finish);
    for (size_t c = 0; c < skins.size(); ++c) samples[c].add(index, skins[c], arrays);
    for (size_t b = 0; b < bodies.size(); ++b) {
      const auto [p, q] = from_library(frame->poses[b]);
      bodies[b]["poses"].push_back({p.x(), p.y(), p.z(), q.w(), q.x(), q.y(), q.z()});
    }
    clip.progress(index + 1);
  }
  Json cloths = Json::array();
  for (size_t c = 0; c < samples.size(); ++c)
    cloths.push_back(
        {{"name", printable(contents.cloths[c].name)}, {"mesh", samples[c].describe(cloth_colour(c))}});
  return {
      {"fps", clip.fps}, {"times", clip.times}, {"cloths", std::move(cloths)}, {"bodies", std::move(bodies)}};
}

}  // namespace

void export_usd(const Clip& clip, const std::filesystem::path& path) {
  const StagingFolder staging(path);
  const std::string python = usd_python(), script = staging.folder() / "usd_writer.py";
  replace_file(script, kUsdWriter);
  if (const auto trial = run_process({python, script}); !trial || trial->status != 0) {
    throw InputError(path.string(), ": writing USD needs OpenUSD, and ", python,
                     trial ? " does not have it" : " cannot be started",
                     ". Run tools/scripts/install-usd, or pip install usd-core and set MUSLIN_USD_PYTHON to "
                     "that Python. Export to .glb or .obj needs neither.");
  }
  ArrayFile arrays(staging.folder() / "arrays.bin");
  replace_file(staging.folder() / "clip.json", describe_clip(clip, arrays).dump());
  const auto result = run_process({python, script, staging.draft()});
  clip.progress(clip.times.size());
  if (!result || result->status != 0) {
    throw std::runtime_error(concat(path.string(), ": OpenUSD could not write it",
                                    result && !result->output.empty() ? ": " : "",
                                    trim(result ? result->output : "")));
  }
  staging.deliver();
}

}  // namespace muslin::tools
