#include "src/runtime/instance.h"

#include <utility>

#include "src/compile/held_cloth.h"
#include "src/compile/records.h"
#include "src/runtime/tearing.h"
#include "src/scene/overlaps.h"
#include "src/scene/start_check.h"

namespace muslin {
namespace {

/// Whether the nodes of a body, which is in the layout, may be parked.
bool is_far(const Body& body, const LastingState& lasting, const Constants& constants) {
  const std::vector<Owner>& owners = constants.layout->owners.owners;
  return lasting.caches.value()
             .clearings[std::ranges::find(owners, body.id, &Owner::body) - owners.begin()]
             .is_far != 0;
}

}  // namespace

// ---- Changes ----

void Instance::change(Stale level) {
  mark(level);
  if (device_.is_loaded()) device_.wake();
}

void Instance::change_command() {
  change(Stale::kNothing);
  job_is_current_ = false;
}

void Instance::change_fabric() {
  change(Stale::kLayout);
  has_new_fabric_ = true;
}

void Instance::clear_creases(const Cloth& cloth) {
  std::shared_ptr<LastingState> saved;  // a copy, because other worlds may share it
  if (saved_) {
    saved = std::make_shared<LastingState>(*saved_);
    Fields& fields = saved->fields[cloth.id];
    fields.crease.clear();
    fields.hinge_slip.clear();
    fields.membrane_slip.clear();
  }
  if (device_.is_loaded()) device_.clear_creases(cloth);
  saved_ = std::move(saved);
  change(Stale::kNothing);
}

void Instance::follow_overlaps() {
  const bool is_particle_solver = settings.solver >= MUSLIN_SOLVER_SPRINGS;
  if (is_particle_solver && !scene.cloths.empty()) {
    doubt_all_overlaps(scene);  // bodies pass through each other until another solver takes over
  } else if (update_overlaps(scene)) {
    change(Stale::kLayout);
  }
}

void Instance::prepare(double seconds) {
  if (!scene.is_dynamic()) return;
  if (!is_stale()) return static_cast<void>(count_substeps(seconds, device_.schedule().substep));
  const Schedule schedule = stale >= Stale::kLayout ? choose_schedule(settings, scene) : device_.schedule();
  count_substeps(seconds, schedule.substep);  // refuses a step that is too long before anything has changed
  job_is_current_ = false;
  if (stale >= Stale::kAnchors) weigh_held_cloth(scene, schedule);
  if (stale >= Stale::kLayout) {
    lay_out(schedule);
  } else {
    if (stale >= Stale::kAnchors) device_.write_anchors(scene);
    if (stale >= Stale::kHolders) device_.write_holders(scene);
    if (broad_phase_is_due) device_.outdate_pairs();
  }
  stale = Stale::kNothing;
  broad_phase_is_due = has_new_fabric_ = false;
}

void Instance::lay_out(const Schedule& schedule) {
  save();
  device_.unload();  // so that its constants' memory can serve the new ones
  for (Body& body : scene.bodies) {
    for (Shape& shape : body.shapes) {
      if (body.teleported) shape.tracking_errors.clear();
    }
  }
  if (stale == Stale::kStart) {
    for (std::string& warning : check_start(scene)) diagnostics.warn(std::move(warning));
    stale = Stale::kLayout;
  }
  LastingState lasting = *saved_;
  lasting.start_afresh(scene, schedule, diagnostics.totals.time);
  device_.load(scene, lasting, diagnostics.totals.time);
  saved_.reset();
  for (Body& body : scene.bodies) body.teleported = false;
}

// ---- Steps ----

const Job& Instance::plan_job() {
  const Job& job = device_.plan_job(scene);
  job_is_current_ = true;
  return job;
}

void Instance::reserve_pairs(int count) {
  job_is_current_ = false;
  device_.reserve_pairs(count);
}

void Instance::take_summary(const char* summary) {
  saved_.reset();
  device_.take_summary(summary);
  if (device_.has_step_limit()) job_is_current_ = false;
}

bool Instance::tear() {
  if (!tear_cloths(scene, device_)) return false;
  job_is_current_ = false;
  mark(Stale::kAnchors);  // bodies with mass may now hold less
  return true;
}

void Instance::leave_backend() {
  device_.release();
  saved_.reset();
  for (Body& body : scene.bodies) {
    for (Shape& shape : body.shapes) shape.tracking_errors.clear();
  }
}

// ---- Reading ----

const Cloth& Instance::with_positions(muslin_cloth_id cloth) {
  Cloth& found = scene.cloths[scene.cloth_index(cloth)];
  if (device_.is_loaded() && !saved_) device_.read_positions(found);
  return found;
}

const Cloth& Instance::with_velocities(muslin_cloth_id cloth) {
  Cloth& found = scene.cloths[scene.cloth_index(cloth)];
  if (device_.is_loaded() && !saved_) device_.read_velocities(found);
  return found;
}

void Instance::read_all_positions() {
  for (const Cloth& cloth : scene.cloths) with_positions(cloth.id);
}

std::vector<float> Instance::creases(const Cloth& cloth) const {
  std::vector<float> angles;
  if (!saved_ && device_.is_loaded()) angles = device_.read_creases(cloth);
  if (saved_ && saved_->fields.contains(cloth.id)) angles = saved_->fields.at(cloth.id).crease;
  angles.resize(cloth.rest->hinges.size());
  return angles;
}

std::vector<muslin_contact> Instance::contacts() const {
  if (!device_.is_loaded()) return {};
  const Outcome outcome = device_.control().progress.outcome;
  if (outcome == Outcome::kBlownUp || outcome == Outcome::kPairsFull) return {};
  std::set<uint32_t> present = {0};
  for (const Owner& owner : scene.owners()) present.insert({owner.body, owner.cloth});
  std::vector<muslin_contact> contacts = device_.read_contacts();
  std::erase_if(contacts, [&](const muslin_contact& contact) {
    return !present.contains(contact.cloth) || !present.contains(contact.other_cloth) ||
           !present.contains(contact.body);
  });
  return contacts;
}

// ---- Copies ----

/// Also brings the scene up to date, apart from what is newer than the layout.
LastingState Instance::download() {
  if (!device_.is_loaded()) return saved_ ? *saved_ : LastingState{};
  LastingState lasting = device_.read_lasting();
  const Frame& frame = device_.frame();
  for (Cloth& cloth : scene.cloths) {
    const auto found = lasting.fields.find(cloth.id);
    for (size_t vertex = 0; found != lasting.fields.end() && vertex < cloth.motion.size(); ++vertex) {
      if (cloth.material[vertex].mass == 0) continue;
      cloth.motion[vertex] = {frame.origin + widen(found->second.position[vertex].xyz),
                              Vector3::Zero() + widen(found->second.velocity[vertex].xyz)};
    }
  }
  for (Body& body : scene.bodies) {
    for (Shape& shape : body.shapes) {
      const auto found = lasting.fields.find(shape.id);
      const bool is_placed = found != lasting.fields.end() && !is_far(body, lasting, device_.constants());
      shape.tracking_errors.resize(is_placed ? shape.points.size() : 0);
      for (size_t k = 0; k < shape.tracking_errors.size(); ++k) {
        shape.tracking_errors[k] = body.pose.to_world(shape.points[k] + frame.shifts.at(shape.id)) -
                                   frame.origin - widen(found->second.position[k].xyz);
      }
    }
  }
  return lasting;
}

void Instance::save() {
  if (saved_) return;
  LastingState lasting = download();
  lasting.drop_caches();
  saved_ = std::make_shared<const LastingState>(std::move(lasting));
}

WorldImage Instance::image() {
  LastingState lasting = download();
  if (stale >= Stale::kLayout) lasting.drop_caches();
  return {*this, std::move(lasting)};
}

void Instance::restore(WorldImage image) {
  if (image.lasting.caches) {
    device_.load(image.record.scene, image.lasting, image.record.diagnostics.totals.time);
    saved_.reset();
  } else {
    saved_ = std::make_shared<const LastingState>(std::move(image.lasting));
    device_.unload();
  }
  static_cast<WorldRecord&>(*this) = std::move(image.record);
  job_is_current_ = has_new_fabric_ = false;
}

void Instance::copy_from(const Instance& model, bool backend_has_copied) {
  WorldRecord record = model;
  if (backend_has_copied) {
    device_.follow_copy(model.device_);
  } else {
    device_.copy_from(model.device_);
  }
  static_cast<WorldRecord&>(*this) = std::move(record);
  saved_ = model.saved_;
  job_is_current_ = has_new_fabric_ = false;
}

}  // namespace muslin
