#include "mapper/hardware/geometry.h"
#include "mapper/lower/vector/vector_pass.h"

namespace systole {
namespace {

class PartEmitter {
 public:
  PartEmitter(const VectorPass::Part& part, const VectorTile& tile, Int lanes)
      : part_(part), kernels_(part, lanes), rounds_(part, kernels_, tile) {}

  bool next(Step& step) {
    if (turn_ > rounds_.count()) return false;
    step = {};
    if (rounds_.carries() ? turn_ > 0 : turn_ == 0)
      step.kernel = rounds_.kernel(present_.first).instructions;
    Placed coming = turn_ < rounds_.count() ? place(turn_) : Placed{};
    step.transfers = std::move(coming.round.loads);
    if (turn_++ > 0) {
      step.vectors = {present_.round.command};
      if (present_.last) step.transfers.push_back(present_.round.store);
    }
    present_ = std::move(coming);
    return true;
  }

 private:
  struct Placed {
    VectorRound round;
    bool first = true, last = true;  // of its reduction
  };

  Placed place(Int turn) const {
    Placed placed;
    VectorTile extents = rounds_.tile();
    PerStream<Int> shifts{};
    Int rest = turn;
    for (auto loop = rounds_.order().rbegin(); loop != rounds_.order().rend(); ++loop) {
      const auto& [count, inner, strides] = part_.loops[*loop];
      const Int begin = rest % rounds_.tiles_along(*loop) * extents[*loop];
      rest /= rounds_.tiles_along(*loop);
      extents[*loop] = std::min(extents[*loop], count - begin);
      for (int tensor = 0; tensor < kStreams; ++tensor) shifts[tensor] += begin * strides[tensor];
      if (!rounds_.is_reduced(*loop)) continue;
      placed.first &= begin == 0;
      placed.last &= begin + extents[*loop] == count;
    }
    placed.round = rounds_.round(extents, placed.first, turn);
    placed.round.store.offset += shifts[0];
    for (int tensor = 1; Transfer & load : placed.round.loads) load.offset += shifts[tensor++];
    return placed;
  }

  const VectorPass::Part& part_;
  PartKernels kernels_;
  VectorRounds rounds_;
  Int turn_ = 0;  // the round whose loads come next
  Placed present_;
};

}  // namespace

Program emit(const VectorPass& pass, const std::vector<VectorTile>& tiles,
             const Hardware& hardware) {
  const Int lanes = Geometry(hardware).vector_lanes;
  Program program;
  program.region_elements[static_cast<int>(Region::output)] = pass.output_elements;
  program.finish = pass.finish;
  program.operands = pass.operands;
  program.stands_alone = false;
  for (std::size_t i = 0; i < tiles.size(); ++i) {
    const PartKernels kernels(pass.parts[i], lanes);
    const Int bytes = VectorRounds(pass.parts[i], kernels, tiles[i]).scratchpad_bytes();
    program.scratchpad_bytes = std::max(program.scratchpad_bytes, bytes);
  }
  program.open = [parts = std::make_shared<const std::vector<VectorPass::Part>>(pass.parts), tiles,
                  lanes]() -> StepReader {
    return
        [=, next = std::size_t{0}, emitter = std::shared_ptr<PartEmitter>()](Step& step) mutable {
          while (!emitter || !emitter->next(step)) {
            if (next == tiles.size()) return false;
            emitter = std::make_shared<PartEmitter>((*parts)[next], tiles[next], lanes);
            ++next;
          }
          return true;
        };
  };
  return program;
}

}  // namespace systole
