#include "src/layout.h"

#include "src/model/constant_matrix.h"
#include "src/model/hinges.h"
#include "src/model/materials.h"

namespace muslin {
namespace {

Vector3 centre_of(const std::vector<Cloth>& cloths, const Numbering& numbering) {
  Eigen::AlignedBox3d box;
  for (size_t cloth = 0; cloth < cloths.size(); ++cloth) {
    numbering.for_each_node(cloth,
                            [&](size_t vertex, int) { box.extend(cloths[cloth].motion[vertex].position); });
  }
  return box.center();
}

/// Slides a plane's points to near the cloth, where their rounding tilts it least.
Vector3 slide_towards(const Shape& shape, const Vector3& near) {
  Vector3 shift = Vector3::Zero();
  for (int k = 1; shape.type == MUSLIN_SHAPE_PLANE && k < 3; ++k) {
    const Vector3 along = shape.points[k] - shape.points[0];
    shift += along * along.dot(near - shape.points[0]);
  }
  return shift;
}

}  // namespace

Layout::Layout(Backend& backend, const Scene& scene, const Schedule& schedule)
    : memory(backend),
      numbering(scene.cloths, schedule.method == Method::kVbd),
      origin(centre_of(scene.cloths, numbering)),
      owners(scene.owners()),
      backend_(backend),
      pair_memory_(backend) {
  const Features features(scene, numbering);
  owner_of = features.owner_of;
  int first_node = numbering.vertex_count();
  for (const Body& body : scene.bodies) {
    for (const Shape& shape : body.shapes) {
      shapes[shape.id] = {first_node, slide_towards(shape, body.pose.to_local(origin))};
      first_node += static_cast<int>(shape.points.size());
    }
  }
  job.model.vertex_count = numbering.vertex_count();
  job.model.node_count = static_cast<int>(features.surfaces.size());
  job.model.owner_count = static_cast<int>(owners.size());
  job.model.load_count = static_cast<int>(owners.size() - scene.cloths.size());
  write_elements(scene, schedule);
  write_nodes(scene);
  write_search(features);
  holders.emplace(memory, scene, job);
  write_anchors(scene);
}

void Layout::write_elements(const Scene& scene, const Schedule& schedule) {
  Model& model = job.model;
  State& state = job.state;
  model.colour_count = static_cast<int>(numbering.colour_start.size()) - 1;
  model.colour_start = memory.copy_of(numbering.colour_start);

  const Materials materials(scene.cloths, numbering);
  job.command.mass = static_cast<float>(materials.mass);
  model.fabric_of = memory.copy_of(materials.fabric_of);
  state.fabric_moduli = memory.copy_of(materials.moduli);
  state.fabric_limits = memory.copy_of(materials.limits);
  state.vertex_material = memory.copy_of(materials.vertices);
  if (!materials.stitches.rows.empty()) {
    model.stitch_start = memory.copy_of(materials.stitches.start);
    model.stitches = memory.copy_of(materials.stitches.rows);
  }

  const Fans fans(scene.cloths, numbering);
  model.fan_start = memory.copy_of(fans.triangles.start);
  model.fans = memory.copy_of(fans.triangles.rows);
  if (materials.general) model.fan_fabrics = memory.copy_of(fans.fabrics);

  const Hinges hinges(scene.cloths, numbering);
  model.hinge_count = static_cast<int>(hinges.stiffness.size());
  model.hinges = memory.copy_of(hinges.blocks);
  model.hinge_row_start = memory.copy_of(hinges.forces.start);
  model.hinge_rows = memory.copy_of(hinges.forces.rows);
  state.hinge_stiffness = memory.copy_of(hinges.stiffness);
  state.hinge_damping = memory.copy_of(hinges.damping);
  state.hinge_forces = memory.zeros<Float4>(4 * static_cast<size_t>(model.hinge_count) + 1);

  state.partial_sums = memory.zeros<float>(2 * model.vertex_count / kBlock);
  if (schedule.method == Method::kVbd) {
    state.vertex_terms = memory.zeros<VertexBlock>(model.vertex_count / kBlock);
  } else {
    write_system(scene, schedule, fans.triangles);
  }
}

void Layout::write_system(const Scene& scene, const Schedule& schedule, const Rows<FanRow>& fans) {
  const ConstantMatrix constant(scene.cloths, numbering, fans, schedule.substep);
  const int blocks = job.model.vertex_count / kBlock;
  LinearSystem& system = job.state.system;
  system.own_constant = memory.copy_of(constant.own);
  system.fan_constant = memory.copy_of(constant.along_fans);
  system.far_start = memory.copy_of(constant.far.start);
  system.far_rows = memory.copy_of(constant.far.rows);
  system.matrix = memory.zeros<MatrixRow>(fans.rows.size());
  system.blocks = memory.zeros<SystemBlock>(blocks);
  system.trial = memory.zeros<Float4>(job.model.node_count);

  system.levels = schedule.coarse_levels;
  for (int level = 0; level < kMaxCoarseLevels; ++level) {
    system.level_start[level + 1] = system.level_start[level] + ((blocks - 1) >> (2 * level)) + 1;
  }
  system.rim_share = memory.copy_of(constant.rim_share);
  system.block_stiffness = memory.zeros<SymmetricRecord>(static_cast<size_t>(kMaxCoarseLevels) * blocks);
  system.patch_stiffness = memory.zeros<SymmetricRecord>(system.level_start[kMaxCoarseLevels]);
  system.block_residual = memory.zeros<Float4>(blocks);
  system.patch_correction = memory.zeros<Float4>(system.level_start[kMaxCoarseLevels]);
}

void Layout::write_nodes(const Scene& scene) {
  const size_t count = job.model.node_count;
  const std::vector<Carried> carried = carried_nodes(scene);
  std::vector<Float4> position(count);
  std::vector<Float4> remainder(count);
  std::vector<Float4> velocity(count);
  std::vector<Float4> guess(count);
  for (size_t node = 0; node < count; ++node) position[node] = carried[node].place;
  for (const Body& body : scene.bodies) {
    for (const Shape& shape : body.shapes) {
      int node = shapes.at(shape.id).first_node;
      for (const Vector3& lag : shape.lags) {
        position[node] = record(xyz(position[node]) - lag);
        ++node;
      }
    }
  }
  for (size_t index = 0; index < scene.cloths.size(); ++index) {
    const Cloth& cloth = scene.cloths[index];
    numbering.for_each_node(index, [&](size_t vertex, int node) {
      const Vector3 local = cloth.motion[vertex].position - origin;
      position[node] = record(local, 1 / cloth.material[vertex].mass);
      remainder[node] = record(local - xyz(position[node]));
      velocity[node] = record(cloth.motion[vertex].velocity);
      guess[node].w = static_cast<float>(cloth.material[vertex].mass);
    });
  }
  State& state = job.state;
  state.position = memory.copy_of(position);
  state.remainder = memory.copy_of(remainder);
  state.velocity = memory.copy_of(velocity);
  state.guess = memory.copy_of(guess);
  state.acceleration = memory.copy_of(std::vector(count, record(Vector3(scene.environment.gravity), 1)));
  state.move = memory.zeros<Float4>(count);
  state.aim = memory.zeros<Float4>(count);
  state.pressed = memory.zeros<uint32_t>(count);
  state.carrier = memory.zeros<int>(count);
  state.anchors = memory.zeros<Anchor>(count);
  anchor_travel_ = memory.zeros<Float4>(count);
  state.mobility = memory.zeros<float>(count);
  state.motions = memory.zeros<BodyMotion>(scene.bodies.size());
  state.loads = memory.zeros<BodyLoad>(job.model.load_count);
  state.control = memory.zeros<Control>(1);
}

void Layout::write_search(const Features& features) {
  Model& model = job.model;
  State& state = job.state;
  model.rest_position = memory.copy_of(features.rest_position);
  model.rest_normal = memory.copy_of(features.rest_normal);
  if (!features.ignored.empty()) model.ignored = memory.copy_of(features.ignored);
  state.surfaces = memory.copy_of(features.surfaces);
  state.boxes = memory.zeros<BoxBlock>(features.plan_searches(model));
  for (int set = 0; set < kFeatureSetCount; ++set) {
    model.trees[set].features = memory.copy_of(features.sets[set]);
    if (model.trees[set].levels > 1) backend_.order_tree(model.trees[set], state.position);
  }
  state.searched_at = memory.zeros<Float4>(model.node_count);
  state.travel = memory.zeros<Float4>(model.node_count);
  state.query_start = memory.zeros<int>(model.query_count + 1);
  state.kept_start = memory.zeros<int>(model.query_count + 1);
  state.incidence_start = memory.zeros<int>(model.node_count + 1);
  reserve_pairs(model.vertex_count, 0);
}

void Layout::reserve_pairs(int capacity, int in_use) {
  State grown = job.state;
  grown.pair_capacity = padded(capacity);
  const size_t count = grown.pair_capacity;
  DeviceMemory fresh(backend_);
  grown.pairs = fresh.zeros<PairBlock>(count / kBlock);
  grown.kept = fresh.zeros<KeptPair>(count);
  grown.incidences = fresh.zeros<int>(4 * count);
  grown.sort_scratch = fresh.zeros<int>(8 * count);
  if (in_use > 0) backend_.copy(grown.pairs, job.state.pairs, padded(in_use) / kBlock * sizeof(PairBlock));
  pair_memory_ = std::move(fresh);
  job.state = grown;
}

std::vector<Layout::Carried> Layout::carried_nodes(const Scene& scene) const {
  std::vector<Carried> nodes(job.model.node_count, {{0, 0, 0, kFree}, {}, {}});
  const auto carry = [&](int node, size_t body, const Vector3& anchor, const Vector3& travel) {
    const Vector3 place = scene.bodies[body].pose.to_world(anchor) - origin;
    const Float4 local = record(body == 0 ? place : anchor);  // body 0 stands at the kernels' origin
    nodes[node] = {{local.x, local.y, local.z, static_cast<int>(body)}, record(travel), record(place)};
  };
  for (size_t cloth = 0; cloth < scene.cloths.size(); ++cloth) {
    numbering.for_each_node(cloth, [&](size_t vertex, int node) {
      const std::optional<Pin>& pin = scene.cloths[cloth].pins[vertex];
      if (pin) carry(node, scene.holder_index(pin->body), pin->anchor, Vector3::Zero());
    });
  }

  for (size_t body = 0; body < scene.bodies.size(); ++body) {
    for (const Shape& shape : scene.bodies[body].shapes) {
      auto [node, shift] = shapes.at(shape.id);
      const std::vector<Vector3>& targets = shape.target_points.empty() ? shape.points : shape.target_points;
      for (size_t k = 0; k < shape.points.size(); ++k)
        carry(node++, body, shape.points[k] + shift, targets[k] - shape.points[k]);
    }
  }
  return nodes;
}

void Layout::write_anchors(const Scene& scene) {
  std::vector<Anchor> anchors;
  std::vector<Float4> travel;
  std::vector<Float4> aim;
  bool deforms = false;
  for (const Carried& node : carried_nodes(scene)) {
    anchors.push_back(node.anchor);
    travel.push_back(node.travel);
    aim.push_back(node.place);
    deforms |= !xyz(node.travel).isZero(0);
  }
  std::vector<float> mobility(anchors.size());
  for (size_t cloth = 0; cloth < scene.cloths.size(); ++cloth) {
    numbering.for_each_node(cloth, [&](size_t vertex, int node) {
      const std::optional<Pin>& pin = scene.cloths[cloth].pins[vertex];
      mobility[node] = pin && scene.is_rigid(*pin) ? 0 : 1;
    });
  }
  memory.write(job.state.anchors, anchors);
  memory.write(job.state.aim, aim);
  memory.write(job.state.mobility, mobility);
  if (deforms) memory.write(anchor_travel_, travel);
  job.state.anchor_travel = deforms ? anchor_travel_ : nullptr;
  holders->write_grasps(scene, numbering);
}

}  // namespace muslin
