#pragma once

#include "tools/common/files.h"
#include "tools/render/surface.h"
#include "tools/surfaces/finish.h"

namespace muslin::tools {

/// Turns the frames of a run into surfaces, for pictures and for export. Any threads may use it at once.
class Stage {
 public:
  /// What `contents` points to must outlive this.
  explicit Stage(const muslin_contents& contents);

  [[nodiscard]] const muslin_contents& contents() const { return contents_; }
  [[nodiscard]] size_t triangle_count() const;

  /// One for each cloth, wound alike and with the outside in front. Without a quilt, it begins with the
  /// vertices of `vertices_of`. `values` is empty, or has one for each vertex of the frame.
  [[nodiscard]] std::vector<Skin> cloths(const muslin_frame& frame, const Finish& finish,
                                         std::span<const double> values = {}) const;

  /// The shapes of all bodies. Planes become backdrops around `subject`.
  [[nodiscard]] std::vector<Surface> shapes(const muslin_frame& frame, const Bounds& subject) const;

  /// The points to frame: the cloth, and the shapes near it. Throws if the cloth has no size.
  [[nodiscard]] std::vector<Vector3> subject(const muslin_frame& frame) const;

 private:
  struct Part {
    size_t body;
    muslin_shape_def def;
    Surface surface;  ///< In the body's frame.
    Bounds box;
  };

  muslin_contents contents_;
  std::vector<std::vector<bool>> flips_;  ///< For each triangle of each cloth.
  std::vector<uint32_t> kin_;             ///< The same for vertices that are stitched together.
  std::vector<Part> parts_;
};

}  // namespace muslin::tools
