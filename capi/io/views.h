// Contents and frames as the C interface shows them.
#pragma once

#include <muslin/io.h>

#include <deque>

#include "src/io/play/frame.h"
#include "src/io/play/scene_world.h"

namespace muslin::io {

/// It points into the scene, which must outlive it. Without a world, ids are 0.
class ContentsView : public muslin_contents {
 public:
  explicit ContentsView(const Scene& scene, const SceneWorld* world = nullptr);
  ContentsView(const ContentsView&) = delete;
  ContentsView& operator=(const ContentsView&) = delete;

 private:
  std::deque<muslin_cloth_def> defs_;
  std::deque<std::vector<muslin_landmark_entry>> landmarks_;
  std::deque<std::vector<muslin_shape_entry>> shapes_;
  std::vector<muslin_cloth_entry> cloths_;
  std::vector<muslin_body_entry> bodies_;
  std::vector<muslin_gripper_entry> grippers_;
};

/// It owns the frame that it shows.
class FrameView : public muslin_frame {
 public:
  explicit FrameView(Frame frame);
  FrameView(const FrameView&) = delete;
  FrameView& operator=(const FrameView&) = delete;

 private:
  Frame frame_;
  std::vector<muslin_pose> poses_;
};

}  // namespace muslin::io
