// The arrays that a run folder gains when its cloth tears.
#pragma once

#include "tools/formats/npy.h"
#include "tools/measure/contents.h"
#include "tools/run/frame.h"

namespace muslin::tools {

inline constexpr const char* kTornVerticesName = "torn_vertices.npy";
inline constexpr const char* kTornCornersName = "torn_corners.npy";
inline constexpr const char* kTornPositionsName = "torn_positions.npy";
inline constexpr const char* kTornHeldName = "torn_held.npy";

/// How many rows of each of them some frames take up.
struct TearRows {
  size_t vertices = 0;
  size_t corners = 0;
  size_t positions = 0;  ///< And as many of the held ones.
};

/// Reads them; a folder without them has not torn. Anything that is damaged throws InputError.
class RecordedTears {
 public:
  /// Rows beyond `frame_count` frames are of a frame that is not whole yet, and do not count.
  RecordedTears(std::filesystem::path folder, const RunContents& contents, size_t frame_count);

  /// Of the first `frame_count` frames.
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
  mutable std::shared_ptr<const Topology> latest_;  ///< Handed out last, with that many of the corners.
  mutable size_t latest_corners_ = 0;
};

}  // namespace muslin::tools
