#include "src/garments/tshirt.h"

#include <cmath>

#include "src/garments/layers.h"
#include "src/garments/sewing.h"
#include "src/garments/stitching.h"
#include "src/garments/tshirt_draft.h"

namespace muslin::garments {
namespace {

constexpr size_t kFront = 0;  // towards -Y when upright, and on top when flat
constexpr size_t kBack = 1;

/// The vertices on the centre line of each layer, which both halves share.
struct Middle {
  std::vector<uint32_t> hem;
  std::vector<uint32_t> neck;
};

/// The outlines of the shirt's half on one side of x = 0, each from the bottom to the top of its panel.
struct Half {
  std::array<std::vector<Side>, 2> body;
  std::array<std::vector<Side>, 2> sleeve;
  uint32_t hip;
  uint32_t underarm;
  uint32_t tip;
  uint32_t cuff_top;
  uint32_t cuff_middle;  ///< On the front.
};

Middle add_middle(uint32_t layers, Sewing& sewing) {
  Middle middle;
  while (middle.hem.size() < layers) middle.hem.push_back(sewing.add_corner());
  while (middle.neck.size() < layers) middle.neck.push_back(sewing.add_corner());
  return middle;
}

Half add_half(const TshirtDraft& draft, const Middle& middle, Sewing& sewing) {
  const auto side = [&](uint32_t from, uint32_t to, const Polyline& curve) {
    return Side{curve, sewing.add_seam(from, to, curve)};
  };
  Half half{};
  half.hip = sewing.add_corner();
  half.underarm = sewing.add_corner();
  half.tip = sewing.add_corner();
  const uint32_t neck = sewing.add_corner();
  half.cuff_top = sewing.add_corner();
  const uint32_t cuff_bottom = sewing.add_corner();
  const Side side_seam = side(half.hip, half.underarm, draft.side());
  const Side shoulder_seam = side(half.tip, neck, draft.shoulder());
  const Side sleeve_seam = side(cuff_bottom, half.underarm, draft.sleeve_seam());

  for (size_t face = 0; face < middle.hem.size(); ++face) {
    const Side armhole = side(half.underarm, half.tip, draft.armhole());
    std::vector<Side>& body = half.body[face];
    body = {side(middle.hem[face], half.hip, draft.hem()), side_seam, armhole, shoulder_seam};
    const std::vector<Polyline> neckline = draft.neckline(face == kFront);
    for (const Polyline& curve : neckline) {
      const uint32_t end = &curve == &neckline.back() ? middle.neck[face] : sewing.add_corner();
      body.push_back(side(body.back().seam.back(), end, curve));
    }
    half.sleeve[face] = {side(half.cuff_top, cuff_bottom, draft.cuff()), sleeve_seam,
                         Side{draft.sleeve_cap(), armhole.seam}};
  }
  const Seam& cuff = half.sleeve[kFront].front().seam;
  half.cuff_middle = cuff[(cuff.size() - 1) / 2];
  return half;
}

/// A whole panel's outline: up its right half and down its left.
std::vector<Side> outline(const std::vector<Side>& left, std::vector<Side> right) {
  for (size_t k = left.size(); k-- > 0;) right.push_back(mirrored(reversed(left[k])));
  return right;
}

Vector2 folded(const Vector2& point) { return {std::abs(point.x()), point.y()}; }

double sign(double value) { return std::copysign(1.0, value); }

Vector3 reflected(const Vector3& point, double x_sign, double y_sign) {
  return {x_sign * point.x(), y_sign * point.y(), point.z()};
}

/// The point of the front's pattern that is midway between the underarms.
Vector2 chest_point(const TshirtDraft& draft) { return {0, draft.side().back().y()}; }

/// Adds the four pieces in the upright pose, and returns the vertex at the chest.
uint32_t sew_upright(const TshirtDraft& draft, const Half& minus, const Half& plus, Sewing& sewing) {
  const auto front = [&](const Vector2& p) { return reflected(draft.pose_body(folded(p)), sign(p.x()), -1); };
  const auto back = [&](const Vector2& p) { return reflected(draft.pose_body(folded(p)), -sign(p.x()), 1); };
  const auto sleeve = [&](double x_sign) {
    return [&draft, x_sign](const Vector2& p) {
      return reflected(draft.pose_sleeve(folded(p)), x_sign, x_sign * sign(p.x()));
    };
  };
  // Seen from outside, the front has +X on its right and the back has -X there. The +X sleeve, seen from
  // above with its cuff nearest, has the back on its right.
  sewing.add_piece({{outline(minus.body[kFront], plus.body[kFront]), front}});
  const uint32_t chest = sewing.nearest_vertex(front(chest_point(draft)));
  sewing.add_piece({{outline(plus.body[kBack], minus.body[kBack]), back}});
  sewing.add_piece({{outline(minus.sleeve[kBack], minus.sleeve[kFront]), sleeve(-1)}});
  sewing.add_piece({{outline(plus.sleeve[kFront], plus.sleeve[kBack]), sleeve(1)}});
  sewing.restore_edge_lengths();
  return chest;
}

/// Adds the pieces in the plane Z = 0, and returns the vertex at the chest. Both layers are meshed from the
/// same drawing, so their triangles lie on each other except near the neck.
uint32_t sew_flat(const TshirtDraft& draft, const Half& minus, const Half& plus, uint32_t layers,
                  Sewing& sewing) {
  const double middle_y = (draft.hem().front().y() + draft.shoulder().back().y()) / 2;
  const auto on_table = [&](const Vector2& p) { return Vector3(p.x(), p.y() - middle_y, 0); };
  const auto add_body = [&](size_t face) {
    sewing.add_piece({{outline(minus.body[face], plus.body[face]), on_table, face == kBack}});
  };
  // A sleeve is creased along its top line, so each half is meshed up to a row of edges there.
  const auto add_sleeve = [&](const Half& half, double x_sign) {
    const Side crease{draft.sleeve_top(), sewing.add_seam(half.tip, half.cuff_top, draft.sleeve_top())};
    const auto place = [&](const Vector2& p) { return reflected(on_table(draft.lay_sleeve(p)), x_sign, 1); };
    std::vector<Cut> cuts;
    for (size_t face = 0; face < layers; ++face) {
      cuts.push_back({half.sleeve[face], place, (face == kFront) == (x_sign > 0)});
      cuts.back().sides.push_back(crease);
    }
    sewing.add_piece(cuts);
  };
  add_body(kFront);
  const uint32_t chest = sewing.nearest_vertex(on_table(chest_point(draft)));
  if (layers == 2) add_body(kBack);
  add_sleeve(minus, -1);
  add_sleeve(plus, 1);
  return chest;
}

std::vector<NamedVertex> landmarks(const Middle& middle, const Half& right, const Half& left,
                                   uint32_t chest) {
  std::vector<NamedVertex> all{{"cuff_left", left.cuff_middle},
                               {"cuff_right", right.cuff_middle},
                               {"shoulder_left", left.tip},
                               {"shoulder_right", right.tip},
                               {"underarm_left", left.underarm},
                               {"underarm_right", right.underarm},
                               {"hem_left", left.hip},
                               {"hem_right", right.hip},
                               {"hem_center", middle.hem[kFront]},
                               {"neck_front", middle.neck[kFront]},
                               {"neck_back", middle.neck.back()},
                               {"chest", chest}};
  if (middle.hem.size() == 2) all.push_back({"hem_center_back", middle.hem[kBack]});
  return all;
}

}  // namespace

GeneratedMesh make_tshirt(const muslin_tshirt_def& def) {
  const TshirtDraft draft(def);
  Sewing sewing(def.cell);
  const Middle middle = add_middle(def.layers, sewing);
  const Half minus = add_half(draft, middle, sewing);
  const Half plus = add_half(draft, middle, sewing);
  const bool flat = def.posture == MUSLIN_POSTURE_FLAT;
  const uint32_t chest =
      flat ? sew_flat(draft, minus, plus, def.layers, sewing) : sew_upright(draft, minus, plus, sewing);

  GeneratedMesh mesh = sewing.mesh();
  mesh.landmarks = landmarks(middle, minus, plus, chest);
  if (flat && def.layers == 2) part_layers(mesh, def.layer_gap, def.cell);
  if (def.seams == MUSLIN_SEAMS_STITCHED) stitch_seams(mesh);
  return mesh;
}

}  // namespace muslin::garments
