#pragma once

#include <span>

namespace muslin::tools {

/// `muslin export`, given the arguments from "export" on. Returns the exit status, or throws InputError.
int export_command(std::span<const char* const> arguments);

}  // namespace muslin::tools
