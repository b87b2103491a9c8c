#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "mapper/isa/counters.h"
#include "mapper/isa/image.h"
#include "mapper/isa/move.h"

namespace systole {

class Core;
struct Machine;

// Makes the core, which is all that tells the engines apart.
using ArrayFactory = std::function<std::unique_ptr<Core>(Machine&)>;

struct Simulation {
  Counters counters;
  Tensor output;  // in the machine's layout
  Int saturated = 0;
};

// The state at the end of a step.
struct StepState {
  Int step;
  Counters counters;
  Int saturated;
  std::span<const std::byte> scratchpad;  // Scratchpad::kUnwritten where it was never written
  std::span<const std::byte> memory;
};
using StepListener = std::function<void(const StepState&)>;

struct Watch {
  EventListener on_event{};
  StepListener on_step{};
  std::optional<Int> max_cycles{};  // for an image that may never end
};

// Runs an image on a host, a DRAM and the accelerator. The DRAM is the image's own memory, whose
// output is zeroed first, so that one image serves engine after engine. Throws CheckError on a
// fault. SystemC's kernel is global, so a process runs one simulation at a time.
Simulation simulate(Image& image, const Hardware& hardware, const ArrayFactory& engine,
                    const Watch& watch = {});

inline Simulation simulate(Image&& image, const Hardware& hardware, const ArrayFactory& engine,
                           const Watch& watch = {}) {
  return simulate(image, hardware, engine, watch);
}

}  // namespace systole
