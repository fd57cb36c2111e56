#include <bit>
#include <numeric>

#include "kernels/cpu/thread_pool.h"
#include "kernels/search/pair_list.h"
#include "src/simulation.h"

namespace muslin {
namespace {

using NodeArray = std::pair<Float4 * State::*, Float4 NodeMemory::*>;
constexpr std::array<NodeArray, 9> kNodeArrays = {{{&State::position, &NodeMemory::position},
                                                   {&State::remainder, &NodeMemory::remainder},
                                                   {&State::velocity, &NodeMemory::velocity},
                                                   {&State::acceleration, &NodeMemory::acceleration},
                                                   {&State::aim, &NodeMemory::aim},
                                                   {&State::searched_at, &NodeMemory::searched_at},
                                                   {&State::travel, &NodeMemory::travel},
                                                   {&State::move, &NodeMemory::move},
                                                   {&State::rested_at, &NodeMemory::rested_at}}};

/// The host's copy of a model's trees, which finds features by name.
class Leaves {
 public:
  Leaves(Backend& backend, const Layout& layout) : owners_(layout.owners) {
    for (int set = 0; set < kFeatureSetCount; ++set) {
      const Tree& tree = layout.job.model.trees[set];
      features[set] = download(backend, tree.features, tree.count);
      for (int slot = 0; slot < tree.count; ++slot) {
        const FeatureName name = name_of(static_cast<FeatureSet>(set), slot);
        std::vector<int>& slots = slots_[set][name.owner];
        slots.resize(std::max<size_t>(slots.size(), name.index + 1));
        slots[name.index] = slot;
      }
    }
  }

  [[nodiscard]] FeatureName name_of(FeatureSet set, int slot) const {
    return {set, owners_[features[set][slot].owner].id(), features[set][slot].index};
  }
  /// -1 if there is no such feature.
  [[nodiscard]] int slot_of(const FeatureName& name) const {
    const auto found = slots_[name.set].find(name.owner);
    const bool exists =
        found != slots_[name.set].end() && name.index >= 0 && name.index < std::ssize(found->second);
    return exists ? found->second[name.index] : -1;
  }

  std::array<std::vector<Feature>, kFeatureSetCount> features;

 private:
  const std::vector<Owner>& owners_;
  std::array<std::unordered_map<uint32_t, std::vector<int>>, kFeatureSetCount> slots_;
};

struct ListedPair {
  int search, query;
  KeptPair kept;

  [[nodiscard]] auto place() const { return std::tie(search, query, kept.partner); }
};

/// In the order in which a search lists them.
std::vector<ListedPair> list_pairs(const Model& model, const Leaves& leaves,
                                   const std::vector<PairMemory>& pairs) {
  std::vector<ListedPair> listed;
  for (const PairMemory& pair : pairs) {
    const Search* const end = model.searches + model.search_count;
    const Search* search = std::find_if(model.searches, end, [&](const Search& one) {
      return one.queries == pair.query.set && one.targets == pair.target.set;
    });
    if (search == end) continue;
    ListedPair entry = {static_cast<int>(search - model.searches),
                        leaves.slot_of(pair.query),
                        {pair.force, pair.sticks, pair.stop, leaves.slot_of(pair.target)}};
    if (entry.query < 0 || entry.kept.partner < 0) continue;
    if (search->queries == search->targets && entry.query > entry.kept.partner) {
      std::swap(entry.query, entry.kept.partner);
      entry.kept.memory = record(-xyz(pair.force), pair.force.w);
    }
    listed.push_back(entry);
  }
  std::stable_sort(listed.begin(), listed.end(),
                   [](const ListedPair& a, const ListedPair& b) { return a.place() < b.place(); });
  return listed;
}

}  // namespace

void Simulation::write_nodes(const Scene& scene, const SolverMemory& memory) {
  const Layout& layout = *layout_;
  const State& state = arrays_.job.state;
  NodeMemory padding{};
  padding.searched_at.w = 1;
  padding.rested_at.w = 1;
  std::vector<NodeMemory> nodes(layout.job.model.node_count, padding);
  for (size_t k = 0; k < layout.node_of.size(); ++k) {
    if (layout.node_of[k] == Numbering::kUnused) continue;
    nodes[layout.node_of[k]] = memory.nodes[k];
    nodes[layout.node_of[k]].position.w = 0;
  }
  std::vector<Float4> values(nodes.size());
  for (size_t cloth = 0; cloth < scene.cloths.size(); ++cloth) {
    layout.numbering.for_each_node(cloth, [&](size_t vertex, int node) {
      const double mass = scene.cloths[cloth].material[vertex].mass;
      nodes[node].position.w = static_cast<float>(1 / mass);
      values[node].w = static_cast<float>(mass);
    });
  }
  for (size_t node = 0; node < nodes.size(); ++node)
    values[node] = record(xyz(nodes[node].move), values[node].w);
  upload(backend_, state.guess, values);
  for (const auto& [array, member] : kNodeArrays) {
    for (size_t node = 0; node < nodes.size(); ++node) values[node] = nodes[node].*member;
    upload(backend_, state.*array, values);
  }
  std::vector<uint32_t> pressed(nodes.size());
  for (size_t node = 0; node < nodes.size(); ++node) pressed[node] = nodes[node].pressed;
  upload(backend_, state.pressed, pressed);
}

void Simulation::write_loads(const std::vector<std::array<long long, 6>>& loads) {
  const Job& job = arrays_.job;
  for (int k = 0; k < std::ssize(loads); ++k) {
    const int grip = k - job.model.load_count;
    backend_.upload(grip < 0 ? job.state.loads + k : &job.state.grips[grip].load, loads[k].data(),
                    sizeof(BodyLoad));
  }
}

/// Runs the last phases of a search on the host, as if it had found these pairs.
void Simulation::write_pairs(const std::vector<PairMemory>& pairs) {
  if (pairs.empty()) return;
  Leaves leaves(backend_, *layout_);
  const std::vector<ListedPair> listed = list_pairs(arrays_.job.model, leaves, pairs);
  const auto count = static_cast<int>(listed.size());
  if (count > arrays_.job.state.pair_capacity) reserve_pairs(count + count / 4);

  Job host = arrays_.job;
  Model& model = host.model;
  const auto on_host = [&](auto*& array, size_t size) {
    auto values = download(backend_, array, size);
    array = values.data();
    return values;
  };
  const auto surfaces = on_host(host.state.surfaces, model.node_count);
  const auto anchors = on_host(host.state.anchors, model.node_count);
  const auto rest_position = on_host(model.rest_position, model.vertex_count);
  const auto rest_normal = on_host(model.rest_normal, model.vertex_count);
  for (int set = 0; set < kFeatureSetCount; ++set) model.trees[set].features = leaves.features[set].data();

  std::vector<int> starts(model.query_count + 1);
  std::vector<KeptPair> kept;
  for (const ListedPair& pair : listed) {
    ++starts[model.searches[pair.search].first_query + pair.query + 1];
    kept.push_back(pair.kept);
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<PairBlock> blocks(padded(count) / kBlock);
  host.state.query_start = host.state.kept_start = starts.data();
  host.state.kept = kept.data();
  host.state.pairs = blocks.data();
  const FloatMode mode;
  for (int pair = 0; pair < count; ++pair) {
    const auto& [search, query, own] = listed[pair];
    const Search& sets = model.searches[search];
    int node[4][1];
    scalar::set_nodes(node, 0, sets, leaves.features[sets.queries][query],
                      leaves.features[sets.targets][own.partner]);
    const float separation =
        scalar::pair_separation(model, sets, node, 0, scalar::pair_thickness<float>(host.state, node, 0));
    scalar::write_pair(host,
                       {search, query, pair - starts[sets.first_query + query], own.partner, separation});
  }
  for (int pair = count; pair < padded(count); ++pair) scalar::pad_pair(host.state, pair, count - 1);

  const auto node_of = [&](int entry) {
    return blocks[entry / (4 * kBlock)].node[entry % 4][entry / 4 % kBlock];
  };
  std::vector<int> incidence_start(model.node_count + 1);
  for (int entry = 0; entry < 4 * count; ++entry) ++incidence_start[node_of(entry)];
  std::partial_sum(incidence_start.begin(), incidence_start.end(), incidence_start.begin());
  std::vector<int> incidences(4 * listed.size());
  for (int entry = 4 * count - 1; entry >= 0; --entry) incidences[--incidence_start[node_of(entry)]] = entry;

  const State& state = arrays_.job.state;
  upload(backend_, state.kept_start, starts);
  upload(backend_, state.pairs, blocks);
  upload(backend_, state.incidence_start, incidence_start);
  upload(backend_, state.incidences, incidences);
  own_control().progress.pair_count = count;
}

std::vector<PairMemory> Simulation::read_pairs() const {
  const auto& [model, state, command] = arrays_.job;
  const int count = control().progress.pair_count;
  if (count == 0 || control().progress.outcome == Outcome::kBlownUp) return {};
  const Leaves leaves(backend_, *layout_);
  const std::vector<PairBlock> blocks = download(backend_, state.pairs, padded(count) / kBlock);
  const std::vector<int> starts = download(backend_, state.kept_start, model.query_count + 1);
  std::vector<PairMemory> pairs;
  pairs.reserve(count);
  for (const Search& search : std::span(model.searches, model.search_count)) {
    for (int query = 0; query < model.trees[search.queries].count; ++query) {
      for (int pair = starts[search.first_query + query]; pair < starts[search.first_query + query + 1];
           ++pair) {
        const PairBlock& block = blocks[pair / kBlock];
        const int lane = pair % kBlock;
        // A pair that does not press has whatever its pack left in `sticks`.
        pairs.push_back({leaves.name_of(search.queries, query),
                         leaves.name_of(search.targets, block.partner[lane]), block.memory[lane],
                         block.memory[lane].w > 0 ? block.sticks[lane] : 0, block.stop[lane]});
      }
    }
  }
  return pairs;
}

SolverMemory Simulation::read_memory() const {
  const Layout& layout = *layout_;
  const State& state = arrays_.job.state;
  const Progress& progress = control().progress;
  SolverMemory memory = {layout.schedule,
                         layout.origin,
                         control().clock,
                         layout.epoch,
                         std::vector<NodeMemory>(layout.node_of.size()),
                         layout.shifts,
                         layout.stitch_times,
                         read_pairs(),
                         progress.list_valid != 0,
                         progress.horizon,
                         progress.age,
                         progress.leeway_share,
                         progress.calm,
                         {},
                         0};
  if (is_asleep()) {
    const auto keep = [&](const BodyLoad& load) { memory.loads.push_back(std::to_array(load.value)); };
    for (const BodyLoad& load : std::span(in_summary(state.loads), layout.job.model.load_count)) keep(load);
    for (const Grip& grip : read_grips()) keep(grip.load);
    memory.pin_lag = std::bit_cast<float>(control().pin_lag);
  }
  const auto gather = [&](const auto& values, auto member) {
    for (size_t k = 0; k < layout.node_of.size(); ++k) {
      if (layout.node_of[k] != Numbering::kUnused) memory.nodes[k].*member = values[layout.node_of[k]];
    }
  };
  for (const auto& [array, member] : kNodeArrays)
    gather(download(backend_, state.*array, layout.start.size()), member);
  gather(download(backend_, state.pressed, layout.start.size()), &NodeMemory::pressed);
  gather(layout.start, &NodeMemory::start);
  return memory;
}

}  // namespace muslin
