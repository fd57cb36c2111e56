#pragma once

#include <string>

namespace muslin::tools {

/// The Python that is expected to have OpenUSD: MUSLIN_USD_PYTHON if that is set, else the environment that
/// the set-up scripts install, else python3.
std::string usd_python();

}  // namespace muslin::tools
