#include "tools/measure/anatomy.h"

namespace muslin::tools {
namespace {

/// The torso keeps clear of the sides, where the cloth turns from front to back, and of the hem.
constexpr double kTorsoWidthFraction = 0.75;
constexpr double kTorsoHeightFraction = 0.9;
/// Cloth without landmarks lies level if its height is under this fraction of its extent along Y.
constexpr double kLevelFraction = 0.5;

std::optional<uint32_t> find_landmark(const muslin_cloth_entry& cloth, std::string_view wanted) {
  for (const muslin_landmark_entry& landmark : landmarks_of(cloth)) {
    if (landmark.name == wanted) return landmark.vertex;
  }
  return std::nullopt;
}

size_t nearest_opening(const std::vector<Opening>& openings, std::span<const float> positions,
                       const Vector3& point) {
  const auto distance = [&](const Opening& opening) {
    double min_distance = kInfinity;
    for (const uint32_t vertex : opening.vertices)
      min_distance = std::min(min_distance, (vertex_in(positions, vertex) - point).norm());
    return min_distance;
  };
  return static_cast<size_t>(std::ranges::min_element(openings, {}, distance) - openings.begin());
}

Bounds bounds_of(const Gauge& gauge) {
  const muslin_extent extent = gauge.extent();
  return {load_vector(extent.low), load_vector(extent.high)};
}

}  // namespace

Anatomy::Anatomy(const muslin_cloth_entry& cloth, const Gauge& gauge, std::span<const float> start) {
  const std::array ends{find_landmark(cloth, "underarm_left"), find_landmark(cloth, "underarm_right"),
                        find_landmark(cloth, "hem_left"), find_landmark(cloth, "hem_right")};
  if (ends[0] && ends[1] && ends[2] && ends[3]) trunk_ = {*ends[0], *ends[1], *ends[2], *ends[3]};
  const Vector3 size = bounds_of(gauge).sizes();
  lies_level_ = size.z() < kLevelFraction * size.y();

  // A cloth with one boundary loop is a single layer, and that loop is its outline.
  const std::vector<Opening> openings = gauge.openings();
  const bool is_hollow = openings.size() > 1;
  for (const auto& [name, landmark] : {std::pair(kHem, "hem_center"), std::pair("cuff_left", "cuff_left"),
                                       std::pair("cuff_right", "cuff_right")}) {
    const std::optional<uint32_t> vertex = find_landmark(cloth, landmark);
    if (!vertex) continue;
    Extremity& extremity = extremities_.emplace_back(Extremity{name, std::nullopt, *vertex});
    if (is_hollow) extremity.opening = nearest_opening(openings, start, vertex_in(start, *vertex));
    if (extremity.name == kHem) hem_opening_ = extremity.opening;
  }
  if (is_hollow && !hem_opening_ && !lies_level_) {
    const auto lowest =
        std::ranges::min_element(openings, {}, [](const Opening& loop) { return loop.center.z(); });
    hem_opening_ = static_cast<size_t>(lowest - openings.begin());
    extremities_.push_back({kHem, hem_opening_});
  }
}

Basis Anatomy::axes(std::span<const float> positions) const {
  if (!trunk_) return Basis::around(lies_level_ ? Vector3{0, 0, 1} : Vector3{0, -1, 0});
  const auto at = [&](uint32_t vertex) { return vertex_in(positions, vertex); };
  const Vector3 rising = at(trunk_->underarm_left) - at(trunk_->hem_right);
  const Vector3 other_rising = at(trunk_->underarm_right) - at(trunk_->hem_left);
  const Vector3 forward = rising.cross(other_rising);
  if (!(forward.norm() > 0)) return Basis::around({0, -1, 0});
  const Vector3 across = direction_of(rising - other_rising), front = direction_of(forward);
  return {across, front.cross(across), front};
}

std::optional<muslin_torso_def> Anatomy::torso(const Gauge& gauge, std::span<const float> positions) const {
  const Basis basis = axes(positions);
  Bounds box;
  if (trunk_) {
    const auto at = [&](uint32_t vertex) { return basis.to_local(vertex_in(positions, vertex)); };
    const Vector3 top_left = at(trunk_->underarm_left), top_right = at(trunk_->underarm_right);
    const Vector3 low_left = at(trunk_->hem_left), low_right = at(trunk_->hem_right);
    box = {
        Vector3{std::max(top_right.x(), low_right.x()), std::max(low_left.y(), low_right.y()), low_left.z()},
        Vector3{std::min(top_left.x(), low_left.x()), std::min(top_left.y(), top_right.y()), low_left.z()}};
  } else {
    const Bounds whole = bounds_of(gauge);
    for (const Vector3& corner : {whole.min(), whole.max()}) box.extend(basis.to_local(corner));
  }
  muslin_torso_def def = defaults(muslin_torso_def_init);
  Vector3::Map(def.center) = basis.to_world(box.center());
  Vector3::Map(def.across) = basis.u;
  Vector3::Map(def.up) = basis.v;
  def.width = kTorsoWidthFraction * box.sizes().x();
  def.height = kTorsoHeightFraction * box.sizes().y();
  return std::min(def.width, def.height) >= def.fine_span ? std::optional(def) : std::nullopt;
}

}  // namespace muslin::tools
