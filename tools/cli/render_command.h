#pragma once

#include <span>

namespace muslin::tools {

/// `muslin render`, given the arguments from "render" on. Returns the exit status, or throws InputError.
int render_command(std::span<const char* const> arguments);

}  // namespace muslin::tools
