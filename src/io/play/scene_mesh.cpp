#include "src/io/play/scene_mesh.h"

namespace muslin::io {

SceneMesh::SceneMesh(const Scene& scene, const SceneWorld& world) : scene_(scene), world_(world) {
  start_whole();
}

void SceneMesh::start_whole() {
  numbers_.clear();
  vertex_count_ = 0;
  for (const Cloth& cloth : scene_.cloths) {
    for (uint32_t& number : numbers_.emplace_back(cloth.mesh.vertex_count())) number = vertex_count_++;
  }
  versions_.assign(scene_.cloths.size(), 0);
  torn_cloths_.clear();
  topology_ = whole_topology(scene_.cloths);
}

void SceneMesh::number_new_vertex(uint32_t cloth) {
  numbers_[cloth].push_back(vertex_count_++);
  torn_cloths_.push_back(cloth);
}

bool SceneMesh::restore(const std::vector<uint32_t>& torn_cloths) {
  start_whole();
  return std::ranges::all_of(torn_cloths, [&](uint32_t cloth) {
    if (cloth >= numbers_.size() || numbers_[cloth].size() >= world_.info(cloth).vertex_count) return false;
    number_new_vertex(cloth);
    return true;
  });
}

void SceneMesh::follow_tears() {
  std::shared_ptr<Topology> torn;
  size_t first_corner = 0;
  for (uint32_t cloth = 0; cloth < numbers_.size(); ++cloth) {
    const muslin_cloth_info info = world_.info(cloth);
    const std::vector<uint32_t>& numbers = numbers_[cloth];
    if (info.topology_version != versions_[cloth]) {
      if (!torn) torn = std::make_shared<Topology>(*topology_);
      while (numbers.size() < info.vertex_count) number_new_vertex(cloth);
      torn->parents.resize(vertex_count_);
      const std::vector<uint32_t> parents = world_.parents(cloth);
      for (size_t vertex = 0; vertex < parents.size(); ++vertex)
        torn->parents[numbers[vertex]] = numbers[parents[vertex]];
      const std::vector<uint32_t> corners = world_.triangles(cloth);
      for (size_t i = 0; i < corners.size(); ++i) torn->triangles[first_corner + i] = numbers[corners[i]];
      versions_[cloth] = info.topology_version;
    }
    first_corner += scene_.cloths[cloth].mesh.triangles.size();
  }
  if (torn) topology_ = std::move(torn);
}

void SceneMesh::fill(Frame& frame) {
  follow_tears();
  frame.topology = topology_;
  frame.positions.resize(size_t{3} * vertex_count_);
  frame.held.resize(scene_.grippers.empty() ? 0 : vertex_count_);
  for (size_t cloth = 0; cloth < numbers_.size(); ++cloth) {
    const std::vector<uint32_t>& numbers = numbers_[cloth];
    const std::vector<float> positions = world_.positions(cloth);
    for (size_t vertex = 0; vertex < numbers.size(); ++vertex)
      std::copy_n(&positions[3 * vertex], 3, &frame.positions[size_t{3} * numbers[vertex]]);
    if (frame.held.empty()) continue;
    const std::vector<int32_t> holders = world_.holders(cloth);
    for (size_t vertex = 0; vertex < numbers.size(); ++vertex) frame.held[numbers[vertex]] = holders[vertex];
  }
}

}  // namespace muslin::io
