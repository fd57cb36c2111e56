#include "tools/fabric/specimen.h"

#include "tools/fabric/elastica.h"
#include "tools/run/simulation.h"

namespace muslin::tools {
namespace {

// Times are in beats of sqrt(overhang / g), about a radian of the specimen's slowest swing.
constexpr double kDampingPerBeat = 2;
constexpr int kMostBeats = 100;
/// At rest, no vertex moves by this share of the overhang in a beat.
constexpr double kStill = 1e-3;
/// At projective dynamics' default tolerance, a stiff weave can tremble by more than that [m/s^2].
constexpr double kTolerance = 0.1;

Scene scene_of(const Specimen& specimen, const muslin_fabric& fabric, const std::string& place) {
  Scene scene;
  scene.file = place;
  Cloth& cloth = scene.cloths.emplace_back();
  Mesh mesh = specimen.mesh;
  for (const Triangle& triangle : mesh.triangles) mesh.uv.push_back(mesh.corners(triangle));
  cloth.place = place;
  cloth.mesh = to_arrays(mesh, 1, place);
  cloth.fabric = fabric;
  cloth.pins.emplace_back().vertices = specimen.clamped;
  return scene;
}

double largest_move(const std::vector<float>& from, const std::vector<float>& to) {
  double largest = 0;
  for (size_t i = 0; i < from.size(); i += 3) {
    largest = std::max(largest, (load_vector(&to[i]) - load_vector(&from[i])).norm());
  }
  return largest;
}

}  // namespace

Settled settle(const Specimen& specimen, const muslin_fabric& fabric, const muslin_world_def& world) {
  const double beat = std::sqrt(specimen.overhang / kGravity);
  Scene scene = scene_of(specimen, fabric, "the specimen");
  scene.world = world;
  scene.world.tolerance = kTolerance;
  scene.environment.air_density = 0;
  scene.environment.air_damping = kDampingPerBeat / beat;
  scene.cloths[0].fabric.damping = 0;  // it has no say in the shape at rest, and would shorten the substeps

  Simulation simulation(scene);
  std::vector<float> positions = scene.cloths[0].mesh.positions;
  bool is_still = false;
  for (int beats = 1; beats <= kMostBeats && !is_still; ++beats) {
    simulation.step_to(beats * beat);
    std::vector<float> next = simulation.take_frame().positions;
    is_still = largest_move(positions, next) < kStill * specimen.overhang;
    positions = std::move(next);
  }
  Warnings warnings = simulation.take_warnings();
  if (!is_still) warnings.emplace_back("the specimen was still moving when it was measured");
  return {scene, std::move(positions), simulation.statistics().solver, std::move(warnings)};
}

void check_fabric(const muslin_fabric& fabric, const std::string& place) {
  Specimen scrap;
  scrap.mesh.positions = {{0, 0, 0}, {0.1, 0, 0}, {0, 0.1, 0}};
  scrap.mesh.triangles = {{0, 1, 2}};
  Scene scene = scene_of(scrap, fabric, place);
  scene.world.backend = MUSLIN_BACKEND_CPU;
  const Simulation accepted(scene);
}

}  // namespace muslin::tools
