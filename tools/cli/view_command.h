#pragma once

#include <span>

namespace muslin::tools {

/// `muslin view`, given the arguments from "view" on. Returns the exit status, or throws InputError.
int view_command(std::span<const char* const> arguments);

}  // namespace muslin::tools
