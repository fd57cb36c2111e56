#include "src/runtime/exchange_checks.h"

#include "src/compile/command.h"

namespace muslin {

void check_room(size_t bodies, size_t vertices, const Exchange& exchange) {
  if ((exchange.poses != nullptr || exchange.wrenches != nullptr) &&
      bodies > static_cast<size_t>(exchange.body_capacity)) {
    reject("the exchange's body_capacity is ", exchange.body_capacity, ", but the world has ", bodies,
           " bodies");
  }
  if (exchange.wants_vertices() && vertices > static_cast<size_t>(exchange.vertex_capacity)) {
    reject("the exchange's vertex_capacity is ", exchange.vertex_capacity, ", but the world has ", vertices,
           " vertices");
  }
}

void check_gripper_orders(const Instance& instance, int capacity) {
  const Scene& scene = instance.scene;
  if (std::ssize(scene.grippers) > std::min(capacity, kMaxOrderedGrippers)) {
    reject("the exchange's gripper_capacity is ", capacity, ", and at most ", kMaxOrderedGrippers,
           " count, but the world has ", scene.grippers.size(), " grippers");
  }
  for (const Gripper& gripper : scene.grippers) {
    if (gripper.def.spacing > 0 || is_weighed(instance.settings, scene, gripper)) {
      reject("an exchange cannot close gripper ", gripper.id, ", which ",
             gripper.def.spacing > 0 ? "has a spacing" : "is on a body with mass under a particle solver",
             ": leave `grippers` out, and call muslin_gripper_close");
    }
  }
}

void check_resets(const Instance* model, const Exchange& exchange) {
  if (model == nullptr) reject("the exchange has resets, but only the worlds of a batch have a model");
  if (exchange.poses == nullptr) reject("an exchange with resets needs poses too");
  if (!model->scene.is_dynamic()) reject("an exchange cannot reset worlds to a model that steps on the host");
  check_room(model->scene.bodies.size() - 1, model->scene.vertex_count(), exchange);
}

}  // namespace muslin
