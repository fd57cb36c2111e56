// A world: a façade over its instance, the editor that changes it and the driver that steps it.
#pragma once

#include "src/runtime/editor.h"
#include "src/runtime/step_driver.h"

namespace muslin {

class World {
 public:
  /// The pool must outlive it.
  World(const muslin_world_def& settings, ConstantPool& pool);
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World() = default;

  [[nodiscard]] const Scene& scene() const { return instance.scene; }
  [[nodiscard]] muslin_world_info info() const;

  /// If they throw, nothing has changed. `model` must have the same pool.
  void restore(WorldImage image);
  void copy_from(const World& model);

  /// The world keeps this warning through every restore.
  void warn_of_backend(std::string message);

  Instance instance;
  Editor editor{instance};
  StepDriver driver{instance};

 private:
  Backend& backend_;
  std::string backend_warning_;
};

}  // namespace muslin
