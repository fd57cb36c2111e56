#include "src/world.h"

namespace muslin {

WorldImage World::image() {
  save_motion();
  WorldImage image = {*this, std::nullopt};
  if (simulation_ && stale_ < Stale::kLayout) image.memory = simulation_->read_memory();
  return image;
}

void World::restore(WorldImage image) {
  image.record.settings_ = with_own_backend(image.record.settings_);
  std::unique_ptr<Simulation> simulation;
  if (image.memory)
    simulation =
        std::make_unique<Simulation>(pool_, image.record.scene_, *image.memory, image.record.totals_.time);
  std::deque<std::string>& warnings = image.record.warnings_;
  if (!backend_warning_.empty() && std::ranges::count(warnings, backend_warning_) == 0)
    warnings.push_back(backend_warning_);
  retire_simulation();
  simulation_ = std::move(simulation);
  static_cast<WorldRecord&>(*this) = std::move(image.record);
  job_is_current_ = false;
  failure = nullptr;
  failure_is_news = false;
}

void World::copy_from(const World& model) {
  WorldRecord record = model;
  if (simulation_ && model.simulation_ && simulation_->shares_layout_with(*model.simulation_)) {
    simulation_->copy_from(*model.simulation_);
  } else {
    simulation_ = model.simulation_ ? std::make_unique<Simulation>(*model.simulation_) : nullptr;
  }
  static_cast<WorldRecord&>(*this) = std::move(record);
  earlier_nanoseconds_ = {};
  job_is_current_ = false;
  failure = nullptr;
  failure_is_news = false;
}

}  // namespace muslin
