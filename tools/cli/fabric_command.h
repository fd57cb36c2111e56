#pragma once

#include <span>

namespace muslin::tools {

/// `muslin fabric`, given the arguments from "fabric" on. Returns the exit status, or throws InputError.
int fabric_command(std::span<const char* const> arguments);

}  // namespace muslin::tools
