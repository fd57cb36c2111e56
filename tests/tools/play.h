#pragma once

#include <vector>

#include "capi/io/views.h"
#include "src/io/play/schedule.h"
#include "src/io/play/simulation.h"
#include "src/io/run/run.h"
#include "src/io/scene/scene_file.h"
#include "tests/tools/scratch.h"

namespace muslin::tools {

inline Report run_scene(const Scene& scene, const std::filesystem::path& folder,
                        const RunObserver& observer = {}, const RunOptions& options = {}) {
  Simulation simulation(scene);
  return run_scene(simulation, folder, observer, options);
}

/// A scene that has been run on one thread of the CPU, with its frames in memory.
struct Play {
  Scene scene;
  std::vector<Frame> frames;
  Warnings warnings;

  explicit Play(Scene source) : scene(std::move(source)) {
    scene.world.backend = MUSLIN_BACKEND_CPU;
    scene.world.thread_count = 1;
    Simulation simulation(scene);
    for (size_t k = 0; k < count_frames(scene.duration, scene.fps); ++k) {
      const double time = static_cast<double>(k) / scene.fps;
      while (simulation.time() < time) simulation.step_to(next_breakpoint(scene, simulation.time(), time));
      frames.push_back(simulation.take_frame());
    }
    warnings = simulation.take_warnings();
  }

  [[nodiscard]] const Frame& at(double time) const {
    return frames.at(static_cast<size_t>(std::lround(time * scene.fps)));
  }

  /// Of the first cloth.
  [[nodiscard]] uint32_t vertex(const std::string& landmark) const {
    for (const Landmark& known : scene.cloths[0].landmarks) {
      if (known.name == landmark) return known.vertex;
    }
    throw std::out_of_range("no landmark " + landmark);
  }

  [[nodiscard]] Vector3 where(const std::string& landmark, const Frame& frame) const {
    return load_vector(&frame.positions.at(size_t{3} * vertex(landmark)));
  }
};

}  // namespace muslin::tools
