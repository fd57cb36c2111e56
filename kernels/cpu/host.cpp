#include "kernels/host.h"

#include <numeric>
#include <vector>

#include "kernels/cpu/thread_pool.h"
#include "kernels/solvers/solvers.h"
#include "kernels/step/exchange.h"
#include "kernels/step/program.h"

namespace muslin::host {

bool is_given(const WorldPose& pose) { return scalar::is_given(pose); }

double count_substeps(double seconds, double max_substep) {
  return scalar::count_substeps(seconds, max_substep);
}

size_t workspace_size(const Job& job) {
  size_t size = 0;
  scalar::with_solver(job.model.method, [&]<class Solver>() {
    Task task;
    static_cast<Job&>(task) = job;
    Solver solver;
    size = scalar::carve_workspace(nullptr, task, solver);
  });
  return size;
}

void list_pairs(Job& job, std::span<const ListedPair> pairs) {
  const Model& model = job.model;
  ContactCache& contacts = job.contacts;
  const auto count = static_cast<int>(pairs.size());
  std::vector<PairHistory> history;
  for (const ListedPair& pair : pairs) {
    ++contacts.query_start[model.searches[pair.search].first_query + pair.query + 1];
    history.push_back(pair.history);
  }
  std::partial_sum(contacts.query_start + 0, contacts.query_start + (model.query_count + 1),
                   contacts.query_start + 0);

  BroadPhaseWorkspace work{};
  work.query_start = contacts.query_start;
  work.history.data = history.data();
  const FloatMode mode;
  for (int index = 0; index < count; ++index) {
    const ListedPair& pair = pairs[index];
    const PairSearch& search = model.searches[pair.search];
    const Primitive& query = model.bvhs[search.queries].primitives[pair.query];
    const Primitive& target = model.bvhs[search.targets].primitives[pair.history.partner];
    int node[4][1];
    scalar::set_nodes(node, 0, search, query, target);
    const float distance = scalar::contact_distance_of(model, search, node, query.owner == target.owner,
                                                       scalar::pair_thickness<float>(model, node, 0));
    const int rank = index - contacts.query_start[search.first_query + pair.query];
    scalar::write_pair(model, job.state, work, contacts,
                       {pair.search, pair.query, rank, pair.history.partner, distance});
  }
  for (int query = 0; query < model.query_count; ++query) scalar::carry_history(contacts, work, query);
  for (int index = count; index < scalar::whole_blocks(count); ++index)
    scalar::pad_pair(contacts.pairs, index, count - 1);
}

PairGeometry geometry_of(const PairBlock& block, int lane, const PointMass<float>* positions) {
  const auto x = scalar::gather_nodes<float>(positions, block.node, lane);
  const auto nearest = scalar::closest(x.xyz, static_cast<float>(block.kind[lane]), block.depth[lane]);
  return {scalar::point_on_cloth(x, nearest.weights), nearest.normal, nearest.distance - block.radius[lane]};
}

}  // namespace muslin::host
