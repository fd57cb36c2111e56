// Keeps a scene and its copy on the backend in agreement. Changes to the scene are only marked, and reach the
// backend together before the next step.
#pragma once

#include "src/runtime/diagnostics.h"

namespace muslin {

/// What the next step has to do first. Each includes those before it.
enum class Stale : int { kNothing, kHolders, kAnchors, kLayout, kStart };

/// The part of a world that is on the host.
struct WorldRecord {
  muslin_world_def settings{};
  Scene scene;
  Diagnostics diagnostics;
  Stale stale = Stale::kNothing;
  bool broad_phase_is_due = false;  ///< What may touch has changed.
};

/// All that a world is, apart from its backend.
struct WorldImage {
  WorldRecord record;
  LastingState lasting;  ///< With caches, unless the next step lays the world out afresh.
};

class Instance : public WorldRecord {
 public:
  /// The pool must outlive it.
  explicit Instance(ConstantPool& pool) : device_(pool) {}

  /// For what follows from a step. That wakes nothing: the kernels know it, and steps that are enqueued have
  /// to give the same.
  void mark(Stale level) { stale = std::max(stale, level); }
  /// For the caller's changes.
  void change(Stale level);
  /// For one that only Command has to follow.
  void change_command();
  void change_fabric();
  [[nodiscard]] bool has_new_fabric() const { return has_new_fabric_; }
  /// Also clears the slips of internal friction. It needs no fresh layout, so the caches stay.
  void clear_creases(const Cloth& cloth);

  /// Whether `prepare` has work to do.
  [[nodiscard]] bool is_stale() const { return stale != Stale::kNothing || broad_phase_is_due; }
  /// Has bodies that start out overlapping ignore each other, and those that have parted collide again. It is
  /// no part of `prepare`, which also runs after a stall, because results must not depend on stalls.
  void follow_overlaps();
  /// Gets ready for a step of this length.
  void prepare(double seconds);
  /// Whether the last `plan_job` still holds.
  [[nodiscard]] bool job_is_current() const { return job_is_current_ && !is_stale(); }
  const Job& plan_job();
  void reserve_pairs(int count);
  void take_summary(const char* summary);
  /// Returns whether any cloth has torn.
  bool tear();
  /// For a scene that is not dynamic.
  void leave_backend();

  /// These bring the positions or the velocities in Cloth::motion up to date.
  const Cloth& with_positions(muslin_cloth_id cloth);
  const Cloth& with_velocities(muslin_cloth_id cloth);
  void read_all_positions();
  /// For each of its hinges, signed like RestHinge::angle.
  [[nodiscard]] std::vector<float> creases(const Cloth& cloth) const;
  [[nodiscard]] std::vector<muslin_contact> contacts() const;
  [[nodiscard]] DeviceState& device() { return device_; }
  [[nodiscard]] const DeviceState& device() const { return device_; }

  /// Downloads all that a fresh layout needs. Until the next step, neither it nor its copies have to wait for
  /// that.
  void save();
  /// If these throw, nothing has changed. `model` must have the same pool.
  [[nodiscard]] WorldImage image();
  void restore(WorldImage image);
  void copy_from(const Instance& model, bool backend_has_copied = false);

 private:
  void lay_out(const Schedule& schedule);
  LastingState download();

  DeviceState device_;
  /// Without caches. While it is there, it is up to date, and so are Cloth::motion and
  /// Shape::tracking_errors.
  std::shared_ptr<const LastingState> saved_;
  bool job_is_current_ = false;
  bool has_new_fabric_ = false;
};

}  // namespace muslin
