#pragma once

#include <span>

namespace muslin::tools {

/// `muslin inspect`, given the arguments from "inspect" on. Returns the exit status, or throws InputError.
int inspect_command(std::span<const char* const> arguments);

}  // namespace muslin::tools
