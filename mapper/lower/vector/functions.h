#pragma once

#include "mapper/lower/vector/lane_code.h"

namespace systole {

// A function in the operations that a lane has. Those that a lane lacks come from polynomials, to a
// few units in the last place of an fp32.
LaneCode::Value expand(LaneCode& code, Function function, LaneCode::Value a, LaneCode::Value b,
                       LaneCode::Value c);

// A quotient that is exact whenever it is whole, as rounding down needs.
LaneCode::Value exact_quotient(LaneCode& code, LaneCode::Value a, LaneCode::Value b);

}  // namespace systole
