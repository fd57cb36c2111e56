#include "tools/formats/usd.h"

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "tools/common/process.h"
#include "tools/formats/triangulator.h"
#include "usd_reader.h"

namespace muslin::tools {
namespace {

using Json = nlohmann::json;

/// usd_reader.py's NO_OPENUSD.
constexpr int kNoOpenUsd = 3;

Json run_reader(const std::filesystem::path& path, const std::string& prim) {
  const std::string file = path.string();
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) throw InputError(file, ": there is no such file");

  // With -c, Python would import from the working folder, which may hold anything.
  const std::string script = concat("import sys; sys.path[:] = filter(None, sys.path)\n", kUsdReader);
  const std::string python = usd_python();
  const auto result = run_process({python, "-c", script, std::filesystem::absolute(path).string(), prim});
  if (!result || result->status == kNoOpenUsd) {
    throw InputError(file, ": reading USD needs OpenUSD, and ", python,
                     result ? " does not have it" : " cannot be started",
                     ". Run tools/scripts/install-usd, or pip install usd-core and set MUSLIN_USD_PYTHON to "
                     "that Python.");
  }
  Json mesh = Json::parse(result->output, nullptr, /*allow_exceptions=*/false);
  if (result->status != 0 || !mesh.is_object()) {
    throw InputError(file, ": OpenUSD, in ", python, ", gave no mesh and ended with status ", result->status);
  }
  if (mesh.contains("error")) throw InputError(file, ": ", mesh["error"].get<std::string>());
  return mesh;
}

std::vector<Vec3> vectors(const Json& rows) {
  std::vector<Vec3> values;
  for (const Json& row : rows) values.push_back({row[0], row[1], row.size() > 2 ? row[2].get<double>() : 0});
  return values;
}

std::vector<std::vector<std::string>> subsets_by_face(const Json& mesh) {
  std::vector<std::vector<std::string>> names(mesh["counts"].size());
  for (const auto& subset : mesh["subsets"].items()) {
    for (const int64_t face : subset.value()) {
      if (in_range(face, names.size())) names[face].push_back(subset.key());
    }
  }
  return names;
}

}  // namespace

std::string usd_python() {
  if (const char* chosen = std::getenv("MUSLIN_USD_PYTHON"); chosen != nullptr && *chosen != 0) return chosen;
  std::error_code ignored;
  const std::filesystem::path beside =
      std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path() / "usd-venv/bin/python";
  if (beside.is_absolute() && std::filesystem::exists(beside, ignored)) return beside.string();
  return std::filesystem::exists(kInstalledUsdPython, ignored) ? kInstalledUsdPython : "python3";
}

MeshFile read_usd(const std::filesystem::path& path, const MeshOptions& options, Warnings& warnings) {
  const Json mesh = run_reader(path, options.prim);
  const double unit = options.unit.value_or(mesh["unit"].get<double>());
  const Json& corners = mesh["corners"];
  const Json& uv_indices = mesh["uv_indices"];
  const auto holes = mesh["holes"].get<std::set<size_t>>();
  const std::vector<std::vector<std::string>> subsets = subsets_by_face(mesh);

  Triangulator triangulator(vectors(mesh["points"]), vectors(mesh["uv"]), unit);
  for (size_t f = 0, corner = 0; f < subsets.size(); ++f) {
    Face face(mesh["counts"][f].get<size_t>());
    if (face.size() > kMaxFaceCorners) {
      throw InputError(path.string(), ": face ", f, " has over ", kMaxFaceCorners, " corners");
    }
    for (Corner& each : face) {
      each = {corners[corner], uv_indices.empty() ? -1 : uv_indices[corner].get<int64_t>()};
      ++corner;
    }
    if (!holes.contains(f)) triangulator.add(std::move(face), f, subsets[f]);
  }

  MeshFile file = std::move(triangulator).finish(path.string(), "is face", warnings);
  file.prim = mesh["prim"];
  file.format_unit = mesh["unit"];
  file.format_up = mesh["up"] == "Y" ? UpAxis::kY : UpAxis::kZ;
  if (options.unit || mesh["unit_is_stated"]) file.unit = unit;
  if (mesh["up_is_stated"]) file.up = file.format_up;
  return file;
}

}  // namespace muslin::tools
