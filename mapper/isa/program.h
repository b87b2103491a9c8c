#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "mapper/isa/compute.h"
#include "mapper/isa/sharing.h"
#include "mapper/isa/transfer.h"
#include "mapper/isa/vector.h"
#include "mapper/workload/operands.h"

namespace systole {

// The commands between two waits. The DMA takes its transfers in order while the array takes its
// computes in order, and the wait that ends the step lasts until both are done. Vector
// commands lie among the transfers, and only loads run beside them.
struct Step {
  std::vector<Transfer> transfers;
  std::vector<Compute> computes;
  std::vector<VectorCommand> vectors{};  // their `after` does not fall
  Kernel kernel{};                       // if not empty, it is loaded first

  // Calls on_transfer(transfer) and on_vector(command) in the order of the DMA's queue.
  template <typename OnTransfer, typename OnVector>
  void for_each_queued(OnTransfer on_transfer, OnVector on_vector) const {
    auto vector = vectors.begin();
    for (Int done = 0; done < std::ssize(transfers); ++done) {
      while (vector != vectors.end() && vector->after <= done) on_vector(*vector++);
      on_transfer(transfers[done]);
    }
    while (vector != vectors.end()) on_vector(*vector++);
  }

  bool operator==(const Step&) const = default;
};

// A step of a program, or one of its commands.
struct CommandPlace {
  enum class Kind { step, transfer, compute, vector, instruction };
  Int step = 0;
  Kind kind = Kind::step;
  Int index = 0;
};

// Fills in the next step, or returns false after the last.
using StepReader = std::function<bool(Step&)>;

// What the machine runs for one layer. Steps are made as they are read, so that host memory does
// not grow with cycles.
struct Program {
  // A further tensor that loads may read.
  struct Operand {
    Int elements = 0;
    Format format = Format::fp32;  // the array's, fp32 or int32
    bool constant = false;         // only then can it be packed offline
    bool operator==(const Operand&) const = default;
  };

  std::array<Int, 4> region_elements{};
  Int scratchpad_bytes = 0;  // no command reaches past this address
  Finish finish;
  std::function<StepReader()> open;
  bool constant_weights = true;  // else they are activations, which cannot be packed offline
  Sharing sharing{};  // at least; the machine also takes turns wherever the addresses need it
  std::vector<Operand> operands{};
  // If so, it is all of one layer, whose tensors lie as Convolution says. Else it is a pass of a
  // network, and may leave some of its output's region to others.
  bool stands_alone = true;
  Int input_zero = 0, weight_zero = 0;  // an int8 array takes them off each operand but padding

  // Of one of the layer's regions, or of the tensor that a transfer moves.
  Int elements(Region region) const { return region_elements[static_cast<int>(region)]; }
  Int elements(const Transfer& transfer) const {
    return transfer.region == Region::operand ? operands[transfer.operand].elements
                                              : elements(transfer.region);
  }

  // The format in which those elements lie in DRAM.
  Format format(Region region, const ArrayConfig& array) const {
    if (region == Region::output) return finish.format;
    return region == Region::bias ? sum_format(array.format) : array.format;
  }
  Format format(const Transfer& transfer, const ArrayConfig& array) const {
    return transfer.region == Region::operand ? operands[transfer.operand].format
                                              : format(transfer.region, array);
  }
  // The bytes of each in the scratchpad.
  Int tile_width(const Transfer& transfer, const ArrayConfig& array) const {
    return transfer.region == Region::output ? kSumBytes : bytes_of(format(transfer, array));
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
