#pragma once

#include "tools/common/files.h"
#include "tools/common/gauge.h"

namespace muslin::tools {

/// Measures a cloth with the mesh that tearing has left it. The cloth must outlive it.
class TornGauge {
 public:
  explicit TornGauge(const muslin_cloth_entry& cloth) : cloth_(&cloth) {}

  /// A gauge at the frame's positions, good until the next call.
  const Gauge& follow(const muslin_frame& frame, const std::string& place);

 private:
  void rebuild(const muslin_frame& frame, const std::string& place);

  const muslin_cloth_entry* cloth_;
  std::vector<uint32_t> corners_;  ///< Of the frame that the gauge was built for.
  uint32_t vertex_count_ = 0;
  std::vector<uint32_t> vertices_;  ///< Where the frame has each of the cloth's.
  std::optional<Gauge> gauge_;
};

}  // namespace muslin::tools
