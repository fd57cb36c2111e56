#include "src/runtime/roster.h"

#include <cstring>

#include "kernels/host.h"

namespace muslin {
namespace {

/// A long journal takes about this many bytes, within these numbers of steps. The manual states them.
constexpr size_t kLongJournalSize = size_t{16} << 20U;
constexpr size_t kMaxJournalLength = 4096;

}  // namespace

HostRoster::HostRoster(Backend& backend, size_t world_count) : backend_(backend), jobs_(world_count) {
  roster_.world_count = static_cast<int>(world_count);
}

bool HostRoster::reserve(int body_count, bool long_journal) {
  const size_t worlds = jobs_.size();
  if (!fixed_) {
    fixed_ = allocate_arrays(backend_, [&](Arena& arena) {
      arena.take(on_backend_, 1);
      arena.take(roster_.jobs, worlds);
      arena.take(roster_.ledgers, worlds);
      arena.take(make_ups_, worlds);
    });
  }
  reserve_summaries(0);

  Roster grown = roster_;
  grown.body_stride = std::max({roster_.body_stride, roster_.model_body_count, body_count});
  const size_t poses = worlds * grown.body_stride;
  const int slots = backend_.device_index() < 0 ? 1 : kMaxEnqueuedSteps;
  const size_t length = std::min(kLongJournalSize / (poses * sizeof(WorldPose)), kMaxJournalLength);
  grown.journal_length = std::max(slots, long_journal ? static_cast<int>(length) : 0);
  if (grown.body_stride == roster_.body_stride && grown.journal_length <= roster_.journal_length)
    return false;

  host_targets_.grow(backend_, slots * poses * sizeof(WorldPose), true);
  journal_ = allocate_arrays(backend_, [&](Arena& arena) {
    arena.take(grown.targets, poses);
    arena.take(grown.journal, grown.journal_length * worlds);
    arena.take(grown.journal_targets, grown.journal_length * poses);
  });
  roster_ = grown;
  is_uploaded_ = false;
  return true;
}

void HostRoster::reserve_summaries(size_t size) {
  const size_t stride = sizeof(Ledger) + size;
  if (stride <= roster_.summary_stride) return;
  Allocation summaries = allocate(backend_, jobs_.size() * stride);
  host_summaries_.grow(backend_, jobs_.size() * stride, true);
  summaries_ = std::move(summaries);
  roster_.summaries = summaries_.get();
  roster_.summary_stride = stride;
  is_uploaded_ = false;
}

void HostRoster::set_model(const Job& job, int body_count) {
  roster_.model = job;
  roster_.model_body_count = body_count;
  is_uploaded_ = false;
}

void HostRoster::set_job(size_t world, const Job& job) {
  if (job.exists()) {
    reserve_summaries(job.state.summary_size);
    roster_.workspace_size = std::max(roster_.workspace_size, host::workspace_size(job));
    if (job.may_reset) {
      const Job after_reset = {roster_.model.model, job.state, job.contacts, true};
      roster_.workspace_size = std::max(roster_.workspace_size, host::workspace_size(after_reset));
    }
    roster_.workspace_count = static_cast<int>(workspaces_.size() / roster_.workspace_size);
  }
  jobs_[world] = job;
  changed_jobs_.include(world);
  is_uploaded_ = false;
}

Call HostRoster::plan_call(WorldRange range) const {
  Call call{};
  call.roster = on_backend_;
  call.first = static_cast<int>(range.first);
  call.count = static_cast<int>(range.count);
  for (const Job& job : std::span(jobs_).subspan(range.first, range.count)) {
    call.max_vertices = std::max(call.max_vertices, job.model.vertex_count);
    call.max_loop = std::max({call.max_loop, job.model.hinge_count, job.model.node_count});
  }
  call.team_count = backend_.team_count(call);
  return call;
}

void HostRoster::reserve_workspaces(int team_count) {
  const size_t size = roster_.workspace_size;
  if (size == 0 || roster_.workspace_count >= (size == cramped_size_ ? 1 : team_count)) return;
  is_uploaded_ = false;
  roster_.workspace_count = 0;
  workspaces_ = {};  // its memory can go first
  for (;; team_count /= 2) {
    try {
      workspaces_.grow(backend_, size * team_count);
      break;
    } catch (const DeviceOutOfMemory&) {
      if (team_count == 1) throw;
      cramped_size_ = size;
    }
  }
  roster_.workspaces = workspaces_.as<char>();
  roster_.workspace_count = team_count;
}

bool HostRoster::upload() {
  if (is_uploaded_ || !fixed_) return false;
  if (changed_jobs_.count > 0) {
    backend_.upload(roster_.jobs + changed_jobs_.first, &jobs_[changed_jobs_.first],
                    changed_jobs_.count * sizeof(Job));
  }
  backend_.upload(on_backend_, &roster_, sizeof roster_);
  changed_jobs_ = {};
  is_uploaded_ = true;
  return true;
}

const MakeUp* HostRoster::upload_make_ups(const std::vector<MakeUp>& make_ups) {
  muslin::upload(backend_, make_ups_, make_ups);
  return make_ups_;
}

bool HostRoster::was_called() {
  int flag = 0;
  backend_.download(&flag, &on_backend_->was_called, sizeof flag);
  if (flag != 0) is_uploaded_ = false;  // the next upload lowers it
  return flag != 0;
}

void HostRoster::fetch_summaries(WorldRange range) {
  const size_t stride = roster_.summary_stride;
  backend_.download(host_summaries_.as<char>() + range.first * stride,
                    roster_.summaries + range.first * stride, range.count * stride);
}

void HostRoster::fetch_journal(long long step_count) {
  const size_t entries = std::min<long long>(step_count, roster_.journal_length) * jobs_.size();
  journal_entries_ = download(backend_, roster_.journal, entries);
  journal_targets_ = download(backend_, roster_.journal_targets, entries * roster_.body_stride);
}

Backlog HostRoster::backlog(size_t world, long long pending) const {
  if (pending == 0) return {};
  const size_t stride = roster_.body_stride;
  return {pending,
          static_cast<int>(std::min<long long>(pending, roster_.journal_length)),
          &journal_entries_[world],
          &journal_targets_[world * stride],
          jobs_.size(),
          stride};
}

void HostRoster::clear_pending(size_t world) {
  const long long none = 0;
  backend_.upload(&roster_.ledgers[world].pending, &none, sizeof none);
}

}  // namespace muslin
