#pragma once

#include <span>

namespace muslin::tools {

/// `muslin hang`, given the arguments from "hang" on. Returns the exit status, or throws InputError.
int hang_command(std::span<const char* const> arguments);

}  // namespace muslin::tools
