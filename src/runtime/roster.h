// The host's side of a Roster: it owns the arrays, and uploads only what has changed.
#pragma once

#include <span>

#include "src/runtime/device_memory.h"

namespace muslin {

/// The worlds from `first` on.
struct WorldRange {
  size_t first = 0, count = 0;

  [[nodiscard]] size_t end() const { return first + count; }
  [[nodiscard]] bool contains(size_t world) const { return world >= first && world < end(); }
  /// Grows to take in the world.
  void include(size_t world) {
    const size_t last = count == 0 ? world : std::max(world, end() - 1);
    first = count == 0 ? world : std::min(world, first);
    count = last + 1 - first;
  }
  bool operator==(const WorldRange&) const = default;
};

/// The steps that a stalled world has to make up for.
struct Backlog {
  long long pending = 0;
  int count = 0;  ///< Of those, the journal has kept so many.
  const JournalEntry* entries = nullptr;
  const WorldPose* all_targets = nullptr;
  size_t world_count = 0, body_stride = 0;

  [[nodiscard]] const JournalEntry& entry(int step) const { return entries[step * world_count]; }
  /// For each body.
  [[nodiscard]] const WorldPose* targets(int step) const {
    return all_targets + step * world_count * body_stride;
  }
};

/// So many steps can be enqueued without a wait. The header states it.
inline constexpr int kMaxEnqueuedSteps = 64;

class HostRoster {
 public:
  HostRoster(Backend& backend, size_t world_count);

  /// Makes room for so many bodies in a world. No step may be pending. A long journal serves graphs, whose
  /// replays no wait has to interrupt. Returns true if the targets have been lost.
  bool reserve(int body_count, bool long_journal);
  /// For a batch, before its first step. The job is empty if the backend cannot reset worlds to it.
  void set_model(const Job& job, int body_count);
  [[nodiscard]] bool has_model() const { return roster_.model.exists(); }
  void set_job(size_t world, const Job& job);
  [[nodiscard]] const Job& job(size_t world) const { return jobs_[world]; }

  /// A call for these worlds with its sizes, but no step yet.
  [[nodiscard]] Call plan_call(WorldRange range) const;
  /// If a workspace for each team is too much, the worlds take turns with fewer.
  void reserve_workspaces(int team_count);
  /// Returns whether there was anything to upload.
  bool upload();
  [[nodiscard]] bool is_ready() const { return is_uploaded_ && roster_.workspace_count > 0; }

  /// Has write(world, row) fill in the zeroed rows of Roster::targets, and uploads them. Each step since the
  /// last wait needs a `slot` of its own.
  template <class Write>
  void upload_targets(WorldRange range, int slot, const Write& write) {
    const size_t stride = roster_.body_stride;
    WorldPose* rows = host_targets_.as<WorldPose>() + (slot * jobs_.size() + range.first) * stride;
    std::fill_n(rows, range.count * stride, WorldPose{});
    for (size_t row = 0; row < range.count; ++row) write(range.first + row, rows + row * stride);
    backend_.upload(roster_.targets + range.first * stride, rows, range.count * stride * sizeof(WorldPose));
  }
  const MakeUp* upload_make_ups(const std::vector<MakeUp>& make_ups);

  [[nodiscard]] bool has_summaries() const { return summaries_ != nullptr; }

  // These wait for the backend.
  /// Whether there has been a call since it last returned true.
  bool was_called();
  void fetch_summaries(WorldRange range);
  void fetch_journal(long long step_count);

  [[nodiscard]] const Ledger& ledger(size_t world) const {
    return *reinterpret_cast<const Ledger*>(row(world));
  }
  [[nodiscard]] const char* summary(size_t world) const { return row(world) + sizeof(Ledger); }
  [[nodiscard]] Backlog backlog(size_t world, long long pending) const;
  void clear_pending(size_t world);

 private:
  [[nodiscard]] const char* row(size_t world) const {
    return host_summaries_.as<char>() + world * roster_.summary_stride;
  }
  void reserve_summaries(size_t size);

  Backend& backend_;
  Roster roster_{};
  bool is_uploaded_ = false;
  std::vector<Job> jobs_;
  WorldRange changed_jobs_;
  size_t cramped_size_ = SIZE_MAX;  ///< Of workspaces of which fewer than wanted did fit.
  std::vector<JournalEntry> journal_entries_;
  std::vector<WorldPose> journal_targets_;

  Roster* on_backend_ = nullptr;
  MakeUp* make_ups_ = nullptr;
  Allocation fixed_, journal_, summaries_;
  GrowingArray host_targets_, host_summaries_, workspaces_;
};

}  // namespace muslin
