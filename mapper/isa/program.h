#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "mapper/isa/compute.h"
#include "mapper/isa/sharing.h"
#include "mapper/isa/transfer.h"
#include "mapper/workload/operands.h"

namespace systole {

// The commands between two waits. The DMA takes its transfers in order while the array takes its
// computes in order, and the wait that ends the step lasts until both are done.
struct Step {
  std::vector<Transfer> transfers;
  std::vector<Compute> computes;

  bool operator==(const Step&) const = default;
};

// A step of a program, or one of its commands.
struct CommandPlace {
  enum class Kind { step, transfer, compute };
  Int step = 0;
  Kind kind = Kind::step;
  Int index = 0;
};

// Fills in the next step, or returns false after the last.
using StepReader = std::function<bool(Step&)>;

// What the machine runs for one layer. Steps are made as they are read, so that host memory does
// not grow with cycles.
struct Program {
  std::array<Int, 4> region_elements{};
  Int scratchpad_bytes = 0;  // no command reaches past this address
  Finish finish;
  std::function<StepReader()> open;
  bool constant_weights = true;  // else they are activations, which cannot be packed offline
  Sharing sharing{};  // at least; the machine also takes turns wherever the addresses need it

  Int elements(Region region) const { return region_elements[static_cast<int>(region)]; }

  // The format in which a region's elements lie in DRAM.
  Format format(Region region, const ArrayConfig& array) const {
    if (region == Region::output) return finish.format;
    return region == Region::bias ? sum_format(array.format) : array.format;
  }

  void set_steps(std::vector<Step> steps) {
    open = [all = std::make_shared<const std::vector<Step>>(std::move(steps))]() -> StepReader {
      return [all, next = std::size_t{0}](Step& step) mutable {
        if (next == all->size()) return false;
        step = (*all)[next++];
        return true;
      };
    };
  }
};

// The program's `sharing`, and all that its addresses need besides.
Sharing sharing_of(const Program& program, const Hardware& hardware);

}  // namespace systole
