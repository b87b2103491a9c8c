#pragma once

#include <array>
#include <functional>

#include "mapper/isa/counters.h"
#include "mapper/isa/transfer.h"
#include "mapper/isa/vector.h"
#include "mapper/workload/operands.h"

namespace systole {

// What a move carries. The first four are the layer's regions.
enum class Cargo { input, weight, bias, output, zeros, operand, commands };
constexpr auto names(Cargo) {
  return name_list("input", "weight", "bias", "output", "zeros", "operand", "commands");
}

// A transfer as the DMA takes it, with real addresses: runs of bytes that are consecutive both in
// DRAM and in the scratchpad. In the scratchpad, a store's elements are sums of 4 bytes.
struct Move {
  struct Loop {
    Int count = 1;
    Int dram_stride = 0;  // bytes
    Int stride = 0;       // bytes of the scratchpad
    bool operator==(const Loop&) const = default;
  };
  // A Finish in bits.
  struct OutputRule {
    bool relu = false;
    Int shift = 0;
    bool clips = false;
    Int clip = 0;  // an int32 or an fp32
    Format format = Format::int8;
    Rounding rounding = Rounding::nearest_even;

    static OutputRule of(const Finish& finish);
    Finish finish() const;
    bool operator==(const OutputRule&) const = default;
  };

  Cargo cargo = Cargo::input;
  Int dram_address = 0;
  Int address = 0;
  Int run_bytes = 0;            // in DRAM
  std::array<Loop, 6> loops{};  // outermost first
  Int bias_address = 0;
  Int bias_count = 0;  // 0: no bias
  OutputRule rule{};

  bool is_store() const { return cargo == Cargo::output; }
  bool is_load() const { return cargo <= Cargo::bias || cargo == Cargo::operand; }
  Int runs() const;
  Int bytes() const { return runs() * run_bytes; }  // in DRAM

  // Calls visit(DRAM address, scratchpad address) for each run, in order.
  template <typename Visit>
  void for_each_run(Visit visit) const {
    visit_runs<0>(dram_address, address, visit);
  }

  // Calls visit(DRAM address) for each aligned burst that the device moves, in order.
  template <typename Visit>
  void for_each_burst(Int burst, Visit visit) const {
    if (cargo == Cargo::zeros) return;
    Int previous = -1;
    for_each_run([&](Int first, Int /*in_scratchpad*/) {
      for (Int at = first - first % burst; at < first + run_bytes; at += burst) {
        if (at != previous) visit(at);
        previous = at;
      }
    });
  }

  bool operator==(const Move&) const = default;

 private:
  template <std::size_t kLevel, typename Visit>
  void visit_runs(Int dram, Int scratchpad, Visit& visit) const {
    if constexpr (kLevel == std::tuple_size_v<decltype(loops)>) {
      visit(dram, scratchpad);
    } else {
      const Loop loop = loops[kLevel];
      for (Int i = 0; i < loop.count; ++i) {
        visit_runs<kLevel + 1>(dram + i * loop.dram_stride, scratchpad + i * loop.stride, visit);
      }
    }
  }
};

// The move of a transfer whose elements have `format` in DRAM, with runs as long as can be. `base`
// is the address of its region, or of its packed box.
Move move_of(const Transfer& transfer, Format format, Int base = 0);

// A move on the DMA, a vector command, or the array's work on all computes of a step, over
// [start, end).
struct Event {
  Int step = 0;
  Int start = 0;
  Int end = 0;
  const Move* move = nullptr;  // null: the array, or the vector unit
  Int dram_bytes = 0;
  Int macs = 0;
  Int stalls = 0;  // the array's cycles that are neither compute nor fill and drain
  const VectorCommand* vector = nullptr;
  Int operations = 0;  // of the vector unit's lanes
};

// The array's event of a step, from the counters before and after it.
inline Event array_event(Int step, Int start, Int end, const Counters& before,
                         const Counters& after) {
  return {step,
          start,
          end,
          nullptr,
          0,
          after.issued_macs - before.issued_macs,
          end - start - (after.working_cycles() - before.working_cycles())};
}

// Hears a step's events once it has ended: the fetch, its moves in order, its vector commands in
// order, then the array's work if it has computes. The last two last for their own cycles and all
// that others may take from them. May be empty.
using EventListener = std::function<void(const Event&)>;

}  // namespace systole
