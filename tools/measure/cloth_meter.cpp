#include "tools/measure/cloth_meter.h"

#include <set>

namespace muslin::tools {
namespace {

/// Of the vertices that the cloth was made with.
std::span<const float> own_positions(const muslin_cloth_entry& cloth, const muslin_frame& frame) {
  return positions_of(frame).subspan(size_t{3} * cloth.first_vertex, size_t{3} * cloth.def->vertex_count);
}

/// The vertices of a cloth that a gripper holds, in the cloth's own numbering.
std::vector<uint32_t> held_by(const muslin_frame& frame, size_t gripper, const muslin_cloth_entry& cloth) {
  const std::vector<uint32_t> in_frame = vertices_of(cloth, frame);
  std::vector<uint32_t> vertices;
  for (uint32_t vertex = 0; vertex < in_frame.size(); ++vertex) {
    if (frame.held[in_frame[vertex]] == static_cast<int32_t>(gripper)) vertices.push_back(vertex);
  }
  return vertices;
}

Gauge gauge_at(const muslin_cloth_entry& cloth, const muslin_frame& frame, const std::string& place) {
  Gauge gauge(*cloth.def, concat(place, ": cloth ", quote(cloth.name)));
  gauge.set_positions(own_positions(cloth, frame), place);
  return gauge;
}

/// In its body's frame.
Vector3 middle_of(const muslin_shape_def& shape) {
  if (shape.type == MUSLIN_SHAPE_CAPSULE || shape.type == MUSLIN_SHAPE_CYLINDER)
    return (load_vector(shape.a) + load_vector(shape.b)) * 0.5;
  if (shape.type != MUSLIN_SHAPE_MESH) return load_vector(shape.center);
  Bounds box;
  for (const uint32_t vertex : std::span(shape.triangles, size_t{3} * shape.triangle_count))
    box.extend(load_vector(shape.vertices + size_t{3} * vertex));
  return box.center();
}

}  // namespace

ClothMeter::ClothMeter(const muslin_contents& contents, size_t cloth, const muslin_frame& first,
                       std::string place)
    : contents_(contents),
      cloth_(contents.cloths[cloth]),
      place_(std::move(place)),
      gauge_(gauge_at(cloth_, first, place_)),
      torn_(cloth_),
      anatomy_(cloth_, gauge_, own_positions(cloth_, first)),
      starting_axes_(anatomy_.axes(own_positions(cloth_, first))),
      starting_extremities_(find_extremities(own_positions(cloth_, first))) {
  if (const auto torso = anatomy_.torso(gauge_, own_positions(cloth_, first))) {
    gauge_.set_torso(*torso);
    has_torso_ = true;
  }
  group_shapes();
}

void ClothMeter::group_shapes() {
  std::set<std::string> taken{kItself, kBetweenCloths};
  const auto unique = [&](const std::string& name) {
    std::string free = name;
    for (int copy = 2; !taken.insert(free).second; ++copy) free = concat(name, '#', copy);
    return free;
  };
  for (size_t b = 0; b < contents_.body_count; ++b) {
    const muslin_body_entry& body = contents_.bodies[b];
    const std::span shapes = shapes_of(body);
    for (auto first = shapes.begin(); first != shapes.end();) {
      const auto last = std::find_if(
          first, shapes.end(), [&](const muslin_shape_entry& shape) { return shape.group != first->group; });
      const bool is_whole_body = last - first == std::ssize(shapes);
      const std::string own_name = *first->name == '\0' ? concat(first->group) : first->name;
      groups_.push_back(
          {unique(is_whole_body ? body.name : concat(body.name, '.', own_name)), b, {first, last}});
      first = last;
    }
  }
}

std::vector<NamedPoint> ClothMeter::find_extremities(std::span<const float> positions) const {
  const std::vector<Opening> openings = gauge_.openings();
  std::vector<NamedPoint> points;
  for (const auto& [name, opening, vertex] : anatomy_.extremities())
    points.push_back({name, opening ? openings[*opening].center : vertex_in(positions, vertex)});
  return points;
}

void ClothMeter::measure_group(const Gauge& surface, const ShapeGroup& group, const Pose& pose,
                               const std::string& place, std::vector<Reading>& readings) const {
  std::vector<Vector3> middles;
  for (const muslin_shape_entry& shape : group.shapes)
    middles.push_back(pose.to_world(middle_of(*shape.def)));
  const std::vector<int32_t> winding = gauge_.winding(middles, place);

  std::vector<Reading> whole{{{&kGap, group.name}, kInfinity}, {{&kCrossings, group.name}}};
  if (group.shapes[0].def->type != MUSLIN_SHAPE_PLANE)
    whole.insert(whole.end(), {{{&kInside, group.name}}, {{&kThroughCaps, group.name}}});
  std::vector<Reading> pieces;
  for (size_t s = 0; s < group.shapes.size(); ++s) {
    const muslin_shape_def& shape = *group.shapes[s].def;
    const muslin_clearance clearance = surface.clearance(shape, pose, place);
    // A pad around a wire is not a second passage, so in a group only the wire counts.
    const bool is_pad = group.shapes.size() > 1 && shape.type == MUSLIN_SHAPE_SPHERE;
    const bool may_pass = !is_pad && shape.type != MUSLIN_SHAPE_PLANE;
    const std::array<double, 4> values{clearance.gap, 1.0 * clearance.crossing_count,
                                       winding[s] != 0 ? 1.0 : 0.0,
                                       may_pass ? gauge_.cap_crossings(shape, pose) : 0.0};
    for (size_t k = 0; k < whole.size(); ++k) {
      whole[k].value = k == 0 ? std::min(whole[k].value, values[k]) : whole[k].value + values[k];
      if (group.shapes.size() > 1)
        pieces.push_back({{whole[k].topic.measure, group.name + '/' + std::to_string(s), true}, values[k]});
    }
  }
  readings.insert(readings.end(), whole.begin(), whole.end());
  readings.insert(readings.end(), pieces.begin(), pieces.end());
}

void ClothMeter::measure_drape(std::span<const float> positions, Snapshot& snapshot) const {
  std::vector<Reading>& readings = snapshot.readings;
  if (const std::optional<size_t> hem = anatomy_.hem_opening()) {
    const Basis axes = anatomy_.axes(positions);
    readings.push_back({{&kHemGap, ""}, gauge_.opening_gap(*hem, axes.u, axes.w)});
  }
  if (const std::vector<Opening> openings = gauge_.openings(); !openings.empty()) {
    for (const uint32_t vertex : openings[anatomy_.hem_opening().value_or(0)].vertices)
      snapshot.outline.push_back(vertex_in(positions, vertex));
  }
  snapshot.extremities = find_extremities(positions);
  for (size_t i = 0; i < snapshot.extremities.size(); ++i) {
    const auto& [name, position] = snapshot.extremities[i];
    readings.push_back(
        {{&kSway, name}, (position - starting_extremities_[i].position).dot(starting_axes_.u)});
  }
  if (!has_torso_) return;
  const muslin_folds folds = gauge_.folds();
  const auto add = [&](const char* direction, double broad, double fine) {
    readings.insert(readings.end(), {{{&kBroadFolds, direction}, broad}, {{&kFineFolds, direction}, fine}});
  };
  if (folds.vertical_count > 0) add("vertical", folds.broad_vertical, folds.fine_vertical);
  if (folds.horizontal_count > 0) add("horizontal", folds.broad_horizontal, folds.fine_horizontal);
}

Snapshot ClothMeter::measure(const muslin_frame& frame) {
  const std::string place = concat(place_, ": at ", frame.time, " s");
  const std::span<const float> positions = own_positions(cloth_, frame);
  gauge_.set_positions(positions, place);
  const Gauge& surface = frame.vertex_count > contents_.vertex_count ? torn_.follow(frame, place) : gauge_;
  const muslin_extent extent = surface.extent();
  const muslin_stretch stretch = surface.stretch();
  Snapshot snapshot;
  snapshot.time = frame.time;
  snapshot.self_crossings = surface.crossings().size();
  std::vector<Reading>& readings = snapshot.readings;
  readings = {{{&kFootprint, ""}, extent.footprint},
              {{&kHeight, ""}, extent.high[2] - extent.low[2]},
              {{&kStretch, "least"}, stretch.least},
              {{&kStretch, "mean"}, stretch.mean},
              {{&kStretch, "percentile_99"}, stretch.percentile_99},
              {{&kStretch, "greatest"}, stretch.greatest},
              {{&kCrossings, kItself}, static_cast<double>(snapshot.self_crossings)}};
  for (const ShapeGroup& group : groups_)
    measure_group(surface, group, from_library(frame.poses[group.body]),
                  concat(place, ": shape ", quote(group.name)), readings);
  measure_drape(positions, snapshot);

  for (size_t g = 0; g < contents_.gripper_count; ++g) {
    const Hold& hold =
        snapshot.holds.emplace_back(Hold{contents_.grippers[g].name, held_by(frame, g, cloth_)});
    readings.push_back({{&kHeld, hold.gripper}, static_cast<double>(hold.vertices.size())});
  }
  for (const auto& [name, vertex, reserved] : landmarks_of(cloth_)) {
    const Vector3 p = vertex_in(positions, vertex);
    snapshot.landmarks.push_back({name, p});
    for (const auto& [axis, value] : {std::pair("/x", p.x()), std::pair("/y", p.y()), std::pair("/z", p.z())})
      readings.push_back({{&kLandmarkPlace, concat(name, axis), true}, value});
  }
  return snapshot;
}

}  // namespace muslin::tools
