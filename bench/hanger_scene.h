// The scene of data/hanger.json, built through the C API.
#pragma once

#include <muslin/muslin.h>

#include <map>
#include <memory>
#include <string>

namespace muslin::bench {

/// Throws the library's message unless `status` is MUSLIN_OK.
void check(muslin_status status);

template <class Struct>
Struct initialised(muslin_status (*init)(Struct*, size_t)) {
  Struct value{};
  check(init(&value, sizeof value));
  return value;
}

muslin_world_info info_of(const muslin_world* world);

using StageTimes = std::map<std::string, double>;

/// Wall time so far in each stage of a substep [s].
StageTimes stage_seconds_of(const muslin_world* world);

class HangerScene {
 public:
  static constexpr double kShakeStart = 3;  // [s]
  static constexpr double kShakeEnd = 5;
  static constexpr double kEnd = 6;

  /// A `cell` of 0 is the generator's own.
  explicit HangerScene(muslin_world_def def, double cell = 0);

  [[nodiscard]] muslin_world* world() const { return world_.get(); }
  [[nodiscard]] muslin_body_id hanger() const { return hanger_; }
  [[nodiscard]] uint32_t vertex_count() const { return vertex_count_; }

  /// Steps to `time`, giving the hanger a pose at 120 Hz, and returns the wall time that took [s].
  double run_until(double time);

  [[nodiscard]] muslin_world_info info() const { return info_of(world()); }

  [[nodiscard]] StageTimes stage_seconds() const { return stage_seconds_of(world()); }

 private:
  void add_shirt(double cell);
  void add_hanger();

  std::unique_ptr<muslin_world, void (*)(muslin_world*)> world_{nullptr, muslin_world_destroy};
  muslin_body_id hanger_ = 0;
  uint32_t vertex_count_ = 0;
  long poses_given_ = 0;
};

}  // namespace muslin::bench
