// The ways to draw a run.
#pragma once

#include <array>
#include <string_view>

#include "tools/render/drawing.h"
#include "tools/render/stage.h"
#include "tools/render/texture.h"

namespace muslin::tools {

enum class Style { kShaded, kTranslucent, kThreads, kStretch, kForce };

/// Indexed by Style.
inline constexpr std::array<std::string_view, 5> kStyleNames{"shaded", "translucent", "threads", "stretch",
                                                             "force"};

/// Whether the style colours the cloth by a quantity.
inline bool has_scale(Style style) { return style == Style::kStretch || style == Style::kForce; }

struct Look {
  Style style = Style::kShaded;
  Finish finish;
  std::shared_ptr<const Texture> texture;  ///< For the cloths that have a pattern. May be null.
  std::vector<Vector3> colours;            ///< Of the first cloths. The others take their usual ones.
  double scale_top = 1;                    ///< The stretch, or the pressure [Pa], at the colour ramp's end.
};

/// Throws InputError if the frame lacks what the style shows.
Drawing arrange(const Stage& stage, const muslin_frame& frame, const Look& look);

/// The most levels, up to two, that keep to so many triangles.
int affordable_subdivisions(const Stage& stage, size_t triangles);

}  // namespace muslin::tools
