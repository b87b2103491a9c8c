#pragma once

#include "sim/model/system.h"
#include "sim/model/systolic_array/array.h"

namespace systole {

// Gives an array just out of reset, for one simulation, or anew if a program has stopped in
// mid-pass.
using ArrayMaker = std::function<std::unique_ptr<Array>(const ArrayConfig&)>;

// The core that clocks an array, feeds it and takes its sums. A step lasts until the array has
// marked its last sum valid; an array that falls silent ends the simulation with a CheckError.
ArrayFactory clocked_engine(ArrayMaker make_array);

}  // namespace systole
