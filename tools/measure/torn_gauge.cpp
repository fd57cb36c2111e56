#include "tools/measure/torn_gauge.h"

namespace muslin::tools {

const Gauge& TornGauge::follow(const muslin_frame& frame, const std::string& place) {
  if (frame.vertex_count != vertex_count_ || !std::ranges::equal(corners_of(frame), corners_))
    rebuild(frame, place);

  std::vector<float> positions;
  for (const size_t vertex : vertices_)
    std::copy_n(&frame.positions[3 * vertex], 3, std::back_inserter(positions));
  gauge_->set_positions(positions, place);
  return *gauge_;
}

void TornGauge::rebuild(const muslin_frame& frame, const std::string& place) {
  corners_.assign(corners_of(frame).begin(), corners_of(frame).end());
  vertex_count_ = frame.vertex_count;
  vertices_ = vertices_of(*cloth_, frame);
  muslin_cloth_def torn = *cloth_->def;

  std::vector<float> rest;
  for (const uint32_t vertex : vertices_)
    std::copy_n(&torn.positions[size_t{3} * (frame.parents[vertex] - cloth_->first_vertex)], 3,
                std::back_inserter(rest));
  std::vector<uint32_t> triangles;
  for (const uint32_t vertex :
       corners_of(frame).subspan(size_t{3} * cloth_->first_triangle, size_t{3} * torn.triangle_count))
    triangles.push_back(
        static_cast<uint32_t>(std::ranges::lower_bound(vertices_, vertex) - vertices_.begin()));
  torn.vertex_count = count32(vertices_);
  torn.positions = rest.data();
  torn.triangles = triangles.data();
  gauge_.emplace(torn, place);
}

}  // namespace muslin::tools
