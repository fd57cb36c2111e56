#include "kernels/stages/contact.h"
#include "src/simulation.h"

namespace muslin {

std::vector<Vector3> Simulation::read_vertices() const {
  const Model& model = arrays_.job.model;
  const std::vector<Float4> position = download(backend_, arrays_.job.state.position, model.vertex_count);
  std::vector<Vector3> vertices(model.given_count, Vector3::Zero());
  for (size_t k = 0; k < vertices.size(); ++k) {
    if (layout_->node_of[k] != Numbering::kUnused) vertices[k] = xyz(position[layout_->node_of[k]]);
  }
  return vertices;
}

std::vector<double> Simulation::read_room(const Scene& scene) const {
  constexpr double kShareOfGap = 1.0 / 3;  // both sides may move
  const Job& job = arrays_.job;
  const int count = control().progress.pair_count;
  const std::vector<PairBlock> blocks = download(backend_, job.state.pairs, padded(count) / kBlock);
  const std::vector<Float4> position = download(backend_, job.state.position, job.model.node_count);
  std::vector<double> gaps(position.size(), kLargestValue);
  for (int pair = 0; pair < count; ++pair) {
    const PairBlock& block = blocks[pair / kBlock];
    const int lane = pair % kBlock;
    const auto x = scalar::gather_nodes<float>(position.data(), block.node, lane);
    const double gap =
        std::abs(scalar::closest(x.xyz, block.kind[lane], block.depth[lane]).distance - block.radius[lane]);
    for (const auto& nodes : block.node) gaps[nodes[lane]] = std::min(gaps[nodes[lane]], gap);
  }
  // What is not listed is at least half a thickness away.
  std::vector<double> room;
  for (const Cloth& cloth : scene.cloths) {
    for (const VertexMaterial& vertex : cloth.material) {
      const int node = layout_->node_of[room.size()];
      room.push_back(node == Numbering::kUnused ? 0
                                                : kShareOfGap * std::min(gaps[node], vertex.thickness / 2));
    }
  }
  return room;
}

void Simulation::take_over_step(const Simulation& other) {
  const Job& from = other.arrays_.job;
  Job& job = arrays_.job;
  const int pair_count = control().progress.pair_count;
  reserve_pairs(other.pair_capacity());
  summary_ = other.summary_;
  own_control().progress.pair_count = pair_count;
  own_control().progress.list_valid = 0;
  own_control().progress.calm = 0;
  backend_.upload(job.state.control, summary_.data(), job.state.summary_size);
  backend_.copy(job.state.motions, from.state.motions, job.model.body_count * sizeof(BodyMotion));
  job.command.grips_work = from.command.grips_work;
}

}  // namespace muslin
