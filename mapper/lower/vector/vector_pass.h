#pragma once

#include "mapper/isa/program.h"
#include "mapper/lower/vector/arrange.h"

namespace systole {

// Work from DRAM to DRAM for the vector unit alone.
struct VectorPass {
  // Of a part, tensor 0 is the result and tensor 1 + i is leaf i.
  struct Loop {
    Int count = 1;
    bool inner = false;        // as a TileLoop's
    PerStream<Int> strides{};  // of each tensor; the result's are not negative
    auto operator<=>(const Loop&) const = default;
  };
  // Some of the output.
  struct Part {
    Expression expression;
    std::vector<Loop> loops;  // the last lies along the lanes, and has no negative stride
    PerStream<Int> offsets{};
    std::vector<Int> operands{};  // of the program, for each leaf

    bool is_across() const { return expression.reduces() && loops.back().inner; }
    auto operator<=>(const Part&) const = default;
  };

  std::vector<Part> parts;
  std::vector<Program::Operand> operands;
  Int output_elements = 0;
  Finish finish;
};

// The turns that a round takes of each loop of a part.
using VectorTile = std::vector<Int>;

// A round's commands, as if it lay at the start of each loop.
struct VectorRound {
  std::vector<Transfer> loads;  // for each leaf
  VectorCommand command;
  Transfer store;
};

// The kernels of a part, which must have some.
struct PartKernels {
  PartKernels(const VectorPass::Part& part, Int vector_lanes);

  Int lanes;
  std::vector<VectorKernel> by_carry;
};

// A part in rounds of one tile. A step runs the kernel on one round, loads the next beside it, and
// then stores the first, unless its reduction goes on.
class VectorRounds {
 public:
  // Keeps references.
  VectorRounds(const VectorPass::Part& part, const PartKernels& kernels, VectorTile tile);

  const VectorTile& tile() const { return tile_; }
  // The loops in the order of the rounds, outermost first. Those that are reduced come last.
  const std::vector<std::size_t>& order() const { return order_; }
  bool is_reduced(std::size_t loop) const { return reduces_ && part_.loops[loop].inner; }
  Int tiles_along(std::size_t loop) const { return ceil_div(part_.loops[loop].count, tile_[loop]); }
  Int count() const;
  bool carries() const { return carries_; }
  // Of a reduction's first round, or of a later one.
  const VectorKernel& kernel(bool first) const {
    return kernels_.by_carry[static_cast<int>(!carries_ ? Carry::none
                                              : first   ? Carry::first
                                                        : Carry::later)];
  }
  Int scratchpad_bytes() const { return result_bytes() + leaf_bytes(); }
  Int result_bytes() const { return (carries_ ? 2 : 1) * slots_[0]; }
  Int leaf_bytes() const { return (count() > 1 ? 2 : 1) * leaf_slot_; }

  // `turn` counts the rounds before it.
  VectorRound round(const VectorTile& extents, bool first, Int turn = 0) const;

 private:
  void size_slots(VectorTile& extents, std::size_t loop);

  const VectorPass::Part& part_;
  const PartKernels& kernels_;
  VectorTile tile_;
  bool reduces_, carries_ = false;
  std::vector<std::size_t> order_;
  PerStream<Int> slots_{};  // the bytes of each tensor's largest tile
  Int leaf_slot_ = 0;
};

// The box of a part's tensor that some turns of its loops reach, with each element once.
struct TensorTile {
  Transfer box;
  Int first = 0;           // the place in the tile at which the loops start
  std::vector<Int> steps;  // of each loop, in the tile
};
TensorTile tile_of(const VectorPass::Part& part, std::size_t tensor, const VectorTile& extents);

// Whether one command and one transfer for each tensor have loops enough for such a tile.
bool has_loops_for(const VectorPass::Part& part, const VectorTile& tile);

Program emit(const VectorPass& pass, const std::vector<VectorTile>& tiles,
             const Hardware& hardware);

}  // namespace systole
