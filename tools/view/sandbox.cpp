#include "tools/view/sandbox.h"

#include "tools/run/schedule.h"
#include "tools/scene/names.h"

namespace muslin::tools {
namespace {

/// A mouse can jump, and the hand that follows it must not [m/s].
constexpr double kHandSpeed = 3;
/// Of each held vertex [m/N]: firm enough to rip cloth, but it gives when cloth can follow no further.
constexpr double kHandCompliance = 0.02;
/// In edges of the mesh.
constexpr double kHandReach = 1.3;

Scene with_mouse(Scene scene) {
  double longest_mean_edge = 0;
  for (const Cloth& cloth : scene.cloths) {
    const Mesh mesh = from_arrays(cloth.mesh.positions, cloth.mesh.triangles);
    double sum = 0;
    for (const auto& [a, b, c] : mesh.triangles) sum += (mesh.positions[a] - mesh.positions[b]).norm();
    longest_mean_edge = std::max(longest_mean_edge, sum / static_cast<double>(mesh.triangles.size()));
  }
  Gripper& gripper = scene.grippers.emplace_back();
  gripper.body = scene.bodies.size();
  gripper.def.radius = kHandReach * longest_mean_edge;
  gripper.def.compliance = kHandCompliance;
  Body& body = scene.bodies.emplace_back();
  body.motion.keys.emplace_back();
  body.name = body.place = gripper.name = gripper.place = "mouse";
  return scene;
}

void scale_stiffness(muslin_fabric& fabric, const Tuning& tuning) {
  const auto scale = [](std::initializer_list<double*> values, double factor) {
    for (double* value : values) *value *= *value == MUSLIN_DERIVED ? 1 : factor;
  };
  scale({&fabric.stretch_warp, &fabric.stretch_weft, &fabric.shear}, tuning.stretch);
  scale({&fabric.bend_warp, &fabric.bend_weft, &fabric.bend_bias}, tuning.bend);
}

}  // namespace

Sandbox::Sandbox(Scene scene) : scene_(with_mouse(std::move(scene))) {
  for (const Cloth& cloth : scene_.cloths) {
    own_fabrics_.push_back(cloth.fabric);
    own_panels_.push_back(cloth.panels);
  }
  for (size_t axis = 0; axis < 3; ++axis)
    tuning_.wind[axis] = static_cast<float>(scene_.environment.wind[axis]);
  tuning_.gusts = static_cast<float>(scene_.environment.gust_strength);
  tuning_.solver = static_cast<int>(std::ranges::find(kSolvers, scene_.world.solver, &NamedSolver::solver) -
                                    kSolvers.begin());
  tuning_.tear_strain = static_cast<float>(own_fabrics_[0].tear_strain);
  own_tuning_ = tuning_;
  restart();
}

std::vector<std::string> Sandbox::solver_choices() {
  std::vector<std::string> names;
  for (const NamedSolver& entry : kSolvers) names.emplace_back(entry.name);
  return names;
}

std::vector<std::string> Sandbox::fabric_choices() {
  std::vector<std::string> names{"the scene's"};
  for (uint32_t index = 0; index < muslin_fabric_preset_count(); ++index) {
    const char *name = nullptr, *source = nullptr;
    check(muslin_fabric_get_preset(index, &name, &source));
    names.emplace_back(name);
  }
  return names;
}

void Sandbox::restart() {
  simulation_ = std::make_unique<Simulation>(scene_);
  frame_ = std::make_shared<Frame>(simulation_->take_frame());
  steps_ = 0;
  goal_.reset();
}

void Sandbox::step() {
  const double start = simulation_->time(), end = static_cast<double>(steps_ + 1) / kStepsPerSecond;
  const Vector3 from = hand_, way = goal_.value_or(hand_) - hand_;
  const Vector3 move = direction_of(way) * std::min(way.norm(), kHandSpeed / kStepsPerSecond);
  while (simulation_->time() < end) {
    const double next = next_breakpoint(scene_, simulation_->time(), end);
    if (goal_) {
      hand_ = from + move * ((next - start) / (end - start));
      const muslin_pose pose = to_library({hand_, Quaternion::Identity()});
      check(muslin_body_set_pose(world(), simulation_->world().bodies().back(), &pose));
    }
    simulation_->step_to(next);
  }
  ++steps_;
  frame_ = std::make_shared<Frame>(simulation_->take_frame());
}

void Sandbox::tune(const Tuning& wanted) {
  if (wanted.wind != tuning_.wind || wanted.gusts != tuning_.gusts) {
    muslin_environment environment = scene_.environment;
    std::ranges::copy(wanted.wind, environment.wind);
    environment.gust_strength = wanted.gusts;
    check(muslin_world_set_environment(world(), &environment));
    scene_.environment = environment;
    tuning_.wind = wanted.wind;
    tuning_.gusts = wanted.gusts;
  }
  if (wanted.solver != tuning_.solver) {
    muslin_world_def def = scene_.world;
    def.solver = kSolvers.at(wanted.solver).solver;
    check(muslin_world_set_solver(world(), &def));
    scene_.world = def;
    tuning_.solver = wanted.solver;
  }
  if (wanted != tuning_) tune_fabric(wanted);
}

void Sandbox::tune_fabric(const Tuning& wanted) {
  const bool keeps_tearing = wanted.tear_strain == own_tuning_.tear_strain;
  const bool is_own = wanted.fabric == 0 && wanted.stretch == 1 && wanted.bend == 1 && keeps_tearing;
  for (size_t c = 0; c < scene_.cloths.size(); ++c) {
    muslin_fabric fabric = own_fabrics_[c];
    if (wanted.fabric > 0)
      check(muslin_fabric_set_preset(&fabric, fabric_choices().at(wanted.fabric).c_str()));
    scale_stiffness(fabric, wanted);
    fabric.tear_strain = keeps_tearing ? own_fabrics_[c].tear_strain : wanted.tear_strain;
    check(muslin_cloth_set_fabric(world(), simulation_->world().cloths()[c], &fabric));
    scene_.cloths[c].fabric = fabric;
    scene_.cloths[c].panels = is_own ? own_panels_[c] : Panels();
  }
  tuning_ = wanted;
}

void Sandbox::grab(uint32_t vertex) {
  if (size_t{3} * vertex >= frame_->positions.size()) return;  // it was torn off before a restart
  goal_ = hand_ = load_vector(&frame_->positions[size_t{3} * vertex]);
  const muslin_pose pose = to_library({hand_, Quaternion::Identity()});
  check(muslin_body_teleport(world(), simulation_->world().bodies().back(), &pose));
  check(muslin_gripper_close(world(), simulation_->world().grippers().back()));
}

void Sandbox::let_go() {
  goal_.reset();
  check(muslin_gripper_open(world(), simulation_->world().grippers().back()));
}

}  // namespace muslin::tools
