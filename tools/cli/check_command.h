#pragma once

#include <span>

namespace muslin::tools {

/// `muslin check`, given the arguments from "check" on. Returns the exit status, or throws InputError.
int check_command(std::span<const char* const> arguments);

}  // namespace muslin::tools
