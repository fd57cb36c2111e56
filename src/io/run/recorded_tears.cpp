#include "src/io/run/recorded_tears.h"

#include <algorithm>

namespace muslin::io {
namespace {

/// Calls `take(row, frame, rest of the row)` for the rows of a file that start with one of the frames.
template <class Take>
void for_each_logged_row(const std::filesystem::path& path, size_t width, size_t frame_count,
                         const Take& take) {
  const NpyReader<int32_t> file(path, {width});
  const std::vector<int32_t> values = file.read(0, file.rows());
  int32_t latest = 0;
  for (size_t row = 0; row < file.rows(); ++row) {
    const std::span<const int32_t> cells = std::span(values).subspan(row * width, width);
    if (std::ranges::min(cells) < 0) throw InputError(path.string(), ": row ", row, ": a number is negative");
    if (cells[0] < latest) throw InputError(path.string(), ": row ", row, ": frames must not decrease");
    latest = cells[0];
    if (static_cast<size_t>(latest) >= frame_count) return;
    take(row, static_cast<size_t>(latest), cells.subspan(1));
  }
}

template <class Row>
size_t count_before(const std::vector<Row>& rows, size_t frame) {
  return static_cast<size_t>(std::ranges::lower_bound(rows, frame, {}, &Row::frame) - rows.begin());
}

}  // namespace

RecordedTears::RecordedTears(std::filesystem::path folder, const Scene& contents, size_t frame_count)
    : folder_(std::move(folder)), whole_(whole_topology(contents.cloths)), latest_(whole_) {
  std::error_code ignored;
  if (!std::filesystem::exists(folder_ / kTornVerticesName, ignored)) {
    // A killed run can leave the other arrays without torn_vertices.npy, but they are then empty.
    const std::filesystem::path other = folder_ / kTornPositionsName;
    if (!std::filesystem::exists(other, ignored) || NpyReader<float>(other, {3}).rows() == 0) return;
  }
  read_vertices(frame_count);
  read_corners(frame_count);
  const size_t rows = rows_of(frame_count).positions;
  positions_.emplace(folder_ / kTornPositionsName, std::vector<size_t>{3}).require_rows(rows);
  if (!contents.grippers.empty())
    held_.emplace(folder_ / kTornHeldName, std::vector<size_t>{}).require_rows(rows);
}

void RecordedTears::read_vertices(size_t frame_count) {
  const std::filesystem::path path = folder_ / kTornVerticesName;
  for_each_logged_row(path, 2, frame_count, [&](size_t row, size_t frame, std::span<const int32_t> cells) {
    const auto parent = static_cast<uint32_t>(cells[0]);
    if (parent >= whole_->parents.size())
      throw InputError(path.string(), ": row ", row, ": no cloth has a vertex ", parent);
    vertices_.push_back({frame, parent});
  });
}

void RecordedTears::read_corners(size_t frame_count) {
  const std::filesystem::path path = folder_ / kTornCornersName;
  const size_t own = whole_->parents.size();
  for_each_logged_row(path, 4, frame_count, [&](size_t row, size_t frame, std::span<const int32_t> cells) {
    const size_t corner = 3 * static_cast<size_t>(cells[0]) + static_cast<size_t>(cells[1]);
    const auto vertex = static_cast<uint32_t>(cells[2]);
    if (cells[1] > 2 || corner >= whole_->triangles.size())
      throw InputError(path.string(), ": row ", row, ": there is no such triangle or corner");
    if (vertex >= own + count_before(vertices_, frame + 1) ||
        (vertex < own ? vertex : vertices_[vertex - own].parent) != whole_->triangles[corner]) {
      throw InputError(path.string(), ": row ", row, ": vertex ", vertex, " was not torn from that corner");
    }
    corners_.push_back({frame, corner, vertex});
  });
}

TearRows RecordedTears::rows_of(size_t frame_count) const {
  TearRows rows{count_before(vertices_, frame_count), count_before(corners_, frame_count), 0};
  for (size_t k = 0; k < rows.vertices; ++k) rows.positions += frame_count - vertices_[k].frame;
  return rows;
}

std::optional<size_t> RecordedTears::first_frame() const {
  return vertices_.empty() ? std::nullopt : std::optional(vertices_.front().frame);
}

void RecordedTears::complete(size_t index, Frame& frame) const {
  const TearRows rows = rows_of(index + 1);
  if (rows.corners != latest_corners_ || whole_->parents.size() + rows.vertices != latest_->parents.size()) {
    auto torn = std::make_shared<Topology>(*whole_);
    for (size_t k = 0; k < rows.vertices; ++k) torn->parents.push_back(vertices_[k].parent);
    for (size_t k = 0; k < rows.corners; ++k) torn->triangles[corners_[k].corner] = corners_[k].vertex;
    latest_ = std::move(torn);
    latest_corners_ = rows.corners;
  }
  frame.topology = latest_;
  if (rows.vertices == 0) return;

  const size_t first_row = rows.positions - rows.vertices;
  std::ranges::copy(positions_->read(first_row, rows.vertices), std::back_inserter(frame.positions));
  if (held_) std::ranges::copy(held_->read(first_row, rows.vertices), std::back_inserter(frame.held));
}

}  // namespace muslin::io
