#pragma once

#include <vector>

#include "tools/render/surface.h"

namespace muslin::tools {

/// Sizes are in thousandths of the image's shorter side.
struct Thread {
  Vector3 from = Vector3::Zero(), to = Vector3::Zero();
  Vector3 colour = Vector3::Zero();
  double width = 1;
};

struct Dot {
  Vector3 position = Vector3::Zero();
  Vector3 colour = Vector3::Zero();
  double radius = 1;
  bool is_marker = false;  ///< It has a pale halo, and shows faintly through whatever hides it.
};

/// The surfaces, lines and dots of a picture.
struct Drawing {
  std::vector<Surface> solids;
  std::vector<Surface> veils;  ///< Translucent, and without shadows.
  std::vector<Thread> threads;
  std::vector<Dot> dots;
  Bounds subject;  ///< Only what lies in line with this casts shadows.
};

/// The quality of a picture, and the threads that draw it.
struct Effort {
  bool is_draft = false;  ///< One sample a pixel and one hard shadow, in a fraction of the time.
  unsigned threads = 1;   ///< The picture does not depend on it.
  /// Nine samples a pixel in place of four, unless the picture is very large, and twice the lamps.
  bool is_fine = false;
};

}  // namespace muslin::tools
