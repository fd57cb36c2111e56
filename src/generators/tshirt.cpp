#include "src/generators/tshirt.h"

#include <cmath>

#include "src/generators/sewing.h"
#include "src/generators/tshirt_draft.h"

namespace muslin::generators {
namespace {

constexpr size_t kFront = 0;  // towards -Y
constexpr size_t kBack = 1;

/// The vertices on the front's and the back's centre lines, which both halves share.
struct Middle {
  std::array<uint32_t, 2> hem;
  std::array<uint32_t, 2> neck;
};

/// The outlines of the shirt's half on one side of x = 0, each from the bottom to the top of its panel.
struct Half {
  std::array<std::vector<Side>, 2> body;
  std::array<std::vector<Side>, 2> sleeve;
};

Half add_half(const TshirtDraft& draft, const Middle& middle, Sewing& sewing) {
  const auto side = [&](uint32_t from, uint32_t to, const Polyline& curve) {
    return Side{curve, sewing.add_seam(from, to, curve)};
  };
  const uint32_t hip = sewing.add_corner();
  const uint32_t underarm = sewing.add_corner();
  const uint32_t tip = sewing.add_corner();
  const uint32_t neck = sewing.add_corner();
  const uint32_t cuff_top = sewing.add_corner();
  const uint32_t cuff_bottom = sewing.add_corner();
  const Side side_seam = side(hip, underarm, draft.side());
  const Side shoulder_seam = side(tip, neck, draft.shoulder());
  const Side sleeve_seam = side(cuff_bottom, underarm, draft.sleeve_seam());

  Half half;
  for (const size_t face : {kFront, kBack}) {
    const Side armhole = side(underarm, tip, draft.armhole());
    half.body[face] = {side(middle.hem[face], hip, draft.hem()), side_seam, armhole, shoulder_seam,
                       side(neck, middle.neck[face], draft.neckline(face == kFront))};
    half.sleeve[face] = {side(cuff_top, cuff_bottom, draft.cuff()), sleeve_seam,
                         Side{draft.sleeve_cap(), armhole.seam}};
  }
  return half;
}

/// A whole panel's outline: up its right half and down its left.
std::vector<Side> outline(const std::vector<Side>& left, std::vector<Side> right) {
  for (size_t k = left.size(); k-- > 0;) right.push_back(mirrored(reversed(left[k])));
  return right;
}

Point2 folded(const Point2& point) { return {std::abs(point.x()), point.y()}; }

double sign(double value) { return std::copysign(1.0, value); }

Point3 reflected(const Point3& point, double x_sign, double y_sign) {
  return {x_sign * point.x(), y_sign * point.y(), point.z()};
}

}  // namespace

Mesh make_tshirt(const muslin_tshirt_def& def) {
  const TshirtDraft draft(def);
  Sewing sewing(def.cell);
  const Middle middle{{sewing.add_corner(), sewing.add_corner()}, {sewing.add_corner(), sewing.add_corner()}};
  const Half minus = add_half(draft, middle, sewing);
  const Half plus = add_half(draft, middle, sewing);

  // Seen from outside, the front has +X on its right and the back has -X there. The +X sleeve, seen from
  // above with its cuff nearest, has the back on its right.
  sewing.add_panel(outline(minus.body[kFront], plus.body[kFront]),
                   [&](const Point2& p) { return reflected(draft.pose_body(folded(p)), sign(p.x()), -1); });
  sewing.add_panel(outline(plus.body[kBack], minus.body[kBack]),
                   [&](const Point2& p) { return reflected(draft.pose_body(folded(p)), -sign(p.x()), 1); });
  sewing.add_panel(outline(minus.sleeve[kBack], minus.sleeve[kFront]), [&](const Point2& p) {
    return reflected(draft.pose_sleeve(folded(p)), -1, -sign(p.x()));
  });
  sewing.add_panel(outline(plus.sleeve[kFront], plus.sleeve[kBack]),
                   [&](const Point2& p) { return reflected(draft.pose_sleeve(folded(p)), 1, sign(p.x())); });
  sewing.restore_edge_lengths();
  return sewing.mesh();
}

}  // namespace muslin::generators
