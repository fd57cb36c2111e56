#pragma once

#include "src/geometry/topology.h"
#include "src/support/library.h"
#include "tools/common/files.h"

namespace muslin::tools {

/// A mesh file with the guesses that a scene would have to spell out.
struct Garment {
  std::filesystem::path path;
  std::shared_ptr<const muslin_mesh_file> file;
  Mesh file_mesh;   ///< In the file's own unit and axes.
  double unit = 1;  ///< [m]
  muslin_up_axis up = MUSLIN_UP_Z;
  /// After `up`: stands the garment upright with its shoulders along X.
  Quaternion orientation = Quaternion::Identity();
  Mesh mesh;                           ///< In metres, after `up` and `orientation`.
  std::optional<double> pattern_unit;  ///< [m], if the texture coordinates are a cutting pattern.
  std::vector<Loop> openings;
  std::optional<muslin_shoulders> shoulders;  ///< The widths are those of `mesh`.
};

/// Throws InputError.
Garment load_garment(const std::filesystem::path& path, const muslin_mesh_file_def& options,
                     Warnings& warnings);

/// The width of the trunk over an adult's; nothing without shoulders.
std::optional<double> times_life_size(const Garment& garment);

/// A hanger in the XZ plane.
struct HangerFit {
  muslin_hanger_def def;
  Vector3 position;
};

/// `clearance` [m] is from the mesh. Throws InputError if the garment cannot go on a hanger.
HangerFit fit_hanger(const Garment& garment, double clearance);

/// Whether cloth lies over the tips of both arms, with the hanger at `position`.
bool is_on_hanger(const Mesh& mesh, const muslin_hanger_def& hanger, const Vector3& position);

}  // namespace muslin::tools
