#include "src/io/play/frame.h"

#include "src/geometry/bvh.h"
#include "src/io/play/scene_world.h"

namespace muslin::io {
namespace {

/// How far from a contact's place its triangle may be, in thicknesses. The place on the other side is a
/// guess.
constexpr double kOwnSlack = 0.05;
constexpr double kOtherSlack = 0.25;

std::vector<muslin_contact> contacts_in(muslin_world* world) {
  uint32_t count = 0;
  check(muslin_world_get_contacts(world, nullptr, sizeof(muslin_contact), 0, &count));
  std::vector<muslin_contact> contacts(count);
  if (count > 0)
    check(muslin_world_get_contacts(world, contacts.data(), sizeof(muslin_contact), count, &count));
  return contacts;
}

std::vector<float> gather_contact_forces(const SceneWorld& world, const Frame& frame) {
  const Scene& scene = world.scene();
  std::vector<float> forces(scene.vertex_count());
  const std::vector<muslin_contact> contacts = contacts_in(world.get());
  if (contacts.empty()) return forces;

  const Mesh mesh = from_arrays(frame.positions, frame.topology->triangles);
  const Bvh bvh(mesh);
  const auto thickness_of = [&](muslin_cloth_id id) {
    return scene.cloths.at(std::ranges::find(world.cloths(), id) - world.cloths().begin()).fabric.thickness;
  };
  const auto press_at = [&](uint32_t& triangle, const Vector3& point, double near_enough, double force) {
    const MeshPoint found = closest_point(point, mesh, bvh, triangle, near_enough);
    triangle = found.triangle;
    for (int k = 0; k < 3; ++k)
      forces[frame.topology->parents[mesh.triangles[triangle][k]]] +=
          static_cast<float>(found.weights[k] * force);
  };
  // Contacts that follow each other lie close together, so each side starts from its last triangle.
  uint32_t own = 0, other = 0;
  for (const muslin_contact& contact : contacts) {
    const Vector3 point = load_vector(contact.position);
    const double force = load_vector(contact.force).norm();
    press_at(own, point, kOwnSlack * thickness_of(contact.cloth), force);
    if (contact.other_cloth == 0) continue;
    const double gap = (thickness_of(contact.cloth) + thickness_of(contact.other_cloth)) / 2;
    press_at(other, point - load_vector(contact.normal) * gap, kOtherSlack * gap, force);
  }
  return forces;
}

/// For each vertex of each cloth, its number in a frame. It stays the same whichever cloth tears later.
std::vector<std::vector<uint32_t>> number_vertices(const SceneWorld& world,
                                                   std::vector<uint32_t>& torn_cloths) {
  std::vector<std::vector<uint32_t>> numbers;
  uint32_t count = 0;
  for (const Cloth& cloth : world.scene().cloths) {
    for (uint32_t& number : numbers.emplace_back(cloth.mesh.vertex_count())) number = count++;
  }
  for (const uint32_t cloth : torn_cloths) numbers[cloth].push_back(count++);
  for (uint32_t cloth = 0; cloth < numbers.size(); ++cloth) {
    for (const uint32_t wanted = world.info(cloth).vertex_count; numbers[cloth].size() < wanted;) {
      numbers[cloth].push_back(count++);
      torn_cloths.push_back(cloth);
    }
  }
  return numbers;
}

}  // namespace

Frame capture_frame(const SceneWorld& world, std::vector<uint32_t>& torn_cloths) {
  const Scene& scene = world.scene();
  const std::vector<std::vector<uint32_t>> numbers = number_vertices(world, torn_cloths);
  Topology topology{{}, std::vector<uint32_t>(scene.vertex_count() + torn_cloths.size())};
  Frame frame;
  frame.positions.resize(3 * topology.parents.size());
  frame.held.resize(scene.grippers.empty() ? 0 : topology.parents.size());
  for (size_t cloth = 0; cloth < numbers.size(); ++cloth) {
    const std::vector<uint32_t>& number = numbers[cloth];
    const std::vector<uint32_t> parents = world.parents(cloth);
    const std::vector<float> positions = world.positions(cloth);
    const std::vector<int32_t> holders = frame.held.empty() ? frame.held : world.holders(cloth);
    for (size_t vertex = 0; vertex < parents.size(); ++vertex) {
      topology.parents[number[vertex]] = number[parents[vertex]];
      std::copy_n(&positions[3 * vertex], 3, &frame.positions[size_t{3} * number[vertex]]);
      if (!holders.empty()) frame.held[number[vertex]] = holders[vertex];
    }
    for (const uint32_t vertex : world.triangles(cloth)) topology.triangles.push_back(number[vertex]);
  }
  frame.topology = std::make_shared<const Topology>(std::move(topology));
  for (size_t body = 0; body < scene.bodies.size(); ++body) frame.poses.push_back(world.pose(body));
  frame.contact_forces = gather_contact_forces(world, frame);
  return frame;
}

}  // namespace muslin::io
