#pragma once

#include <string>
#include <vector>

#include "src/support/library.h"

namespace muslin::tools {

inline std::vector<std::string> preset_names() {
  std::vector<std::string> names;
  for (uint32_t index = 0; index < muslin_fabric_preset_count(); ++index) {
    const char* name = nullptr;
    const char* source = nullptr;
    check(muslin_fabric_get_preset(index, &name, &source));
    names.emplace_back(name);
  }
  return names;
}

inline muslin_fabric preset(const std::string& name) {
  muslin_fabric fabric = defaults(muslin_fabric_init);
  check(muslin_fabric_set_preset(&fabric, name.c_str()));
  return fabric;
}

inline muslin_fabric apply_measurements(muslin_fabric fabric, const muslin_measurements& measured) {
  check(muslin_fabric_apply_measurements(&fabric, &measured));
  return fabric;
}

}  // namespace muslin::tools
