#pragma once

#include "tools/formats/mesh_file.h"
#include "tools/garment/shoulders.h"

namespace muslin::tools {

/// A mesh file with the guesses that a scene would have to spell out.
struct Garment {
  std::filesystem::path path;
  MeshFile file;    ///< Its unit and up axis are the stated ones, if any.
  double unit = 1;  ///< [m]
  UpAxis up = UpAxis::kZ;
  Quaternion orientation =
      Quaternion::Identity();          ///< After `up`: stands the garment upright with its shoulders along X.
  Mesh mesh;                           ///< In metres, after `up` and `orientation`.
  std::optional<double> pattern_unit;  ///< [m], if the texture coordinates are a cutting pattern.
  std::vector<Loop> openings;
  std::optional<Shoulders> shoulders;  ///< Of `mesh`.
};

/// Throws InputError.
Garment load_garment(const std::filesystem::path& path, const MeshOptions& options, Warnings& warnings);

/// The width of the trunk over an adult's; nothing without shoulders.
std::optional<double> times_life_size(const Garment& garment);

}  // namespace muslin::tools
