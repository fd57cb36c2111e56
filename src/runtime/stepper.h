// Steps the worlds of one backend: a batch, or a world alone. It puts steps on the backend without waiting,
// and at the next wait has any world that stalled make up for the steps that it missed.
//
// Once a step has been captured in a CUDA graph, steps may happen at any time without the host. From then on
// every call on a world first looks for replays, and every change is handed to the backend at once.
#pragma once

#include "src/runtime/world.h"

namespace muslin {

class Stepper {
 public:
  /// With `count` empty worlds.
  Stepper(std::shared_ptr<Backend> backend, const muslin_world_def& settings, size_t count);

  [[nodiscard]] const std::shared_ptr<Backend>& backend() const { return backend_; }
  [[nodiscard]] ConstantPool& pool() { return pool_; }
  [[nodiscard]] WorldRange all() const { return {0, worlds_.size()}; }
  /// Wait first, and publish any change.
  [[nodiscard]] World& world(size_t index) { return worlds_[index]; }

  /// For a batch: what its worlds are reset to. It must stay as it is.
  void set_model(World& model);

  /// Does not wait, unless there are graphs.
  void set_target(size_t index, muslin_body_id body, const muslin_pose& pose);

  /// These throw only if the arguments are wrong, no world could start, a capture is in the way, or the
  /// device fails. What goes wrong in one world goes to its StepDriver::failure.
  void step(WorldRange range, double seconds);
  void enqueue(WorldRange range, double seconds, const Exchange& exchange, const StreamOrder& order = {});
  void wait();
  /// Waits; if no step was enqueued, it gets the worlds ready for a capture instead.
  void wait_or_prepare(WorldRange range);
  /// Waits, and refuses a capture even if no step is enqueued.
  void wait_for_change();

  /// Hands changes to the backend now if a graph may need them.
  void publish(WorldRange range) noexcept;

 private:
  /// What the worlds of a call ask of it.
  struct Demands {
    size_t bodies = 0, vertices = 0;
    double min_substep = kLargestValue;
    bool steps_on_host = false;  ///< In some world.
    bool has_job = false;
    bool needs_host = false;  ///< After each step.

    void check(const Exchange& exchange) const;
  };

  [[nodiscard]] bool is_asynchronous() const { return backend_->device_index() >= 0; }
  [[nodiscard]] Demands demands_of(WorldRange range) const;
  void check_orders(WorldRange range, const Exchange& exchange) const;
  [[nodiscard]] bool job_is_current(size_t index) const;
  void renew_job(size_t index);
  WorldRange prepare(WorldRange range, double seconds);
  void upload_targets(WorldRange range);
  void upload_later_targets(bool are_overridden);
  void hand_over(WorldRange range);
  void push(WorldRange range, double seconds, const Exchange& exchange, const StreamOrder& order);
  void capture(WorldRange range, double seconds, const Exchange& exchange, const StreamOrder& order);
  void launch(Call call, const Demands& demands, double seconds, const Exchange& exchange,
              const StreamOrder& order);
  void catch_up(WorldRange range);
  void take_summaries();
  void make_up();
  void leave_room_for_pairs(WorldRange range);

  std::shared_ptr<Backend> backend_;
  ConstantPool pool_;
  std::deque<World> worlds_;
  HostRoster roster_;
  const Instance* model_ = nullptr;

  /// What the stepper keeps for each world.
  struct Account {
    long long call_count = 0;  ///< Of its ledger, when the host last looked.
    long long resets = 0;      ///< Likewise.
    Ledger ledger{};           ///< While it catches up,
    bool was_called = false;   ///< if there has been a call.
    bool has_new_target = false;
  };
  std::vector<Account> accounts_;
  std::vector<size_t> with_new_targets_, behind_;
  std::vector<MakeUp> make_ups_;

  int captured_team_count_ = 0;
  bool enqueues_ = false;  ///< Whether the caller has ever stepped without waiting.
  int enqueued_ = 0;       ///< Steps since the last wait, all of these worlds:
  WorldRange range_;
  Demands demands_;
  Call call_{};
};

}  // namespace muslin
