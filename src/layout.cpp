#include "src/layout.h"

#include "src/model/constant_matrix.h"
#include "src/model/hinges.h"
#include "src/model/materials.h"
#include "src/model/spring_model.h"

namespace muslin {

Layout::Layout(ConstantPool& pool, const Scene& scene, const SolverMemory& memory)
    : schedule(memory.schedule),
      numbering(scene.cloths, schedule.method == Method::kVbd),
      origin(memory.origin),
      epoch(memory.epoch),
      owners(scene.owners()),
      shifts(memory.shifts),
      stitch_times(memory.stitch_times),
      pool_(pool) {
  Features features(scene, numbering);
  owner_of = features.owner_of;
  Model& model = job.model;
  model.method = schedule.method;
  model.has_particles = schedule.method >= Method::kSprings;
  model.cheap_contact = model.has_particles && schedule.springs.cheap_contact;
  if (model.cheap_contact) features.keep_marbles(scene, numbering, schedule.springs.marble_radius);
  model.vertex_count = numbering.vertex_count();
  model.node_count = static_cast<int>(features.surfaces.size());
  model.owner_count = static_cast<int>(owners.size());
  model.body_count = static_cast<int>(scene.bodies.size());
  model.load_count = static_cast<int>(owners.size() - scene.cloths.size());
  Vector3::Map(model.origin) = origin;

  number_nodes(scene);
  start.resize(model.node_count);
  for (size_t k = 0; k < node_of.size(); ++k) {
    if (node_of[k] != Numbering::kUnused) start[node_of[k]] = memory.nodes[k].start;
  }
  write_elements(scene);
  write_search(features);
  write_holders(scene);
}

void Layout::number_nodes(const Scene& scene) {
  std::vector<int> given_nodes;
  std::vector<Float4> idle_points;
  for (size_t cloth = 0; cloth < scene.cloths.size(); ++cloth) {
    for (size_t vertex = 0; vertex < numbering.node_of[cloth].size(); ++vertex) {
      const int node = node_of.emplace_back(numbering.node_of[cloth][vertex]);
      if (node == Numbering::kUnused)
        idle_points.push_back(record(scene.cloths[cloth].motion[vertex].position));
      given_nodes.push_back(node == Numbering::kUnused ? -static_cast<int>(idle_points.size()) : node);
    }
  }
  job.model.given_count = static_cast<int>(given_nodes.size());
  job.model.given_nodes = share(given_nodes);
  job.model.idle_points = share(idle_points);

  int next_node = numbering.vertex_count();
  auto shift = shifts.begin();
  for (const Body& body : scene.bodies) {
    for (const Shape& shape : body.shapes) {
      shapes[shape.id] = {next_node, *shift++};
      for (size_t k = 0; k < shape.points.size(); ++k) node_of.push_back(next_node++);
    }
  }
}

void Layout::write_elements(const Scene& scene) {
  Model& model = job.model;
  State& state = job.state;
  model.colour_count = static_cast<int>(numbering.colour_start.size()) - 1;
  model.colour_start = share(numbering.colour_start);

  const Materials materials(scene.cloths, numbering, stitch_times);
  job.command.mass = static_cast<float>(materials.mass);
  model.fabric_of = share(materials.fabric_of);
  state.fabric_moduli = share(materials.moduli);
  state.fabric_limits = share(materials.limits);

  state.vertex_material = share(materials.vertices);
  if (!materials.stitches.rows.empty()) {
    model.stitch_start = share(materials.stitches.start);
    model.stitches = share(materials.stitches.rows);
  }

  const Fans fans(scene.cloths, numbering, schedule.method);
  if (!fans.breaks.empty()) state.fan_breaks = share(fans.breaks);
  model.fan_row_count = static_cast<int>(fans.triangles.rows.size());
  model.fan_start = share(fans.triangles.start);
  model.fans = share(fans.triangles.rows);
  model.limits_strain = materials.limit_strain;
  if (materials.general) model.fan_fabrics = share(fans.fabrics);

  if (model.has_particles) return write_springs(scene);

  const Hinges hinges(scene.cloths, numbering);
  model.hinge_count = static_cast<int>(hinges.stiffness.size());
  model.hinges = share(hinges.blocks);
  model.hinge_row_start = share(hinges.forces.start);
  model.hinge_rows = share(hinges.forces.rows);
  state.hinge_stiffness = share(hinges.stiffness);
  state.hinge_damping = share(hinges.damping);

  if (schedule.method == Method::kProjective) write_system(scene, fans.triangles);
}

void Layout::write_springs(const Scene& scene) {
  const SpringArrays arrays(scene.cloths, numbering, schedule, stitch_times);
  spring_counts = arrays.counts;
  SpringModel& springs = job.model.springs = arrays.model;
  springs.start = share(arrays.springs.start);
  springs.rows = share(arrays.springs.rows);
  springs.colours = share(arrays.colours);
  springs.links = share(arrays.links);
}

void Layout::write_system(const Scene& scene, const Rows<FanRow>& fans) {
  const ConstantMatrix constant(scene.cloths, numbering, fans, schedule.substep);
  LinearSystem& system = job.state.system;
  system.own_constant = share(constant.own);
  system.fan_constant = share(constant.along_fans);
  system.far_start = share(constant.far.start);
  system.far_rows = share(constant.far.rows);
  system.rim_share = share(constant.rim_share);

  const int blocks = job.model.vertex_count / kBlock;
  system.levels = schedule.coarse_levels;
  for (int level = 0; level < kMaxCoarseLevels; ++level) {
    system.level_start[level + 1] = system.level_start[level] + ((blocks - 1) >> (2 * level)) + 1;
  }
}

void Layout::write_search(const Features& features) {
  Model& model = job.model;
  model.rest_position = share(features.rest_position);
  model.rest_normal = share(features.rest_normal);
  if (!features.ignored.empty()) model.ignored = share(features.ignored);
  job.state.surfaces = share(features.surfaces);
  model.box_count = features.plan_searches(model);

  Backend& backend = pool_.backend();
  const Allocation positions = allocate(backend, start.size() * sizeof(Float4));
  upload(backend, reinterpret_cast<const Float4*>(positions.get()), start);
  for (int set = 0; set < kFeatureSetCount; ++set) {
    Tree& tree = model.trees[set];
    if (tree.levels <= 1) {
      tree.features = share(features.sets[set]);
      continue;
    }
    const Allocation ordered = allocate(backend, tree.count * sizeof(Feature));
    tree.features = reinterpret_cast<Feature*>(ordered.get());
    upload(backend, tree.features, features.sets[set]);
    backend.order_tree(tree, reinterpret_cast<const Float4*>(positions.get()));
    tree.features = share(download(backend, tree.features, tree.count));
  }
}

void Layout::write_holders(const Scene& scene) {
  Model& model = job.model;
  std::vector<int> rigid_body_of;
  std::vector<int> shape_start = {model.body_count};
  for (const Body& body : scene.bodies) {
    rigid_body_of.push_back(body.dynamics ? model.rigid_body_count++ : -1);
    shape_start.push_back(shape_start.back() + static_cast<int>(body.shapes.size()));
  }
  job.state.rigid_body_of = share(rigid_body_of);
  model.shape_start = share(shape_start);

  model.grip_count = static_cast<int>(scene.grippers.size());
  std::vector<uint32_t> pads;
  scene.for_each_pad([&](const Gripper& gripper, uint32_t bit) {
    pads.resize(owners.size());
    for (size_t k = 0; k < owners.size(); ++k) {
      if (gripper.def.pad == owners[k].body || gripper.def.pad == owners[k].shape) pads[k] |= bit;
    }
  });
  if (!pads.empty()) model.pads = share(pads);
}

}  // namespace muslin
