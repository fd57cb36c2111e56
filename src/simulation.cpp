#include "src/simulation.h"

#include "kernels/stages/contact.h"

namespace muslin {
namespace {

/// Four times as many incidences, twice over, must fit an int.
constexpr int kMostPairs = 200'000'000;

Vector3 widen(scalar::Vec3<float> v) { return {v.x, v.y, v.z}; }

}  // namespace

void Simulation::start_step(double seconds, int substeps, const Scene& scene) {
  std::vector<BodyMotion> motions;
  motions.reserve(scene.bodies.size());
  for (const Body& body : scene.bodies)
    motions.push_back(body.motion(body.id == 0 ? Vector3::Zero() : layout_.origin));
  layout_.memory.write(layout_.job.state.motions, motions);

  const muslin_environment& environment = scene.environment;
  const auto substep = static_cast<float>(seconds / substeps);
  Command& command = layout_.job.command;
  command = {.method = schedule_.method,
             .substeps = substeps,
             .iterations = schedule_.iterations,
             .linear_iterations = schedule_.linear_iterations,
             .tolerance = static_cast<float>(schedule_.tolerance),
             .mass = command.mass,
             .time = static_cast<float>(time_),
             .substep = substep,
             .contact = {substep, static_cast<float>(schedule_.cushion_time),
                         static_cast<float>(schedule_.stop_time), static_cast<float>(schedule_.recovery)},
             .drag = static_cast<float>(environment.air_density * environment.drag_coefficient / 2),
             .air_damping = static_cast<float>(environment.air_damping),
             .gravity = record(Vector3(environment.gravity)),
             .wind = record(Vector3(environment.wind)),
             .grips_work = false,
             .search_first = false,
             .resume = false};
  layout_.holders->start_step(scene, layout_.origin);
  run();
  time_ += seconds;
}

void Simulation::resume_step() {
  const int needed = control_.progress.pairs_needed;
  if (needed > kMostPairs) {
    throw Error(MUSLIN_OUT_OF_MEMORY,
                text("more than ", kMostPairs, " pairs of features are close to each other"));
  }
  layout_.reserve_pairs(std::min(needed + needed / 2, kMostPairs), control_.progress.pair_count);
  layout_.job.command.resume = true;
  run();
}

void Simulation::run() {
  backend_.step(layout_.job);
  backend_.download(&control_, layout_.job.state.control, sizeof control_);
}

void Simulation::read_motion(Cloth& cloth, const Float4* records, Vector3 VertexMotion::*member,
                             const Vector3& offset) const {
  const auto cloths = layout_.owners.begin() + layout_.job.model.load_count;
  const auto found =
      std::find_if(cloths, layout_.owners.end(), [&](const Owner& owner) { return owner.cloth == cloth.id; });
  if (found == layout_.owners.end()) return;
  const std::vector<Float4> values = layout_.memory.read(records, layout_.job.model.vertex_count);
  layout_.numbering.for_each_node(found - cloths, [&](size_t vertex, int node) {
    cloth.motion[vertex].*member = offset + xyz(values[node]);
  });
}

void Simulation::read_positions(Cloth& cloth) const {
  read_motion(cloth, layout_.job.state.position, &VertexMotion::position, layout_.origin);
}

void Simulation::read_velocities(Cloth& cloth) const {
  read_motion(cloth, layout_.job.state.velocity, &VertexMotion::velocity, Vector3::Zero());
}

std::vector<Vector3> Simulation::read_lags(const Shape& shape, const Pose& pose) const {
  const auto placed = layout_.shapes.find(shape.id);
  if (placed == layout_.shapes.end()) return {};
  std::vector<Vector3> lags;
  for (const Float4& node :
       layout_.memory.read(layout_.job.state.position + placed->second.first_node, shape.points.size())) {
    lags.emplace_back(pose.to_world(shape.points[lags.size()] + placed->second.shift) - layout_.origin -
                      xyz(node));
  }
  return lags;
}

void Simulation::read_wrenches(std::vector<Body>& bodies) const {
  const std::vector<BodyLoad> loads =
      layout_.memory.read(layout_.job.state.loads, layout_.job.model.load_count);
  const auto part = [&](size_t owner, int k) {
    return static_cast<double>(loads[owner].value[k]) * kLoadUnit;
  };
  size_t next_shape = bodies.size();
  for (size_t index = 0; index < bodies.size(); ++index) {
    Body& body = bodies[index];
    for (int k = 0; k < 6; ++k) body.wrench[k] = part(index, k);
    for (Shape& shape : body.shapes) {
      for (int k = 0; k < 6; ++k) body.wrench[k] += shape.wrench[k] = part(next_shape, k);
      ++next_shape;
    }
  }
}

std::vector<muslin_contact> Simulation::read_contacts() const {
  const Job& job = layout_.job;
  const int count = control_.progress.pair_count;
  const std::vector<PairBlock> blocks = layout_.memory.read(job.state.pairs, padded(count) / kBlock);
  const std::vector<Float4> position = layout_.memory.read(job.state.position, job.model.node_count);
  std::vector<muslin_contact> contacts;
  for (int pair = 0; pair < count; ++pair) {
    const PairBlock& block = blocks[pair / kBlock];
    const int lane = pair % kBlock;
    if (!(block.memory[lane].w > 0)) continue;
    const auto x = scalar::gather_nodes<float>(position.data(), block.node, lane);
    const auto nearest = scalar::closest(x.xyz, block.kind[lane], block.depth[lane]);
    const bool cloth_first = block.node[0][lane] < job.model.vertex_count;
    const double towards_cloth = cloth_first ? 1 : -1;
    const Vector3 force = (widen(nearest.normal) * block.memory[lane].w + xyz(block.memory[lane])) /
                          scalar::inverse_mass(nearest.weights, x.w);

    muslin_contact& contact = contacts.emplace_back();
    Vector3::Map(contact.position) = layout_.origin + widen(scalar::point_on_cloth(x, nearest.weights));
    Vector3::Map(contact.normal) = towards_cloth * widen(nearest.normal);
    Vector3::Map(contact.force) = towards_cloth * force;
    const Owner& other = layout_.owners[block.owner[lane]];
    contact.cloth = layout_.owners[layout_.owner_of[block.node[cloth_first ? 0 : 3][lane]]].cloth;
    contact.other_cloth = other.cloth;
    contact.body = other.body;
    contact.shape = other.shape;
    contact.sticks = block.sticks[lane] != 0 ? 1 : 0;
  }
  return contacts;
}

std::optional<Vector3> Simulation::place_of(Trouble trouble) const {
  const uint32_t mark = control_.troubles[trouble];
  if (mark == 0) return std::nullopt;
  return layout_.origin + xyz(layout_.memory.read(layout_.job.state.position + (mark - 1), 1)[0]);
}

}  // namespace muslin
