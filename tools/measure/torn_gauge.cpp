#include "tools/measure/torn_gauge.h"

#include "tools/measure/recording.h"

namespace muslin::tools {

const Gauge* TornGauge::follow(const Frame& frame, const std::string& place) {
  if (frame.topology != topology_) {
    topology_ = frame.topology;
    rebuild(place);
  }
  if (!gauge_) return nullptr;
  std::vector<float> positions;
  for (const size_t vertex : vertices_)
    std::copy_n(&frame.positions[3 * vertex], 3, std::back_inserter(positions));
  gauge_->set_positions(positions, place);
  return &*gauge_;
}

void TornGauge::rebuild(const std::string& place) {
  gauge_.reset();
  vertices_ = vertices_of(*cloth_, *topology_);
  if (vertices_.size() == cloth_->mesh.vertex_count()) return;

  RecordedCloth torn = *cloth_;
  for (const uint32_t vertex : std::span(vertices_).subspan(cloth_->mesh.vertex_count())) {
    const size_t parent = topology_->parents[vertex] - cloth_->first_vertex;
    std::copy_n(&cloth_->mesh.positions[3 * parent], 3, std::back_inserter(torn.mesh.positions));
  }
  for (size_t i = 0; i < torn.mesh.triangles.size(); ++i) {
    const uint32_t vertex = topology_->triangles[3 * cloth_->first_triangle + i];
    torn.mesh.triangles[i] =
        static_cast<uint32_t>(std::ranges::lower_bound(vertices_, vertex) - vertices_.begin());
  }
  gauge_.emplace(torn.def(), place);
}

}  // namespace muslin::tools
