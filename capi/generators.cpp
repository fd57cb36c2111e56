// The C entry points of the sheet, T-shirt and hanger generators.
#include <muslin/muslin.h>

#include "capi/boundary.h"
#include "src/garments/hanger.h"
#include "src/garments/sheet.h"
#include "src/garments/tshirt.h"

struct muslin_mesh {
  muslin::garments::GeneratedMesh arrays;
};

using muslin::capi::guarded;
using muslin::capi::initialise;
using muslin::capi::read_struct;
using muslin::capi::required;
using muslin::capi::write_struct;
using muslin::garments::kDefaultHanger;
using muslin::garments::kDefaultSheet;
using muslin::garments::kDefaultTshirt;

namespace {

std::vector<muslin_shape_def> hanger_shapes(const muslin_hanger_def* def) {
  return muslin::garments::make_hanger(read_struct(def, kDefaultHanger, "def"));
}

}  // namespace

muslin_status muslin_sheet_def_init(muslin_sheet_def* def, size_t size) {
  return initialise(def, size, kDefaultSheet, "def");
}

muslin_status muslin_tshirt_def_init(muslin_tshirt_def* def, size_t size) {
  return initialise(def, size, kDefaultTshirt, "def");
}

muslin_status muslin_hanger_def_init(muslin_hanger_def* def, size_t size) {
  return initialise(def, size, kDefaultHanger, "def");
}

muslin_status muslin_mesh_create_sheet(const muslin_sheet_def* def, muslin_mesh** out_mesh) {
  return guarded([&] {
    muslin_mesh*& out = required(out_mesh, "out_mesh");
    out = new muslin_mesh{muslin::garments::make_sheet(read_struct(def, kDefaultSheet, "def"))};
  });
}

muslin_status muslin_mesh_create_tshirt(const muslin_tshirt_def* def, muslin_mesh** out_mesh) {
  return guarded([&] {
    muslin_mesh*& out = required(out_mesh, "out_mesh");
    out = new muslin_mesh{muslin::garments::make_tshirt(read_struct(def, kDefaultTshirt, "def"))};
  });
}

void muslin_mesh_destroy(muslin_mesh* mesh) { delete mesh; }

muslin_status muslin_mesh_fill_cloth_def(const muslin_mesh* mesh, muslin_cloth_def* def) {
  return guarded([&] {
    const muslin::garments::GeneratedMesh& arrays = required(mesh, "mesh").arrays;
    muslin_cloth_def filled = read_struct(def, muslin_cloth_def{}, "def");
    filled.vertex_count = static_cast<uint32_t>(arrays.positions.size() / 3);
    filled.triangle_count = static_cast<uint32_t>(arrays.triangles.size() / 3);
    filled.positions = arrays.positions.data();
    filled.triangles = arrays.triangles.data();
    filled.pattern = arrays.pattern.data();
    filled.stitch_count = static_cast<uint32_t>(arrays.stitches.size() / 2);
    filled.stitches = arrays.stitches.empty() ? nullptr : arrays.stitches.data();
    write_struct(def, filled, "def");
  });
}

muslin_status muslin_mesh_get_landmark_count(const muslin_mesh* mesh, uint32_t* out_count) {
  return guarded([&] {
    required(out_count, "out_count") = static_cast<uint32_t>(required(mesh, "mesh").arrays.landmarks.size());
  });
}

muslin_status muslin_mesh_get_landmark(const muslin_mesh* mesh, uint32_t index, const char** out_name,
                                       uint32_t* out_vertex) {
  return guarded([&] {
    const auto& landmarks = required(mesh, "mesh").arrays.landmarks;
    const char*& name = required(out_name, "out_name");
    uint32_t& vertex = required(out_vertex, "out_vertex");
    if (index >= landmarks.size()) {
      muslin::reject("index ", index, " is out of range: the mesh has ", landmarks.size(), " landmarks");
    }
    name = landmarks[index].name;
    vertex = landmarks[index].vertex;
  });
}

muslin_status muslin_hanger_get_shape_count(const muslin_hanger_def* def, uint32_t* out_count) {
  return guarded(
      [&] { required(out_count, "out_count") = static_cast<uint32_t>(hanger_shapes(def).size()); });
}

muslin_status muslin_hanger_get_shape(const muslin_hanger_def* def, uint32_t index, muslin_shape_def* shape) {
  return guarded([&] {
    const std::vector<muslin_shape_def> shapes = hanger_shapes(def);
    if (index >= shapes.size()) {
      muslin::reject("index ", index, " is out of range: the hanger has ", shapes.size(), " shapes");
    }
    write_struct(shape, shapes[index], "shape");
  });
}
