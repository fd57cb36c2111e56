#include "src/runtime/constants.h"

#include <bit>

#include "src/scene/cloth_mesh.h"

namespace muslin {
namespace {

/// Joins values into a key. Padding between a struct's members can only make equal things look different.
class Key {
 public:
  template <class... Values>
  void add(const Values&... values) {
    (append(values), ...);
  }

  std::string bytes;

 private:
  template <class T>
  void append(const T& value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  }
  template <class T>
  void append(const std::vector<T>& values) {
    append(values.size());
    if (!values.empty())
      bytes.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
  }
};

/// The bodies' mass, which stands in for the cloth's in Materials::mass. 0 if there is cloth [kg].
double mass_without_cloth(const Scene& scene) {
  double mass = 0;
  for (const Body& body : scene.bodies)
    mass += scene.cloths.empty() && body.dynamics ? body.dynamics->mass : 0;
  return mass;
}

template <class Cache, class Make>
auto find_or_make(Cache& cache, Key key, const Make& make) {
  const auto found = cache.find(key.bytes);
  auto entry = found == cache.end() ? nullptr : found->second.lock();
  if (entry) return entry;
  // Sweeping only at these sizes keeps a batch's cost linear.
  constexpr size_t kAlwaysSwept = 64;
  if (cache.size() < kAlwaysSwept || std::has_single_bit(cache.size()))
    std::erase_if(cache, [](const auto& other) { return other.second.expired(); });
  entry = make();
  cache.insert_or_assign(std::move(key.bytes), entry);
  return entry;
}

std::span<const int> slots_of(const RestMeshArrays& meshes, const OwnerArrays& owners, size_t owner,
                              Domain domain) {
  const size_t first_shape = owners.shape_start.front();
  const size_t first_cloth = owners.shape_start.back();
  if (owner < first_shape || domain >= Domain::kBody) return {};
  if (owner >= first_cloth) {
    if (domain == Domain::kHinge) return meshes.hinges.slot_of[owner - first_cloth];
    if (domain == Domain::kTriangle) return meshes.triangle_slots[owner - first_cloth];
    return meshes.numbering.node_of[owner - first_cloth];
  }
  if (domain == Domain::kNode || domain == Domain::kGrippedNode)
    return owners.shape_nodes[owner - first_shape];
  return {};
}

}  // namespace

std::span<const int> Layout::slots(size_t owner, Domain domain) const {
  return slots_of(meshes->arrays, owners, owner, domain);
}

std::span<const int> Layout::cloth_slots(muslin_cloth_id cloth, Domain domain) const {
  const auto found = std::ranges::find(owners.owners, cloth, &Owner::cloth);
  return found == owners.owners.end() ? std::span<const int>() : slots(found - owners.owners.begin(), domain);
}

template <class Pack>
std::unique_ptr<BlockPool::Block> ConstantPool::upload(const Pack& pack, size_t slack, size_t count) {
  Packer measure;
  pack(measure);
  const HostImage image(measure.size());
  std::unique_ptr<BlockPool::Block> block = blocks_.take(image.size(), slack, count);
  Packer packer(block->data(), image.data());
  pack(packer);
  backend_.upload(block->data(), image.data(), image.size());
  return block;
}

std::shared_ptr<const Meshes> ConstantPool::find_meshes(const Scene& scene, const Schedule& schedule) {
  Key key;
  key.add(schedule.is_coloured());
  for (const Cloth& cloth : scene.cloths) {
    const ClothMesh mesh(*cloth.rest);
    key.add(cloth.fabrics.size(), mesh.rest_angles, mesh.positions, mesh.triangles, mesh.pattern, mesh.panels,
            mesh.stitches, mesh.parents);
  }
  return find_or_make(meshes_, std::move(key), [&] {
    auto made = std::make_shared<Meshes>(Meshes{RestMeshArrays(scene.cloths, schedule.is_coloured())});
    made->memory = upload([&](Packer& packer) { made->arrays.pack(packer, made->topology); });
    return made;
  });
}

std::shared_ptr<const Layout> ConstantPool::find_layout(const Scene& scene, const LastingState& lasting) {
  const Schedule& schedule = lasting.caches.value().frame.schedule;
  const std::shared_ptr<const Meshes> meshes = find_meshes(scene, schedule);
  OwnerArrays owners(scene, meshes->arrays.numbering);
  std::vector<Float3> positions(owners.node_count);
  for (size_t owner = scene.bodies.size(); owner < owners.owners.size(); ++owner) {
    scatter(lasting.fields.at(owners.owners[owner].id()).bvh_position,
            slots_of(meshes->arrays, owners, owner, Domain::kNode), positions.data());
  }

  Key key;
  key.add(std::bit_cast<uintptr_t>(meshes.get()), schedule.has_point_contact, positions, owners.owners,
          owners.grip_count, owners.ignored, owners.pads, owners.rigid_body_of, owners.idle_points);
  for (const Body& body : scene.bodies) {
    for (const Shape& shape : body.shapes) {
      key.add(shape.parts->def, shape.parts->first_vertices, shape.parts->faces.size());
      for (const Shape::Part& face : shape.parts->faces) key.add(face.points);
    }
  }
  return find_or_make(layouts_, std::move(key), [&] {
    PrimitiveArrays primitives(scene, meshes->arrays.numbering, positions, schedule.has_point_contact);
    auto made = std::make_shared<Layout>(
        Layout{meshes, std::move(owners), std::move(primitives), std::move(positions), meshes->topology});
    made->memory = upload([&](Packer& packer) {
      made->owners.pack(packer, made->topology);
      made->primitives.pack(packer, made->topology);
    });
    return made;
  });
}

std::shared_ptr<const Constants> ConstantPool::find(const Scene& scene, const LastingState& lasting) {
  const Frame& frame = lasting.caches.value().frame;
  const Schedule& schedule = frame.schedule;
  const std::shared_ptr<const Layout> layout = find_layout(scene, lasting);
  Key key;
  key.add(std::bit_cast<uintptr_t>(layout.get()), schedule.method, schedule.substep,
          schedule.projective_substep, schedule.coarse_levels, schedule.converges, schedule.settings,
          frame.stitch_times, mass_without_cloth(scene));
  for (const Body& body : scene.bodies) key.add(body.friction, body.squeeze_force);
  for (const Cloth& cloth : scene.cloths) {
    for (const Fabric& fabric : cloth.fabrics) key.add(fabric.given);
  }
  return find_or_make(constants_, std::move(key), [&] {
    const RestMeshArrays& meshes = layout->meshes->arrays;
    FabricArrays fabrics(scene.cloths, meshes, frame.stitch_times, schedule.is_membrane);
    fabrics.mass += mass_without_cloth(scene);
    const SurfaceArrays surfaces(scene, meshes.numbering, layout->primitives,
                                 point_radii(scene, meshes.numbering, schedule));
    const SolverArrays solver(scene, meshes, schedule, frame.stitch_times);
    auto made = std::make_shared<Constants>(Constants{layout, {}, solver.spring_counts});
    made->materials.method = schedule.method;
    const size_t count = std::max<size_t>(new_fabrics_, 1);
    new_fabrics_ = count - 1;
    const auto pack = [&](Packer& packer) {
      fabrics.pack(packer, made->materials);
      surfaces.pack(packer, made->materials);
      solver.pack(packer, made->materials);
    };
    made->memory = upload(pack, 0, count);
    return made;
  });
}

}  // namespace muslin
