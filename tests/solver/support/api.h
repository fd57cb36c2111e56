// Statuses as exceptions, and definitions as values.
#pragma once

#include <muslin/muslin.h>

#include <stdexcept>

namespace muslin::test {

inline void check(muslin_status status) {
  if (status != MUSLIN_OK) throw std::runtime_error(muslin_last_error());
}

template <class Struct>
Struct initialised(muslin_status (*init)(Struct*, size_t)) {
  Struct value;
  check(init(&value, sizeof value));
  return value;
}

}  // namespace muslin::test
