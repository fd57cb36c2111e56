#include <limits>

#include "tools/formats/motion_csv.h"
#include "tools/scene/readers.h"

namespace muslin::tools {
namespace {

void add_hanger(const JsonField& field, std::vector<Shape>& shapes) {
  field.allow_keys(
      {"type", "pads_per_arm", "reach", "slope", "pad_radius", "wire_radius", "stem_length", "hook_radius"});
  muslin_hanger_def hanger = defaults(muslin_hanger_def_init);
  if (const auto pads = field.find("pads_per_arm")) {
    hanger.pads_per_arm = pads->whole_number(0, std::numeric_limits<uint32_t>::max());
  }
  field.read("reach", hanger.reach);
  field.read("slope", hanger.slope);
  field.read("pad_radius", hanger.pad_radius);
  field.read("wire_radius", hanger.wire_radius);
  field.read("stem_length", hanger.stem_length);
  field.read("hook_radius", hanger.hook_radius);

  uint32_t count = 0;
  check_input(muslin_hanger_get_shape_count(&hanger, &count), field.place());
  for (uint32_t index = 0; index < count; ++index) {
    Shape& shape = shapes.emplace_back(Shape{.place = field.place()});
    check_input(muslin_hanger_get_shape(&hanger, index, &shape.def), shape.place);
  }
}

muslin_shape_def read_primitive(const JsonField& field, std::string_view type) {
  muslin_shape_def def = defaults(muslin_shape_def_init);
  if (type == "sphere") {
    field.allow_keys({"type", "center", "radius"});
    def.type = MUSLIN_SHAPE_SPHERE;
    field.read("center", def.center);
    def.radius = field.at("radius").number();
  } else if (type == "capsule") {
    field.allow_keys({"type", "a", "b", "radius"});
    def.type = MUSLIN_SHAPE_CAPSULE;
    field.at("a").numbers(def.a);
    field.at("b").numbers(def.b);
    def.radius = field.at("radius").number();
  } else if (type == "box") {
    field.allow_keys({"type", "center", "size", "orientation"});
    def.type = MUSLIN_SHAPE_BOX;
    field.read("center", def.center);
    field.at("size").numbers(def.size);
    field.read("orientation", def.orientation);
  } else {
    field.allow_keys({"type", "point", "normal"});
    def.type = MUSLIN_SHAPE_PLANE;
    field.read("point", def.center);
    field.read("normal", def.normal);
  }
  return def;
}

void add_shapes(const JsonField& field, std::vector<Shape>& shapes) {
  const JsonField type_field = field.at("type");
  if (lowercase(type_field.text()) == "mesh")
    type_field.fail("mesh shapes are not supported by this version");
  const std::string type = type_field.choice({"sphere", "capsule", "box", "plane", "hanger"});
  if (type == "hanger") {
    add_hanger(field, shapes);
  } else {
    shapes.push_back({read_primitive(field, type), field.place()});
  }
}

Motion read_motion(const JsonField& body, Warnings& warnings) {
  const auto motion = body.find("motion");
  if (!motion) return {{{0, read_pose(body)}}};
  for (const char* key : {"position", "orientation"}) {
    if (const auto fixed = body.find(key))
      fixed->fail("a body has either a fixed pose or a motion, not both");
  }
  const std::filesystem::path path = motion->file_path();
  try {
    return read_motion_csv(path, warnings);
  } catch (const InputError& error) {
    motion->fail(error.what());
  }
}

}  // namespace

Body read_body(const JsonField& field, Warnings& warnings) {
  field.allow_keys({"name", "position", "orientation", "motion", "friction", "shapes"});
  Body body;
  field.read("friction", body.friction);
  body.motion = read_motion(field, warnings);
  for (const JsonField& shape : field.elements_of("shapes")) add_shapes(shape, body.shapes);
  return body;
}

}  // namespace muslin::tools
