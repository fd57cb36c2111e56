#include "src/runtime/world.h"

namespace muslin {

World::World(const muslin_world_def& settings, ConstantPool& pool)
    : instance(pool), backend_(pool.backend()) {
  instance.settings = settings;
  if (settings.backend == MUSLIN_BACKEND_AUTO)
    instance.settings.backend = backend_.device_index() < 0 ? MUSLIN_BACKEND_CPU : MUSLIN_BACKEND_CUDA;
  instance.settings.device = backend_.device_index();
  instance.diagnostics.totals.solver = settings.solver;
}

muslin_world_info World::info() const {
  muslin_world_info info = instance.diagnostics.totals;
  info.backend = instance.settings.backend;
  info.thread_count = backend_.thread_count();
  info.device = backend_.device_name().c_str();
  info.device_index = instance.settings.device;
  info.warning_count = instance.diagnostics.warnings.size();
  info.stage_count = kStageCount;
  info.asleep = instance.device().is_loaded() && instance.device().control().progress.is_asleep() ? 1 : 0;
  return info;
}

void World::restore(WorldImage image) {
  WorldRecord& record = image.record;
  record.settings = with_backend_of(instance.settings, record.settings);
  if (image.lasting.caches) complete_schedule(image.lasting.caches->frame.schedule, record.settings);
  record.diagnostics.stage_nanoseconds = instance.diagnostics.stage_nanoseconds;
  std::deque<std::string>& warnings = record.diagnostics.warnings;
  if (!backend_warning_.empty() && std::ranges::count(warnings, backend_warning_) == 0)
    warnings.push_back(backend_warning_);
  instance.restore(std::move(image));
  driver.failure = nullptr;
  driver.failure_is_news = false;
}

void World::copy_from(const World& model) {
  instance.copy_from(model.instance);
  driver.failure = nullptr;
  driver.failure_is_news = false;
}

void World::warn_of_backend(std::string message) {
  instance.diagnostics.warnings.push_back(message);
  backend_warning_ = std::move(message);
}

}  // namespace muslin
