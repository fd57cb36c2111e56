// The part of a run folder that does not change: what was simulated, with no need of the scene's files.
#pragma once

#include "tools/scene/scene.h"

namespace muslin::tools {

inline constexpr const char* kContentsName = "contents.json";
inline constexpr const char* kContactForcesName = "contact_forces.npy";
/// The values of a pose in poses.npy.
inline constexpr size_t kPoseSize = 7;

/// Its triangles, stitches and landmarks count from its own first vertex.
struct RecordedCloth {
  std::string name;
  size_t first_vertex = 0;  ///< Among those of all cloths.
  size_t first_triangle = 0;
  MeshArrays mesh;  ///< At rest, before it was placed.
  std::vector<uint32_t> stitches;
  std::vector<Landmark> landmarks;

  /// Points into these arrays.
  [[nodiscard]] muslin_cloth_def def() const;
  [[nodiscard]] std::optional<uint32_t> find_landmark(std::string_view landmark) const;

  /// Its share of the positions of all cloths.
  [[nodiscard]] std::span<const float> positions_in(std::span<const float> all) const {
    return all.subspan(3 * first_vertex, mesh.positions.size());
  }
};

struct RecordedShape {
  std::string name;    ///< May be empty.
  uint32_t entry = 0;  ///< Its index in the scene's list for its body. The pieces of a hanger share one.
  muslin_shape_def def = defaults(muslin_shape_def_init);
  std::shared_ptr<const MeshArrays> mesh;  ///< What `def` points into, for a mesh shape.
};

struct RecordedBody {
  std::string name;
  std::vector<RecordedShape> shapes;
};

/// There is at least one cloth.
struct RunContents {
  std::vector<RecordedCloth> cloths;
  std::vector<RecordedBody> bodies;
  std::vector<std::string> grippers;
  size_t vertex_count = 0;
  std::vector<uint32_t> pinned;  ///< Among the vertices of all cloths.
};

/// As a run of the scene would have them, but for the shapes' `entry`.
RunContents contents_of(const Scene& scene);

/// Writes contents.json and the arrays that it describes. Throws std::system_error.
void write_contents(const std::filesystem::path& folder, const Scene& scene);

/// Throws InputError for anything that is missing or damaged.
RunContents read_contents(const std::filesystem::path& folder);

}  // namespace muslin::tools
