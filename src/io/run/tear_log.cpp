#include "src/io/run/tear_log.h"

namespace muslin::io {
namespace {

std::optional<size_t> rows_of(const std::optional<TearRows>& kept, size_t TearRows::*array) {
  return kept ? std::optional(*kept.*array) : std::nullopt;
}

void add_row(std::vector<int32_t>& rows, std::initializer_list<size_t> values) {
  for (const size_t value : values) rows.push_back(static_cast<int32_t>(value));
}

}  // namespace

TearLog::TearLog(const std::filesystem::path& folder, bool has_grippers, size_t own_vertex_count,
                 std::shared_ptr<const Topology> before, const std::optional<TearRows>& kept)
    : own_vertex_count_(own_vertex_count),
      topology_(std::move(before)),
      positions_(folder / kTornPositionsName, {3}, rows_of(kept, &TearRows::positions)),
      corners_(folder / kTornCornersName, {4}, rows_of(kept, &TearRows::corners)) {
  if (has_grippers)
    held_.emplace(folder / kTornHeldName, std::vector<size_t>{}, rows_of(kept, &TearRows::positions));
  vertices_.emplace(folder / kTornVerticesName, std::vector<size_t>{2}, rows_of(kept, &TearRows::vertices));
}

void TearLog::append(size_t index, const Frame& frame) {
  const Topology& now = *frame.topology;
  const size_t count = now.parents.size() - own_vertex_count_;
  positions_.append(std::span(frame.positions).last(3 * count), count);
  if (held_) held_->append(std::span(frame.held).last(count), count);
  if (frame.topology == topology_) return;

  std::vector<int32_t> vertices;
  std::vector<int32_t> corners;
  for (size_t vertex = topology_->parents.size(); vertex < now.parents.size(); ++vertex)
    add_row(vertices, {index, now.parents[vertex]});
  for (size_t i = 0; i < now.triangles.size(); ++i) {
    if (now.triangles[i] != topology_->triangles[i])
      add_row(corners, {index, i / 3, i % 3, now.triangles[i]});
  }
  vertices_->append(vertices, vertices.size() / 2);
  corners_.append(corners, corners.size() / 4);
  topology_ = frame.topology;
}

}  // namespace muslin::io
