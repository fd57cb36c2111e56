#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

#include "src/io/formats/text_file.h"
#include "src/io/meshes/parsers.h"
#include "src/support/process.h"
#include "usd_reader.h"

namespace muslin::io {
namespace {

using Json = nlohmann::json;

/// usd_reader.py's NO_OPENUSD.
constexpr int kNoOpenUsd = 3;

/// The text of a USDA file that OpenUSD cannot read as it is, for its encoding or line ends. Else nothing.
std::string converted_usda(const std::filesystem::path& path, const MeshLimits& limits) {
  const bool is_binary = std::ifstream(path).peek() == 'P';  // "PXR-USDC", or a zip file's "PK"
  if (is_binary || std::filesystem::file_size(path) > limits.bytes) return "";
  const std::string bytes = read_whole_file(path);
  std::string text = try_decode_text(bytes).value_or("");
  text.erase(0, text.find_first_not_of(" \t\n"));
  return text.starts_with("#usda") && text != bytes ? text : "";
}

Json run_reader(const std::filesystem::path& path, const std::string& prim, const MeshLimits& limits) {
  const std::string file = path.string();
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) throw InputError(file, ": there is no such file");

  // With -c, Python would import from the working folder, which may hold anything.
  const std::string script = concat("import sys; sys.path[:] = filter(None, sys.path)\n", kUsdReader);
  const std::string python = usd_python();
  const auto result = run_process({python, "-c", script, std::filesystem::absolute(path).string(), prim,
                                   concat(limits.vertices), concat(limits.triangles)},
                                  converted_usda(path, limits));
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

std::vector<Vector3> vectors(const Json& rows) {
  std::vector<Vector3> values;
  for (const Json& row : rows)
    values.emplace_back(row[0].get<double>(), row[1].get<double>(),
                        row.size() > 2 ? row[2].get<double>() : 0);
  return values;
}

std::vector<std::vector<uint32_t>> subsets_by_face(const Json& mesh, Groupings& groupings) {
  std::vector<std::vector<uint32_t>> groups(mesh["counts"].size());
  for (const auto& subset : mesh["subsets"].items()) {
    const uint32_t group = groupings.number_of(subset.key());
    for (const int64_t face : subset.value()) {
      if (in_range(face, groups.size())) groups[face].push_back(group);
    }
  }
  return groups;
}

Polygons usd_polygons(const Json& mesh, const std::string& file) {
  const Json& counts = mesh["counts"];
  const Json& corners = mesh["corners"];
  const Json& uv_indices = mesh["uv_indices"];
  const auto holes = mesh["holes"].get<std::set<size_t>>();
  Polygons polygons;
  polygons.positions = vectors(mesh["points"]);
  polygons.uv = vectors(mesh["uv"]);
  std::vector<std::vector<uint32_t>> subsets = subsets_by_face(mesh, polygons.groupings);
  for (size_t f = 0, end = 0; f < counts.size(); ++f) {
    const uint32_t count = counts[f];
    if (count > kMaxFaceCorners)
      throw InputError(file, ": face ", f, " has over ", kMaxFaceCorners, " corners");
    end += count;
    if (holes.contains(f)) continue;
    for (size_t corner = end - count; corner < end; ++corner) {
      polygons.corners.push_back(
          {corners[corner], uv_indices.empty() ? -1 : uv_indices[corner].get<int64_t>()});
    }
    polygons.faces.push_back(
        {count, subsets[f].empty() ? 0 : polygons.groupings.add(std::move(subsets[f])), f});
  }
  return polygons;
}

}  // namespace

Polygons read_usd(const std::filesystem::path& path, const std::string& prim, const MeshLimits& limits) {
  const Json mesh = run_reader(path, prim, limits);
  Polygons polygons = usd_polygons(mesh, path.string());
  polygons.prim = mesh["prim"];
  polygons.frame = {mesh["unit"], mesh["up"] == "Y" ? MUSLIN_UP_Y : MUSLIN_UP_Z, mesh["unit_is_stated"],
                    mesh["up_is_stated"]};
  return polygons;
}

}  // namespace muslin::io
