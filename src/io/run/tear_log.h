#pragma once

#include "src/io/formats/npy.h"
#include "src/io/play/frame.h"
#include "src/io/run/recorded_tears.h"

namespace muslin::io {

/// Writes the arrays that a run gains when its cloth first tears. Failures throw std::system_error.
class TearLog {
 public:
  /// `before` is the topology of the last frame so far, and `kept` says how much of existing arrays goes with
  /// it. Without that they are made anew.
  TearLog(const std::filesystem::path& folder, bool has_grippers, size_t own_vertex_count,
          std::shared_ptr<const Topology> before, const std::optional<TearRows>& kept = {});

  void append(size_t index, const Frame& frame);

  /// Calls `visit` with each array. Readers look for torn_vertices.npy, so that comes last and is made last.
  template <class Visit>
  void for_each_array(const Visit& visit) {
    visit(positions_);
    if (held_) visit(*held_);
    visit(corners_);
    visit(*vertices_);
  }

 private:
  size_t own_vertex_count_;
  std::shared_ptr<const Topology> topology_;
  NpyWriter<float> positions_;
  NpyWriter<int32_t> corners_;
  std::optional<NpyWriter<int32_t>> held_;
  std::optional<NpyWriter<int32_t>> vertices_;
};

}  // namespace muslin::io
