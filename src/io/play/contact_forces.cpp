#include "src/io/play/contact_forces.h"

#include "src/geometry/bvh.h"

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

}  // namespace

std::vector<float> gather_contact_forces(const Scene& scene, const SceneWorld& world, const Frame& frame) {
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

}  // namespace muslin::io
