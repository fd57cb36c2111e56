#pragma once

#include "tools/common/gauge.h"
#include "tools/measure/contents.h"
#include "tools/run/frame.h"

namespace muslin::tools {

/// Measures a cloth with the mesh that tearing has left it. The cloth must outlive it.
class TornGauge {
 public:
  explicit TornGauge(const RecordedCloth& cloth) : cloth_(&cloth) {}

  /// A gauge at the frame's positions, good until the next call; null if the cloth is whole in that frame.
  const Gauge* follow(const Frame& frame, const std::string& place);

 private:
  void rebuild(const std::string& place);

  const RecordedCloth* cloth_;
  std::shared_ptr<const Topology> topology_;
  std::vector<uint32_t> vertices_;  ///< Where the frame has each of the cloth's.
  std::optional<Gauge> gauge_;
};

}  // namespace muslin::tools
