#pragma once

#include "mapper/isa/counters.h"
#include "mapper/isa/move.h"
#include "mapper/isa/program.h"

namespace systole {

// The `analytic` engine for any valid program: applies the timing rules command by command.
Counters program_cost(const Program& program, const Hardware& hardware,
                      const EventListener& listener = {});

}  // namespace systole
