// A program that makes whatever C calls its choices say, on a world small enough to step thousands of times a
// second.
#pragma once

#include <muslin/muslin.h>

#include <memory>
#include <string>
#include <vector>

#include "tests/fuzz/choices.h"

namespace muslin::fuzz {

using WorldHandle = std::unique_ptr<muslin_world, void (*)(muslin_world*)>;

WorldHandle empty_world();
std::string snapshot_bytes(muslin_world* world);
muslin_status restore_bytes(muslin_world* world, const std::string& bytes);
/// Reads all that there is to read. It must be finite.
void read_everything(muslin_world* world);

/// Starts with a sheet on a floor, and a hand that holds a corner of it.
WorldHandle play_calls(Choices& choices, int most_calls);

}  // namespace muslin::fuzz
