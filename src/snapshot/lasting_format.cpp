#include "src/snapshot/format.h"

namespace muslin::snapshot {
namespace {

/// Raise this whenever anything under "cache/" changes its meaning. Older caches are then dropped, and their
/// world is laid out afresh from its physical state.
constexpr uint32_t kCacheVersion = 3;

size_t count_in(const Cloth& cloth, Domain domain) {
  if (domain == Domain::kHinge) return cloth.rest->hinges.size();
  return domain == Domain::kTriangle ? cloth.rest->triangles.size() : cloth.motion.size();
}

/// The cloths and then the shapes that have values in a domain, each by its id and with the number of them.
std::vector<std::pair<uint32_t, size_t>> owners_in(const Scene& scene, Domain domain) {
  std::vector<std::pair<uint32_t, size_t>> owners;
  for (const Cloth& cloth : scene.cloths) owners.emplace_back(cloth.id, count_in(cloth, domain));
  if (domain != Domain::kNode && domain != Domain::kGrippedNode) return owners;
  for (const Body& body : scene.bodies) {
    for (const Shape& shape : body.shapes) owners.emplace_back(shape.id, shape.points.size());
  }
  return owners;
}

/// One array for all owners, or none if no owner has values.
template <class T>
void field(Writer& archive, std::string_view name, Domain domain, std::vector<T> Fields::*member,
           const Scene& scene, const LastingState& lasting) {
  std::vector<T> all;
  bool has_values = false;
  for (const auto& [id, count] : owners_in(scene, domain)) {
    const size_t first = all.size();
    all.resize(first + count);
    const auto found = lasting.fields.find(id);
    if (found == lasting.fields.end()) continue;
    std::ranges::copy(found->second.*member, all.data() + first);
    has_values |= !(found->second.*member).empty();
  }
  if (has_values) archive.list(name, all);
}

template <class T>
void field(Reader& archive, std::string_view name, Domain domain, std::vector<T> Fields::*member,
           const Scene& scene, LastingState& lasting) {
  if (!archive.has(name)) return;
  const std::vector<std::pair<uint32_t, size_t>> owners = owners_in(scene, domain);
  std::vector<T> all;
  for (const auto& [id, count] : owners) all.resize(all.size() + count);
  archive.column(name, all, std::identity());
  const T* next = all.data();
  for (const auto& [id, count] : owners) {
    (lasting.fields[id].*member).assign(next, next + count);
    next += count;
  }
}

template <class Archive, class Lasting>
void fields(Archive& archive, Lifetime lifetime, const Scene& scene, Lasting& lasting) {
  archive.within("fields", [&] {
    for_each_lasting_field([&](const auto& line) {
      if (line.kLifetime == lifetime) field(archive, line.name, line.domain, line.values, scene, lasting);
    });
    if (lifetime == Lifetime::kCache)
      field(archive, "bvh_position", Domain::kNode, &Fields::bvh_position, scene, lasting);
  });
}

template <class Archive, class Pairs>
void pair_fields(Archive& archive, const std::string& group, Pairs& pairs) {
  archive.length(group + "/count", pairs);
  for (const auto& [name, member] :
       {std::pair("/query_", &NamedPair::query), {"/target_", &NamedPair::target}}) {
    const auto side = member;
    archive.column(
        group + name + "sets", pairs, [&](auto& pair) -> auto& { return (pair.*side).set; });
    archive.column(
        group + name + "owners", pairs, [&](auto& pair) -> auto& { return (pair.*side).owner; });
    archive.column(
        group + name + "indices", pairs, [&](auto& pair) -> auto& { return (pair.*side).index; });
  }
  archive.column(group + "/forces", pairs, &NamedPair::force);
  archive.column(group + "/sticks", pairs, &NamedPair::sticks);
}

template <class Archive, class Rigid>
void rigid_fields(Archive& archive, size_t body, Rigid& rigid) {
  archive.within("body", body - 1, [&] {
    archive.value("rigid/coupling", rigid.coupling);
    archive.padded("rigid/position", &rigid.position);
    archive.padded("rigid/remainder", &rigid.remainder);
    archive.value("rigid/orientation", rigid.orientation);
    archive.padded("rigid/velocity", &rigid.velocity);
    archive.value("rigid/substep", rigid.substep);
    archive.padded("rigid/trend", &rigid.trend);
    archive.value("rigid/knows_trend", rigid.knows_trend);
    archive.padded("rigid/spin", &rigid.angular_velocity);
    archive.padded("rigid/impulse", rigid.impulse, 2);
    archive.padded("rigid/advanced", rigid.advanced, 2);
  });
}

template <class Archive, class SomeSchedule>
void schedule_fields(Archive& archive, SomeSchedule& schedule) {
  archive.value("schedule/method", schedule.method);
  archive.value("schedule/substep", schedule.substep);
  archive.value("schedule/iterations", schedule.iterations);
  archive.value("schedule/linear_iterations", schedule.linear_iterations);
  archive.value("schedule/tolerance", schedule.tolerance);
  archive.value("schedule/coarse_levels", schedule.coarse_levels);
  archive.value("schedule/projective_substep", schedule.projective_substep);
  archive.value("schedule/longest_substep", schedule.longest_substep);
  archive.value("schedule/converges", schedule.converges);
}

/// `shifts` has those of the frame, for one shape after another.
template <class Archive, class Lasting, class Shifts>
void cache_fields(Archive& archive, const Scene& scene, Lasting& lasting, Shifts& shifts) {
  auto& caches = lasting.caches.value();
  schedule_fields(archive, caches.frame.schedule);
  archive.value("origin", caches.frame.origin);
  archive.value("epoch", caches.frame.epoch);
  archive.column("shape_shifts", shifts, std::identity());
  archive.column("stitch_times", caches.frame.stitch_times, std::identity());
  archive.value("clock", caches.clock);
  fields(archive, Lifetime::kCache, scene, lasting);
  pair_fields(archive, "pairs", lasting.pairs);
  archive.value("pairs/valid", caches.pairs_are_valid);
  archive.value("pairs/horizon", caches.horizon);
  archive.value("pairs/age", caches.age);
  archive.value("pairs/margin_fraction", caches.margin_fraction);
  archive.length("clearings/count", caches.clearings);
  archive.column("clearings/low", caches.clearings, &Clearing::low);
  archive.column("clearings/high", caches.clearings, &Clearing::high);
  archive.column("clearings/far", caches.clearings, &Clearing::is_far);
  archive.value("descent/wait", caches.descent_wait);
  archive.value("descent/backoff", caches.descent_backoff);
  archive.value("tempo", caches.tempo);
  archive.value("sleep/calm", caches.calm);
  archive.list("sleep/loads", caches.wrenches);
  archive.value("sleep/pin_lag", caches.tracking_error);
}

void read_caches(Reader& archive, const Scene& scene, LastingState& lasting) {
  for (const char* name : {"fields/position", "fields/velocity", "fields/bvh_position"}) {
    if (!archive.has(name)) reject("its caches lack \"", name, "\"");
  }
  Caches& caches = *(lasting.caches = Caches{});
  for (const Cloth& cloth : scene.cloths)
    caches.frame.stitch_times.resize(caches.frame.stitch_times.size() + cloth.rest->stitches.size());
  const std::vector<Owner> owners = scene.owners();
  std::vector<Vector3> shifts(owners.size() - scene.bodies.size() - scene.cloths.size());
  cache_fields(archive, scene, lasting, shifts);
  for (size_t k = 0; k < shifts.size(); ++k)
    caches.frame.shifts[owners[scene.bodies.size() + k].shape] = shifts[k];

  check_schedule(caches.frame.schedule);
  const size_t wrenches =
      caches.calm < kTimeToSleep ? 0 : scene.bodies.size() + shifts.size() + scene.grippers.size();
  if (caches.wrenches.size() != wrenches)
    reject("it has ", caches.wrenches.size(), " wrenches for ", wrenches, " things");
  if (caches.clearings.size() > scene.bodies.size())
    reject("it has ", caches.clearings.size(), " clearings for ", scene.bodies.size(), " bodies");
  require_range("the fraction of the margins", caches.margin_fraction, kMinMarginFraction, 1);
  for (const int count : {caches.descent_wait, caches.descent_backoff})
    require_range("a count of substeps", count, 0, kMaxDescentWait);
  require_range("the tempo", caches.tempo, 0, kRoughTempo);
  require_range("the squared tracking error", caches.tracking_error, 0, kLargestValue);
}

/// Pairs that have "stops" have their forces per unit of their mass, which is about that of a vertex.
void convert_to_newtons(Reader& archive, const Scene& scene, std::vector<NamedPair>& pairs) {
  archive.rename([](const std::string& name) { return name == "friction/stops" ? "" : name; });
  std::map<uint32_t, float> vertex_mass;
  for (const Cloth& cloth : scene.cloths) {
    for (const VertexMaterial& vertex : cloth.material)
      vertex_mass[cloth.id] += static_cast<float>(vertex.mass / static_cast<double>(cloth.material.size()));
  }
  for (NamedPair& pair : pairs) {
    const float mass = vertex_mass[pair.query.owner];
    auto& [tangential, normal] = pair.force;
    tangential = {tangential.x * mass, tangential.y * mass, tangential.z * mass};
    normal *= mass;
  }
}

}  // namespace

void write_lasting(Writer& archive, const Scene& scene, const LastingState& lasting) {
  fields(archive, Lifetime::kPhysical, scene, lasting);
  LastingState pressing{{}, lasting.pairs};
  pressing.drop_idle_pairs();
  pair_fields(archive, "friction", pressing.pairs);
  archive.within("cache", [&] {
    archive.value("version", kCacheVersion);
    for (size_t body = 1; body < scene.bodies.size(); ++body) {
      if (!scene.bodies[body].dynamics) continue;
      const auto found = lasting.rigid_bodies.find(scene.bodies[body].id);
      const RigidState rigid = found == lasting.rigid_bodies.end() ? RigidState{} : found->second;
      rigid_fields(archive, body, rigid);
    }
    if (!lasting.caches) return;
    std::vector<Vector3> shifts;
    for (const Owner& owner : scene.owners()) {
      if (owner.shape != 0) shifts.push_back(lasting.caches->frame.shifts.at(owner.shape));
    }
    cache_fields(archive, scene, lasting, shifts);
  });
}

LastingState read_lasting(Reader& archive, const Scene& scene, bool has_frame) {
  // Format 1 has the caches of version 1 among its other arrays.
  if (archive.format() == 1)
    archive.rename(
        [](const std::string& name) { return name.starts_with("friction/") ? name : "cache/" + name; });
  LastingState lasting;
  fields(archive, Lifetime::kPhysical, scene, lasting);
  pair_fields(archive, "friction", lasting.pairs);
  if (archive.has("friction/stops")) convert_to_newtons(archive, scene, lasting.pairs);
  if ((archive.format() == 1 ? 1 : archive.get<uint32_t>("cache/version")) != kCacheVersion) {
    archive.rename([](const std::string& name) { return name.starts_with("cache/") ? "" : name; });
    return lasting;
  }
  archive.within("cache", [&] {
    for (size_t body = 1; body < scene.bodies.size(); ++body) {
      if (scene.bodies[body].dynamics)
        rigid_fields(archive, body, lasting.rigid_bodies[scene.bodies[body].id]);
    }
    if (has_frame) read_caches(archive, scene, lasting);
  });
  return lasting;
}

}  // namespace muslin::snapshot
