// A world on its backend: the half of a Job that steps change, and the constants that go with it. Calls that
// take a scene need one with the parts that it was loaded with.
#pragma once

#include "src/runtime/named_pairs.h"
#include "src/runtime/pair_store.h"

namespace muslin {

class DeviceState {
 public:
  explicit DeviceState(ConstantPool& pool) : pool_(pool), backend_(pool.backend()) {}

  [[nodiscard]] bool is_loaded() const { return job_.exists(); }
  /// The state must have its caches, and `time` is the world's. If one of these three throws, nothing has
  /// changed.
  void load(const Scene& scene, const LastingState& lasting, double time);
  /// Loads a scene that has torn, and goes on with the step that it stopped in.
  void load_torn(const Scene& scene, const LastingState& lasting);
  void copy_from(const DeviceState& other);
  /// Whether the backend could do that by itself, and what is left for the host once it has.
  [[nodiscard]] bool has_room_for(const DeviceState& other) const;
  void follow_copy(const DeviceState& other);
  /// Keeps its memory and its layout for the next load.
  void unload();
  void release();

  // The rest needs it loaded.

  [[nodiscard]] const Frame& frame() const { return frame_; }
  [[nodiscard]] const Schedule& schedule() const { return frame_.schedule; }
  [[nodiscard]] const Constants& constants() const { return *constants_; }
  /// What a backend needs for its steps.
  const Job& plan_job(const Scene& scene);
  /// Whether the host has to plan that anew after each step.
  [[nodiscard]] bool has_step_limit() const { return job_.model.command.step_limit != INT64_MAX; }

  /// Brings pins, grasps and the points of shapes up to date.
  void write_anchors(const Scene& scene);
  /// The same for drives, the inertia of bodies with mass, the stiffness of grippers, and given wind.
  void write_holders(const Scene& scene);
  /// Zeroes a cloth's creases and the slips of its internal friction.
  void clear_creases(const Cloth& cloth);
  /// Has the next step start with a broad phase.
  void outdate_pairs();
  /// Anything that changes the forces on the cloth has to call this.
  void wake();
  void forget_troubles();
  [[nodiscard]] int pair_capacity() const { return pairs_.capacity; }
  /// Makes room for this many pairs, if it has less.
  void reserve_pairs(int count);

  /// Keeps a copy of what the backend has put in Roster::summaries.
  void take_summary(const char* summary);
  /// A view of that copy, which has only the summary's arrays.
  [[nodiscard]] State summary() const;
  [[nodiscard]] const Control& control() const { return *reinterpret_cast<const Control*>(summary_.data()); }

  // These wait for the backend. device_reading.cpp has them.

  [[nodiscard]] LastingState read_lasting() const;
  /// These update Cloth::motion, unless the cloth is newer than the layout.
  void read_positions(Cloth& cloth) const;
  void read_velocities(Cloth& cloth) const;
  /// Brings the grippers' pins and spared vertices up to date. False if they were.
  bool read_grasps(Scene& scene);
  /// For each hinge. Empty for a cloth that is newer than the layout.
  [[nodiscard]] std::vector<float> read_creases(const Cloth& cloth) const;
  [[nodiscard]] Vector3 read_position(int node) const;
  [[nodiscard]] std::vector<muslin_contact> read_contacts() const;
  /// For each node: where it is in the kernels' coordinates, and the least gap of its pairs.
  [[nodiscard]] std::pair<std::vector<Vector3>, std::vector<double>> read_gaps() const;

 private:
  /// Memory for a state and its pairs, which is new only where this one's will not do.
  struct Memory {
    Allocation state;
    size_t size = 0;
    std::optional<PairStore> pairs;
  };

  static size_t carve(Job& job, char* memory, const Layout& layout, const Schedule& schedule, int slack = 0);
  [[nodiscard]] Memory find_memory(const Layout& layout, const Schedule& schedule, int pair_count,
                                   int pair_capacity) const;
  void adopt(Memory memory, std::shared_ptr<const Constants> constants, Frame frame,
             HostImage summary) noexcept;
  void view_pairs();
  void fill_holders(const Scene& scene);
  void upload_anchors(const AnchorArrays& arrays);
  template <class T>
  void upload_from_summary(const T* part, size_t count = 1);
  [[nodiscard]] Control& own_control() { return *reinterpret_cast<Control*>(summary_.data()); }
  [[nodiscard]] std::vector<PairBlock> download_pairs() const;
  template <class Record>
  void read_motion(Cloth& cloth, const Record* array, Vector3 VertexMotion::*member,
                   const Vector3& offset) const;

  ConstantPool& pool_;
  Backend& backend_;
  std::shared_ptr<const Constants> constants_;
  std::shared_ptr<const Layout> last_layout_;  ///< While it is not loaded.
  Frame frame_;
  Job job_{};
  Allocation memory_;
  size_t capacity_ = 0;
  PairStore pairs_;
  HostImage summary_;
  uint32_t grasp_changes_read_ = 0;
};

}  // namespace muslin
