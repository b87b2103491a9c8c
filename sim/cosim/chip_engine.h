#pragma once

#include "sim/cosim/chip/chip.h"

namespace systole {

// Why the `chip` engine cannot run this hardware, or these sources, if it cannot.
std::optional<std::string> chip_refusal(const Hardware& hardware,
                                        const std::optional<std::filesystem::path>& rtl_dir);

// The whole accelerator, Verilated, with only a memory and a host around it. It serves any number
// of runs, one at a time, and in forked children too unless it writes waves.
class ChipEngine {
 public:
  // Builds the chip, or finds it in the cache. Throws InputError for a refusal, if a tool is
  // missing, or if the RTL does not build. `lockstep` has no meaning here.
  ChipEngine(const Hardware& hardware, const RtlOptions& options);

  // As `simulate` of sim/model/system.h.
  Simulation simulate(Image& image, const EventListener& listener = {},
                      const ChipOptions& options = {}) const;

  // Runs an image beside the `transaction` engine, as far as the first step in which their cycles,
  // counters or memories differ, or one of them stops, and names the step and the unit.
  std::optional<std::string> first_difference(Image image, Int cycle_limit = kMaxCount) const;

  // For a host of your own.
  Chip power_on(Image& image, const ChipOptions& options = {}) const {
    return {bench_(true), hardware_, image, options};
  }

 private:
  Hardware hardware_;
  BenchSource<ChipHarness> bench_;
};

}  // namespace systole
