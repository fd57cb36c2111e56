#pragma once

namespace muslin::tools {

/// `muslin fabric`, given the arguments from "fabric" on. Returns the exit status, or throws InputError.
int fabric_command(int argc, const char* const* argv);

}  // namespace muslin::tools
