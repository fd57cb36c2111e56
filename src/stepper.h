// Steps the worlds of one backend: a batch, or a world alone. It puts steps on the backend without waiting,
// keeps their poses, and at the next wait has any world that stalled make up for what it missed.
#pragma once

#include "src/world.h"

namespace muslin {

class Stepper {
 public:
  /// The worlds from `first` on.
  struct Range {
    size_t first = 0, count = 0;
    bool operator==(const Range&) const = default;
  };

  /// With `count` empty worlds.
  Stepper(std::shared_ptr<Backend> backend, const muslin_world_def& settings, size_t count);

  [[nodiscard]] const std::shared_ptr<Backend>& backend() const { return backend_; }
  [[nodiscard]] ConstantPool& pool() { return pool_; }
  [[nodiscard]] Range all() const { return {0, worlds_.size()}; }
  /// Unless it is only to be given a target, wait first.
  [[nodiscard]] World& world(size_t index) { return worlds_[index]; }

  /// These throw only if the arguments are wrong, no world could start, or the device fails. What goes wrong
  /// in one world goes to its World::failure.
  void step(Range range, double seconds);
  void enqueue(Range range, double seconds, const Exchange& exchange);
  void wait();

 private:
  /// An array that only grows, and then forgets what it held.
  struct Pooled {
    Allocation memory;
    size_t size = 0;
    bool reserve(Backend& backend, size_t bytes, bool staging = false);
  };

  void push(Range range, double seconds, const Exchange& exchange, size_t most_steps);
  void start_backlog(Range range, double seconds, size_t most_steps);
  void reserve_workspaces(Call& call);
  void launch(size_t slot, const Exchange& exchange, bool host_has_looked);
  void catch_up(std::vector<size_t>& rows);
  void make_up(std::vector<size_t>& rows);
  void leave_room_for_pairs();
  [[nodiscard]] WorldPose* targets(const Pooled& journal, size_t slot, size_t row = 0) const;
  [[nodiscard]] Backlog backlog_of(size_t row) const;
  [[nodiscard]] World& in_row(size_t row) { return worlds_[range_.first + row]; }

  std::shared_ptr<Backend> backend_;
  ConstantPool pool_;
  std::deque<World> worlds_;

  // The backlog: the steps that are enqueued. A *slot* of the journal has the targets of one, and a further
  // slot those of a step that is being made up for.
  Range range_;
  std::vector<double> seconds_;
  std::vector<bool> poses_on_backend_;  ///< For each step: whether the host's journal lacks them.
  size_t most_steps_ = 0;
  Exchange last_exchange_{};
  int target_stride_ = 0;
  size_t summary_stride_ = 0;
  std::vector<size_t> running_;  ///< Rows of the worlds that take part.

  size_t cramped_size_ = SIZE_MAX;  ///< Of workspaces of which fewer than wanted did fit.
  std::vector<Job> jobs_, uploaded_jobs_;
  Pooled journal_, host_journal_, summaries_, host_summaries_, device_jobs_, workspaces_;
};

}  // namespace muslin
