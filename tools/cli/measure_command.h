#pragma once

#include <span>

namespace muslin::tools {

/// `muslin measure` and `muslin compare`, given the arguments from that word on. They return the exit status,
/// or throw InputError.
int measure_command(std::span<const char* const> arguments);
int compare_command(std::span<const char* const> arguments);

}  // namespace muslin::tools
