// What the C entry points of libmuslin_io share: exceptions become statuses, and arguments are checked.
#pragma once

#include <muslin/io.h>

#include <span>

#include "src/support/library.h"

namespace muslin::io {

/// Call it in a catch block. It keeps the message for muslin_io_last_error, and returns the status.
muslin_status record_current_exception() noexcept;

template <class Body>
muslin_status guarded(const Body& body) noexcept {
  try {
    body();
    return MUSLIN_OK;
  } catch (...) {
    return record_current_exception();
  }
}

template <class T>
T& required(T* pointer, const char* name) {
  if (pointer == nullptr) reject(name, " is a null pointer");
  return *pointer;
}

/// A caller's array, which may be null if it is empty.
template <class T>
std::span<const T> array_of(const T* first, size_t count, const char* name) {
  return {count == 0 ? first : &required(first, name), count};
}

/// A caller's struct. None has grown since this library's first release, so only today's size is accepted.
template <class Struct>
Struct& sized(Struct* pointer, const char* name) {
  if (required(pointer, name).struct_size != sizeof(Struct)) {
    reject(name, " has struct_size ", pointer->struct_size, " where this library expects ", sizeof(Struct),
           ": fill it with its _init function, and use a library no older than the header");
  }
  return *pointer;
}

/// The body of an _init function.
template <class Struct>
muslin_status initialise(Struct* out, size_t size, Struct defaults = {}) noexcept {
  return guarded([&] {
    defaults.struct_size = static_cast<uint32_t>(std::min<size_t>(size, UINT32_MAX));
    required(out, "the struct") = sized(&defaults, "the struct");
  });
}

/// Owns the strings of a muslin_texts.
class Texts {
 public:
  muslin_texts assign(std::vector<std::string> strings);

 private:
  std::vector<std::string> strings_;
  std::vector<const char*> items_;
};

}  // namespace muslin::io
