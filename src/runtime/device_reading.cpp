// The calls of DeviceState that download.
#include <bit>

#include "kernels/host.h"
#include "src/compile/records.h"
#include "src/runtime/device_state.h"

namespace muslin {
namespace {

Caches caches_of(const State& summary, const Topology& topology, const Frame& frame) {
  const Progress& progress = summary.control->progress;
  Caches caches = {frame,
                   summary.control->clock,
                   progress.pairs_are_valid,
                   progress.horizon,
                   progress.age,
                   progress.margin_fraction,
                   progress.calm,
                   progress.descent_wait,
                   progress.descent_backoff,
                   progress.tempo};
  if (!progress.is_asleep()) return caches;
  for (int k = 0; k < topology.wrench_count; ++k)
    caches.wrenches.push_back(std::to_array(summary.wrenches[k].value));
  for (int k = 0; k < topology.grip_count; ++k)
    caches.wrenches.push_back(std::to_array(summary.grips[k].wrench.value));
  caches.tracking_error = std::bit_cast<float>(summary.control->tracking_error);
  return caches;
}

}  // namespace

std::vector<PairBlock> DeviceState::download_pairs() const {
  return download(backend_, pairs_.pairs, padded(control().progress.pair_count) / kBlock);
}

LastingState DeviceState::read_lasting() const {
  const Layout& layout = *constants_->layout;
  const std::vector<Owner>& owners = layout.owners.owners;
  const HostImage image(job_.state.size);
  backend_.download(image.data(), memory_.get(), job_.state.size);
  Job host{};
  carve(host, image.data(), layout, schedule());

  LastingState lasting;
  lasting.caches = caches_of(summary(), job_.model, frame_);
  lasting.caches->clearings.assign(host.state.clearings + 0, host.state.clearings + job_.model.body_count);
  for (size_t owner = job_.model.body_count; owner < owners.size(); ++owner) {
    Fields& fields = lasting.fields[owners[owner].id()];
    fields.bvh_position = gather(layout.bvh_position.data(), layout.slots(owner, Domain::kNode));
    for_each_lasting_field([&](const auto& field) {
      const auto* array = (host.state.*field.array).data;
      if (array != nullptr) fields.*field.values = gather(array, layout.slots(owner, field.domain));
    });
  }
  const Progress& progress = control().progress;
  for (const RigidBody& rigid : std::span(summary().rigid_bodies.data, job_.model.rigid_body_count)) {
    RigidState& kept = lasting.rigid_bodies[owners[rigid.body].id()] = rigid;
    // The forces of a substep that has blown up are worth nothing, here or in the pairs.
    for (int k = 0; progress.outcome == Outcome::kBlownUp && k < 2; ++k)
      kept.impulse[k] = kept.advanced[k] = {};
  }
  if (progress.pair_count > 0 && progress.outcome != Outcome::kBlownUp) {
    const int* starts = host.contacts.query_start.data;
    lasting.pairs = name_pairs(
        {progress.pair_count, download_pairs(), {starts, starts + job_.model.query_count + 1}}, layout);
  }
  return lasting;
}

template <class Record>
void DeviceState::read_motion(Cloth& cloth, const Record* array, Vector3 VertexMotion::*member,
                              const Vector3& offset) const {
  const Layout& layout = *constants_->layout;
  const std::span cloths = std::span(layout.owners.owners).subspan(job_.model.wrench_count);
  const auto found = std::ranges::find(cloths, cloth.id, &Owner::cloth);
  if (found == cloths.end()) return;
  const std::vector<Record> values = download(backend_, array, job_.model.vertex_count);
  layout.numbering().for_each_node(found - cloths.begin(), [&](size_t vertex, int node) {
    cloth.motion[vertex].*member = offset + widen(values[node].xyz);
  });
}

void DeviceState::read_positions(Cloth& cloth) const {
  read_motion(cloth, job_.state.position + 0, &VertexMotion::position, frame_.origin);
}

void DeviceState::read_velocities(Cloth& cloth) const {
  read_motion(cloth, job_.state.velocity + 0, &VertexMotion::velocity, Vector3::Zero());
}

bool DeviceState::read_grasps(Scene& scene) {
  if (control().grasp_changes == grasp_changes_read_) return false;
  const State& state = job_.state;
  const int count = job_.model.vertex_count;
  adopt_grasps(scene, constants_->layout->numbering(), frame_.origin,
               download(backend_, state.anchors + 0, count), download(backend_, state.grip_of + 0, count),
               download(backend_, state.spared + 0, count));
  grasp_changes_read_ = control().grasp_changes;
  return true;
}

std::vector<float> DeviceState::read_creases(const Cloth& cloth) const {
  const Layout& layout = *constants_->layout;
  const std::span slots = layout.cloth_slots(cloth.id, Domain::kHinge);
  if (slots.empty()) return {};
  return gather(download(backend_, job_.state.crease + 0, layout.topology.hinge_count).data(), slots);
}

Vector3 DeviceState::read_position(int node) const {
  return frame_.origin + widen(download(backend_, job_.state.position + node, 1)[0].xyz);
}

std::vector<muslin_contact> DeviceState::read_contacts() const {
  const Layout& layout = *constants_->layout;
  const std::vector<PairBlock> blocks = download_pairs();
  const auto positions = download(backend_, job_.state.position + 0, job_.model.node_count);
  std::vector<muslin_cloth_id> cloth_of(job_.model.vertex_count);
  for (const Primitive& point : layout.primitives.sets[kClothPoints])
    cloth_of[point.node[0]] = layout.owners.owners[point.owner].cloth;

  std::vector<muslin_contact> contacts;
  for (int pair = 0; pair < control().progress.pair_count; ++pair) {
    const PairBlock& block = blocks[pair / kBlock];
    const int lane = pair % kBlock;
    const auto& [tangential, normal] = block.force[lane];
    const bool has_cloth = std::min(block.node[0][lane], block.node[3][lane]) < job_.model.vertex_count;
    if (!(normal > 0) || !has_cloth) continue;
    const host::PairGeometry geometry = host::geometry_of(block, lane, positions.data());
    const bool cloth_first = block.node[0][lane] < job_.model.vertex_count;
    const double towards_cloth = cloth_first ? 1 : -1;
    const Vector3 force = widen(geometry.normal) * normal + widen(tangential);

    muslin_contact& contact = contacts.emplace_back();
    Vector3::Map(contact.position) = frame_.origin + widen(geometry.point);
    Vector3::Map(contact.normal) = towards_cloth * widen(geometry.normal);
    Vector3::Map(contact.force) = towards_cloth * force;
    const Owner& other = layout.owners.owners[block.owner[lane]];
    contact.cloth = cloth_of[block.node[cloth_first ? 0 : 3][lane]];
    contact.other_cloth = other.cloth;
    contact.body = other.body;
    contact.shape = other.shape;
    contact.sticks = block.sticks[lane] != 0 ? 1 : 0;
  }
  return contacts;
}

std::pair<std::vector<Vector3>, std::vector<double>> DeviceState::read_gaps() const {
  const std::vector<PairBlock> blocks = download_pairs();
  const auto records = download(backend_, job_.state.position + 0, job_.model.node_count);
  std::vector<double> gaps(records.size(), kLargestValue);
  for (int pair = 0; pair < control().progress.pair_count; ++pair) {
    const PairBlock& block = blocks[pair / kBlock];
    const int lane = pair % kBlock;
    const double gap = std::abs(host::geometry_of(block, lane, records.data()).gap);
    for (const auto& nodes : block.node) gaps[nodes[lane]] = std::min(gaps[nodes[lane]], gap);
  }
  std::vector<Vector3> positions;
  positions.reserve(records.size());
  for (const PointMass<float>& node : records) positions.push_back(widen(node.xyz));
  return {positions, gaps};
}

}  // namespace muslin
