#pragma once

#include <functional>
#include <span>

#include "tools/run/frame.h"
#include "tools/scene/scene.h"

namespace muslin::tools {

/// `muslin run`, given the arguments from "run" on. Returns the exit status, or throws InputError.
int run_command(std::span<const char* const> arguments);

/// Runs a scene with a progress bar, warnings and a summary. Returns the exit status.
int simulate(const Scene& scene, const std::filesystem::path& folder,
             const std::function<void(const Frame&)>& on_frame, bool resume = false);

void print_warnings(const Warnings& warnings);

}  // namespace muslin::tools
