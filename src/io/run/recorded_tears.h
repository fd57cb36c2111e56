// The arrays that a run folder gains when its cloth tears.
#pragma once

#include "src/io/formats/npy.h"
#include "src/io/play/frame.h"
#include "src/io/run/contents.h"

namespace muslin::io {

/// How many rows of each array belong to some frames.
struct TearRows {
  size_t vertices = 0;
  size_t corners = 0;
  size_t positions = 0;  ///< Also of torn_held.npy.
};

/// Reads these arrays; a folder without them has not torn. Anything that is damaged throws InputError.
class RecordedTears {
 public:
  /// Rows beyond `frame_count` frames are of a frame that is not whole yet, and do not count.
  RecordedTears(std::filesystem::path folder, const Scene& contents, size_t frame_count);

  /// The rows that the first `frame_count` frames take up.
  [[nodiscard]] TearRows rows_of(size_t frame_count) const;

  /// The first frame in which something is torn.
  [[nodiscard]] std::optional<size_t> first_frame() const;

  /// Adds the topology and the new vertices to a frame that has the cloths' own.
  void complete(size_t index, Frame& frame) const;

 private:
  struct NewVertex {
    size_t frame;
    uint32_t parent;
  };
  struct NewCorner {
    size_t frame;
    size_t corner;  ///< Three for each triangle.
    uint32_t vertex;
  };

  void read_vertices(size_t frame_count);
  void read_corners(size_t frame_count);

  std::filesystem::path folder_;
  std::shared_ptr<const Topology> whole_;
  std::vector<NewVertex> vertices_;
  std::vector<NewCorner> corners_;
  std::optional<NpyReader<float>> positions_;
  std::optional<NpyReader<int32_t>> held_;
  mutable std::shared_ptr<const Topology>
      latest_;                         ///< The last frame's topology, which the next frame may share.
  mutable size_t latest_corners_ = 0;  ///< How many of `corners_` it has.
};

}  // namespace muslin::io
