#pragma once

#include <span>

namespace muslin::tools {

/// `muslin run`, given the arguments from "run" on. Returns the exit status, or throws InputError.
int run_command(std::span<const char* const> arguments);

}  // namespace muslin::tools
