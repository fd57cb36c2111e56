#include <array>
#include <limits>

#include "src/io/scene/directory.h"
#include "src/io/scene/readers.h"

namespace muslin::io {
namespace {

using Action = GripperEvent::Action;

constexpr uint32_t kMaxSofteningSteps = 12;
constexpr uint32_t kUsualSofteningSteps = 3;
/// A tolerance for rounding, so that a softening may fill its span exactly [s].
constexpr double kRounding = 1e-9;

/// From and until [s].
using Span = std::array<double, 2>;

std::vector<Span> read_spans(const JsonField& closed, double softening) {
  std::vector<Span> spans;
  for (const JsonField& field : closed.elements()) {
    if (field.is_number()) closed.fail("expected a list of spans, such as [[0.5, 2]]");
    Span span{};
    field.numbers(span);
    const double earliest = spans.empty() ? 0 : spans.back()[1];
    if (span[0] < earliest) {
      field.fail("starts at ", span[0], " s, before ", earliest, " s; spans come one after another, from 0");
    }
    if (span[1] <= span[0]) field.fail("ends at ", span[1], " s, which is not after its start");
    if (span[1] - span[0] < softening - kRounding) {
      field.fail("is shorter than the ", softening, R"( s that "soften" takes)");
    }
    spans.push_back(span);
  }
  return spans;
}

/// The shortest softening interval that the library accepts at every pace [s].
constexpr double kMinInterval = 1e-5;

void read_softening(const JsonField& field, Gripper& gripper) {
  field.allow_keys({"interval", "count"});
  gripper.softening_interval = field.at("interval").number();
  if (gripper.softening_interval < kMinInterval)
    field.at("interval").fail("expected ", kMinInterval, " s or more, found ", gripper.softening_interval);
  const auto count = field.find("count");
  gripper.softening_steps = count ? count->whole_number(1, kMaxSofteningSteps) : kUsualSofteningSteps;
}

VertexList read_vertex_list(const JsonField& object, const Scene& scene) {
  const size_t cloth = read_cloth_choice(object, scene);
  std::vector<uint32_t> vertices = read_vertices(object.at("vertices"), scene.cloths[cloth]);
  std::ranges::sort(vertices);
  vertices.erase(std::unique(vertices.begin(), vertices.end()), vertices.end());
  return {cloth, vertices};
}

void read_reach(const JsonField& field, const Scene& scene, Gripper& gripper) {
  if (!field.find("vertices")) {
    refuse_keys(field, {"cloth"}, R"(applies only to "vertices"; within "radius", every cloth is taken)");
    field.read("radius", gripper.def.radius);
    field.read("spacing", gripper.def.spacing);
    return;
  }
  refuse_keys(field, {"radius", "spacing"}, R"(does not go with "vertices", which says what is taken)");
  gripper.list = read_vertex_list(field, scene);
  const Cloth& cloth = scene.cloths[gripper.list.cloth];
  std::vector<bool> used(cloth.mesh.vertex_count());
  for (const uint32_t vertex : cloth.mesh.triangles) used[vertex] = true;
  for (const uint32_t vertex : gripper.list.vertices) {
    if (!used[vertex]) field.at("vertices").fail("no face uses vertex ", vertex, ", so it cannot be gripped");
  }
  for (const Pin& pin : cloth.pins) {
    for (const uint32_t vertex : pin.vertices) {
      if (std::ranges::binary_search(gripper.list.vertices, vertex)) {
        field.at("vertices").fail("vertex ", vertex, " is pinned, so it cannot be gripped");
      }
    }
  }
}

Part read_pad(const JsonField& field, const Scene& scene) {
  const std::vector<Part> parts = find_parts(field, scene);
  if (parts.front().kind == Part::Kind::kCloth) field.fail("expected a body or a shape, found a cloth");
  if (parts.size() > 1) {
    field.fail(quote(field.text()), " names ", parts.size(), " shapes; name one shape, or their body");
  }
  return parts.front();
}

Subset read_subset(const JsonField& field, const Scene& scene) {
  field.allow_keys({"at", "vertices", "cloth", "count", "near"});
  Subset subset;
  subset.place = field.place();
  if (field.find("vertices")) {
    refuse_keys(field, {"count", "near"}, R"(does not go with "vertices")");
    subset.list = read_vertex_list(field, scene);
  } else if (const auto count = field.find("count")) {
    refuse_keys(field, {"cloth"}, R"(applies only to "vertices")");
    subset.count = count->whole_number(1, std::numeric_limits<uint32_t>::max());
    if (const auto near = field.find("near")) subset.near = read_spot(*near, scene);
  } else {
    field.fail(R"(expected "vertices" or "count", to say what the gripper keeps)");
  }
  return subset;
}

void add_span(const Span& span, Gripper& gripper) {
  gripper.events.push_back({span[0], Action::kClose, {}});
  for (uint32_t left = gripper.softening_steps; left > 0; --left) {
    gripper.events.push_back({std::max(span[1] - left * gripper.softening_interval, span[0]),
                              left == gripper.softening_steps ? Action::kSoften : Action::kWait,
                              {}});
  }
  gripper.events.push_back({span[1], Action::kOpen, {}});
}

void read_events(const JsonField& field, const Scene& scene, Gripper& gripper) {
  const std::vector<Span> spans =
      read_spans(field.at("closed"), gripper.softening_steps * gripper.softening_interval);
  for (const Span& span : spans) add_span(span, gripper);
  for (const JsonField& keep : field.elements_of("keep")) {
    const Subset subset = read_subset(keep, scene);
    const double time = keep.at("at").number();
    if (std::ranges::none_of(spans, [&](const Span& span) { return span[0] <= time && time < span[1]; })) {
      keep.at("at").fail("the gripper is not closed at ", time, " s");
    }
    gripper.events.push_back({time, Action::kKeep, subset});
  }
  std::ranges::stable_sort(gripper.events, {}, &GripperEvent::time);
  for (GripperEvent& event : gripper.events) event.time /= scene.pace;
  gripper.softening_interval /= scene.pace;
}

}  // namespace

Gripper read_gripper(const JsonField& field, const Scene& scene) {
  field.allow_keys({"name", "body", "point", "closed", "radius", "spacing", "vertices", "cloth", "keep",
                    "compliance", "soften", "max_force", "pad"});
  Gripper gripper;
  if (const auto body = field.find("body")) gripper.body = find_named(*body, scene.bodies, "body");
  field.read("point", gripper.def.point);
  read_reach(field, scene, gripper);
  field.read("compliance", gripper.def.compliance);
  if (const auto limit = field.find("max_force")) gripper.def.max_force = limit->positive_number();
  if (const auto pad = field.find("pad")) gripper.pad = read_pad(*pad, scene);
  if (const auto soften = field.find("soften")) read_softening(*soften, gripper);
  read_events(field, scene, gripper);
  return gripper;
}

}  // namespace muslin::io
