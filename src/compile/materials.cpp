#include "src/compile/materials.h"

#include <bit>

#include "kernels/terms/contact.h"
#include "src/compile/expanses.h"
#include "src/compile/fabric_law.h"

namespace muslin {
namespace {

/// A wider margin makes broad phases rarer and their lists longer. Where it can, it stays so narrow that the
/// lists leave out a flat mesh's own neighbours, which are a triangle's height apart.
constexpr double kMarginPerEdge = 0.14;
constexpr double kMinMarginPerEdge = 0.07;
constexpr double kHeightPerEdge = 0.68;
constexpr double kFinestShape = 0.25;  ///< In edges of the cloth.

/// Under which a fabric's `compression` is measured [Pa].
constexpr double kTestPressure = 4900;

constexpr float kNeverBreaks = 1e30F;

Rows<StitchRow> stitch_rows(const std::vector<Cloth>& cloths, const Numbering& numbering,
                            const std::vector<float>& stitch_times) {
  struct End {
    int partner;
    double stiffness, closed_at;
  };
  std::vector<std::vector<End>> ends(numbering.vertex_count());
  auto time = stitch_times.begin();
  for (size_t index = 0; index < cloths.size(); ++index) {
    const Cloth& cloth = cloths[index];
    const std::vector<int>& node_of = numbering.node_of[index];
    for (size_t k = 0; k < cloth.rest->stitches.size(); ++k) {
      const auto [a, b] = cloth.rest->stitches[k];
      const double closed_at = *time++;
      ends[node_of[a]].push_back({node_of[b], cloth.stitch_stiffness[k], closed_at});
      ends[node_of[b]].push_back({node_of[a], cloth.stitch_stiffness[k], closed_at});
    }
  }
  return {ends, idle_row<StitchRow, &StitchRow::partner>, [](StitchRow& row, int lane, const End& end) {
            row.partner[lane] = end.partner;
            row.stiffness[lane] = static_cast<float>(end.stiffness);
            row.closed_at[lane] = static_cast<float>(end.closed_at);
          }};
}

/// Empty if nothing tears.
std::vector<ValueRow> breaking_rows(const std::vector<Cloth>& cloths, const Rings& rings, bool is_membrane) {
  std::vector<float> squares;
  for (const Cloth& cloth : cloths) {
    for (const RestTriangle& triangle : cloth.rest->triangles) {
      const double strain = cloth.breaking_strain(triangle, is_membrane);
      squares.push_back(strain > 0 ? static_cast<float>((1 + strain) * (1 + strain)) : kNeverBreaks);
    }
  }
  if (squares.empty() || std::ranges::min(squares) == kNeverBreaks) return {};
  return rings.spread(&ValueRow::value, squares, kNeverBreaks);
}

/// See Materials::shared_fractions. It goes by the harmonic mean over a vertex and its neighbours.
std::vector<double> shared_fractions_of(const Cloth& cloth) {
  std::vector<double> count(cloth.material.size(), 1), ratios = count;
  const auto stiffness = [&](int vertex) {
    return cloth.material[vertex].membrane / cloth.material[vertex].mass;
  };
  for (const auto& [a, b] : cloth.rest->edges) {
    ++count[a], ++count[b];
    ratios[a] += stiffness(a) / stiffness(b);
    ratios[b] += stiffness(b) / stiffness(a);
  }
  std::ranges::transform(count, ratios, count.begin(),
                         [](double n, double sum) { return std::min(n / sum, 1.0); });
  return count;
}

double margin_of(const Cloth& cloth) {
  const double edge = cloth.rest->typical_edge;
  const double thickness = std::ranges::max(cloth.fabrics, {}, &Fabric::thickness).thickness;
  return std::clamp((kHeightPerEdge * edge - thickness) / 2, kMinMarginPerEdge * edge, kMarginPerEdge * edge);
}

/// A mesh that is finer than the cloth has many pairs in each millimetre of margin.
double margin_of(const Shape& shape, double cloth_edge) {
  double points = 0;  // in a metre, summed over the faces
  for (const Shape::Part& face : shape.parts->faces) points += 1 / face.spacing;
  const double spacing = points > 0 ? static_cast<double>(shape.parts->faces.size()) / points : cloth_edge;
  return kMarginPerEdge * std::clamp(spacing, cloth_edge * kFinestShape, cloth_edge);
}

template <class Record>
Record record_of(double a, double b, double c, double d) {
  return {static_cast<float>(a), static_cast<float>(b), static_cast<float>(c), static_cast<float>(d)};
}

}  // namespace

FabricArrays::FabricArrays(const std::vector<Cloth>& cloths, const RestMeshArrays& meshes,
                           const std::vector<float>& stitch_times, bool is_membrane)
    : hinge_stiffness(is_membrane ? meshes.hinges.count() : 0),
      hinge_damping(hinge_stiffness.size()),
      stitches(stitch_rows(cloths, meshes.numbering, stitch_times)),
      breaking_stretch(breaking_rows(cloths, meshes.rings, is_membrane)) {
  constexpr float kPaddingMass = 1e-12F;  // a system that can be solved, and that adds to no patch
  lumped.assign(meshes.numbering.vertex_count(), {kPaddingMass, 0, 0, 0});
  expanses.resize(lumped.size());
  shared_fractions.resize(lumped.size());
  hinge_yields.resize(hinge_stiffness.size());
  if (cloths.empty()) fabrics.emplace_back();  // padding reads the first fabric
  for (size_t index = 0; index < cloths.size(); ++index) {
    const Cloth& cloth = cloths[index];
    const std::vector<Expanse<float>> own_expanses = expanses_of(*cloth.rest, piece_count);
    const double sticking = bend_sticking(cloth);
    const std::vector<double> shared = shared_fractions_of(cloth);
    meshes.numbering.for_each_node(index, [&](size_t vertex, int node) {
      const VertexMaterial& own = cloth.material[vertex];
      expanses[node] = own_expanses[vertex];
      shared_fractions[node] = static_cast<float>(shared[vertex]);
      lumped[node] = record_of<LumpedMaterial<float>>(own.mass, own.membrane / own.mass,
                                                      (1 + sticking) * own.bending / own.mass, own.damping);
      mass += own.mass;
    });
    for (const Fabric& fabric : cloth.fabrics) {
      const scalar::Membrane<float> law = membrane_of(fabric, cloth.rest->typical_edge);
      fabrics.push_back(std::bit_cast<FabricLaw>(law));
      is_curved |= is_membrane && law.is_curved();
      limits_strain |= fabric.limit_stiffness > 0;
      is_general |= cloth.fabrics.size() > 1 || limits_strain;
    }
    for (size_t hinge = 0; is_membrane && hinge < cloth.rest->hinges.size(); ++hinge) {
      const int slot = meshes.hinges.slot_of[index][hinge];
      hinge_stiffness[slot] = static_cast<float>(cloth.stiffness_of(cloth.rest->hinges[hinge]));
      hinge_yields[slot] = yield_of(cloth, cloth.rest->hinges[hinge]);
      hinge_damping[slot] =
          static_cast<float>((1 + hinge_yields[slot].sticking) * cloth.damping_of(cloth.rest->hinges[hinge]));
    }
  }
  if (std::ranges::none_of(hinge_yields,
                           [](const auto& yield) { return yield.sticking + yield.crease_fraction > 0; }))
    hinge_yields.clear();
}

void FabricArrays::pack(Packer& packer, Materials& materials) const {
  materials.mass = static_cast<float>(mass);
  materials.piece_count = std::max(piece_count, 1);  // padding is in the first
  materials.limits_strain = limits_strain;
  materials.is_general = is_general;
  materials.is_curved = is_curved;
  materials.fabrics = packer.add(fabrics);
  materials.lumped = packer.add(lumped);
  materials.expanses = packer.add(expanses);
  materials.shared_fractions = packer.add(shared_fractions);
  materials.hinge_yields = packer.add(hinge_yields);
  materials.hinge_stiffness = packer.add(hinge_stiffness);
  materials.hinge_damping = packer.add(hinge_damping);
  if (!stitches.rows.empty()) materials.stitches = packer.add(stitches);
  materials.breaking_stretch = packer.add(breaking_stretch);
}

SurfaceArrays::SurfaceArrays(const Scene& scene, const Numbering& numbering,
                             const PrimitiveArrays& primitives, std::vector<float> radii)
    : point_radius(std::move(radii)) {
  constexpr Surface<float> kPadding = {0, 0, 0, 1};
  surfaces.assign(numbering.vertex_count(), kPadding);
  piles.resize(numbering.vertex_count());
  for (size_t index = 0; index < scene.cloths.size(); ++index) {
    const Cloth& cloth = scene.cloths[index];
    const double margin = margin_of(cloth);
    numbering.for_each_node(index, [&](size_t vertex, int node) {
      const VertexMaterial& own = cloth.material[vertex];
      surfaces[node] = record_of<Surface<float>>(0, own.thickness / 2, own.friction, margin);
      piles[node] = {static_cast<float>(scalar::packing_of(own.compression) / std::cbrt(kTestPressure) *
                                        own.thickness / 2),
                     static_cast<float>(own.damping)};
    });
  }
  const double cloth_edge = longest_typical_edge(scene);
  for (const Body& body : scene.bodies) {
    squeeze_forces.push_back(body.dynamics || body.id == 0 ? 0 : static_cast<float>(body.squeeze_force));
    for (const Shape& shape : body.shapes) {
      const double friction = shape.friction.value_or(body.friction);
      const double margin = margin_of(shape, cloth_edge);
      surfaces.insert(surfaces.end(), shape.points.size(),
                      record_of<Surface<float>>(shape.radius + shape.margin, 0, friction, margin));
    }
  }
  surfaces.resize(padded(surfaces.size()), kPadding);
  piles.resize(surfaces.size());

  for (const std::vector<Primitive>& set : primitives.sets) {
    for (const Primitive& primitive : set) {
      float& most = reach.emplace_back();
      for (const int node : primitive.node) {
        const float as_point = node < std::ssize(point_radius) ? point_radius[node] : 0;
        most = std::max({most, surfaces[node].radius + surfaces[node].half_thickness, as_point});
      }
    }
  }
}

void SurfaceArrays::pack(Packer& packer, Materials& materials) const {
  materials.surfaces = packer.add(surfaces);
  materials.piles = packer.add(piles);
  materials.squeeze_forces = packer.add(squeeze_forces);
  materials.reach = packer.add(reach);
  materials.point_radius = packer.add(point_radius);
}

}  // namespace muslin
