#include "src/garments/hanger_fit.h"

#include "src/garments/hanger.h"
#include "src/geometry/closest.h"
#include "src/geometry/error.h"

namespace muslin::garments {
namespace {

/// Shoulders are wider than the trunk, and a long arm keeps the neckline from slipping over its tip.
constexpr double kReachPerChest = 1.3;
/// The minimum reach, in half widths of the neckline. With less, the neckline slips over a tip.
constexpr double kMinReach = 1.25;
/// How far the arms may lie below the highest place that the shoulders allow, in reaches.
constexpr double kDeepestDrop = 0.35;
/// The same limit from the top of the neckline. Further down there may be room again, as under a skirt.
constexpr double kDeepestOrigin = 0.6;
constexpr int kDrops = 50;
constexpr int kPlanes = 24;

/// Rounds to 0.1 mm, so that a scene file with four decimals holds exactly the values that were checked.
double rounded(double metres) { return std::round(metres * 1e4) / 1e4; }

/// The cloth near a vertical line.
class Column {
 public:
  Column(std::span<const Corners> triangles, double x, double y, double radius)
      : x_(x), y_(y), radius_(radius) {
    for (const Corners& t : triangles) {
      const Bounds box = bounds_of(t);
      if (box.min().x() > x + radius || box.max().x() < x - radius) continue;
      const auto flat = [](const Vector3& p) { return Vector3{p.x(), p.y(), 0}; };
      if (closest_point({x, y, 0}, {flat(t[0]), flat(t[1]), flat(t[2])}).offset.norm() > radius) continue;
      const double low = box.min().z(), high = box.max().z();
      near_.push_back({t, low, high});
      top_ = std::max(top_, high);
      if (const auto drop = ray_hit({x, y, high + 1}, {0, 0, -1}, t))
        roof_ = std::max(roof_, high + 1 - *drop);
    }
  }

  /// The highest cloth within the radius, and on the line itself; minus infinity if there is none.
  [[nodiscard]] double top() const { return top_; }
  [[nodiscard]] double roof() const { return roof_; }

  /// Whether a ball of the column's radius is free at that height.
  [[nodiscard]] bool is_clear(double z) const {
    return std::ranges::none_of(near_, [&](const Near& each) {
      return each.low < z + radius_ && each.high > z - radius_ &&
             closest_point({x_, y_, z}, each.corners).offset.norm() < radius_;
    });
  }

 private:
  struct Near {
    Corners corners;
    double low, high;
  };

  double x_, y_, radius_;
  double top_ = -kInfinity;
  double roof_ = -kInfinity;
  std::vector<Near> near_;
};

/// A hanger of one size in one plane, whose slope and height are still open.
class Trial {
 public:
  Trial(const Mesh& mesh, const Bounds& neck, const muslin_hanger_def& def, double y, double clearance)
      : def_(def), middle_(rounded(neck.center().x())), y_(y), neck_half_width_(neck.sizes().x() / 2) {
    const double radius = def.pad_radius + clearance;
    std::vector<Corners> slab;
    for (const Triangle& triangle : mesh.triangles) {
      const Corners t = mesh.corners(triangle);
      const auto [front, back] = std::minmax({t[0].y(), t[1].y(), t[2].y()});
      if (front < y + radius && back > y - radius) slab.push_back(t);
    }
    lowest_ = Column(slab, middle_, y, def.wire_radius + clearance).top() + def.wire_radius + clearance;
    lowest_ = std::max(lowest_, neck.max().z() - kDeepestOrigin * def.reach);
    for (uint32_t pad = 1; pad <= def.pads_per_arm; ++pad) {
      const double x = def.reach * pad / def.pads_per_arm;
      for (const double side : {-x, x}) pads_.push_back({x, Column(slab, middle_ + side, y, radius)});
    }
  }

  /// The highest free place under the shoulders for arms of that slope.
  [[nodiscard]] std::optional<HangerFit> place(double slope) const {
    double start = kInfinity;
    for (const Pad& pad : pads_) {
      // A pad at the edge of the neckline may have no cloth right above it.
      const bool bears = pad.x >= kMinReach * neck_half_width_ || pad.x == pads_.back().x;
      if (bears) start = std::min(start, pad.column.roof() + slope * pad.x - def_.pad_radius);
    }
    for (int drop = 0; drop <= kDrops; ++drop) {
      const double z = rounded(start - kDeepestDrop * def_.reach * drop / kDrops);
      if (z <= lowest_) break;
      if (!std::ranges::all_of(pads_, [&](const Pad& pad) { return pad.column.is_clear(z - slope * pad.x); }))
        continue;
      HangerFit fit{def_, {{middle_, y_, z}, Quaternion::Identity()}};
      fit.def.slope = slope;
      return fit;
    }
    return std::nullopt;
  }

 private:
  struct Pad {
    double x;  ///< From the middle.
    Column column;
  };

  muslin_hanger_def def_;
  double middle_, y_, neck_half_width_;
  double lowest_;  ///< Below this the stem would meet cloth, or the arms leave the shoulders.
  std::vector<Pad> pads_;
};

/// The default hanger at another size. Its pads overlap, so they cover the wire of the arms.
muslin_hanger_def sized_hanger(double reach, double plumpness) {
  muslin_hanger_def def = kDefaultHanger;
  const double scale = reach / def.reach;
  def.reach = rounded(reach);
  def.pad_radius = rounded(def.pad_radius * scale * plumpness);
  def.pads_per_arm = static_cast<uint32_t>(std::ceil(def.pads_per_arm / plumpness));
  def.wire_radius = rounded(def.wire_radius * scale);
  def.hook_radius = rounded(def.hook_radius * scale);
  return def;
}

/// The place at which the cloth has least far to fall: where the middle of the shoulders is highest.
std::optional<HangerFit> best_place(const Mesh& mesh, const Bounds& neck, const muslin_hanger_def& def,
                                    double clearance) {
  const auto height = [&](const HangerFit& fit) {
    return fit.pose.position.z() - fit.def.slope * (neck.sizes().x() / 2 + def.reach) / 2;
  };
  std::optional<HangerFit> best;
  for (int plane = 1; plane < kPlanes; ++plane) {
    const Trial trial(mesh, neck, def, rounded(neck.min().y() + neck.sizes().y() * plane / kPlanes),
                      clearance);
    for (const double slope : {0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45}) {
      const std::optional<HangerFit> fit = trial.place(slope);
      if (fit && (!best || height(*fit) > height(*best))) best = fit;
    }
  }
  return best;
}

}  // namespace

HangerFit fit_hanger(const Mesh& garment, double clearance) {
  const std::optional<Shoulders> found = find_shoulders(garment, find_openings(garment));
  if (!found)
    bad_mesh("cannot go on a hanger: it has no neckline with shoulders that spread out on both sides");
  const Shoulders& shoulders = *found;
  const Mesh mesh = rotated(garment, shoulders.rotation);
  const double shortest = kMinReach * shoulders.neck.sizes().x() / 2;
  const double longest = std::min(std::max(kReachPerChest * shoulders.chest, 1.4 * shortest), shoulders.span);
  for (const double fraction : {1.0, 0.93, 0.86, 0.8, 0.7, 0.6}) {
    if (fraction * longest < shortest) break;
    for (const double plumpness : {1.0, 0.6, 0.3}) {
      auto fit = best_place(mesh, shoulders.neck, sized_hanger(fraction * longest, plumpness), clearance);
      if (!fit) continue;
      fit->def.stem_length =
          rounded(mesh.bounds().max().z() - fit->pose.position.z() + clearance + fit->def.hook_radius);
      const Quaternion back = shoulders.rotation.conjugate();
      return {fit->def, {back * fit->pose.position, back}};
    }
  }
  bad_mesh(
      "cannot go on a hanger: there is no room for one inside its shoulders, with the stem through the "
      "neckline. It needs to be posed as worn, not lying flat, and in the right unit.");
}

}  // namespace muslin::garments
