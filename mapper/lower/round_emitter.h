#pragma once

#include <map>

#include "mapper/lower/schedule.h"

namespace systole {

// Where a round is in each loop of its schedule.
struct RoundTile {
  Range groups;
  PerAxis<Range> outputs;
  Block block;
  Range channels;
  bool first_block = false;    // of its loop nest
  bool first_spatial = false;  // likewise
};

struct Round {
  std::vector<Transfer> loads;
  std::vector<Compute> computes;
  std::vector<Transfer> stores;
};

// Turns a schedule's tiles, taken in order, into commands, and gives them their addresses.
class RoundEmitter {
 public:
  RoundEmitter(const Schedule& schedule, Format format);

  Round emit(const RoundTile& tile);

 private:
  // The one or two places of a tensor in the scratchpad, which its tiles take in turn.
  struct Slots {
    Int base = 0, bytes = 0, count = 1, turns = -1;

    void advance() { ++turns; }
    Int address() const { return base + turns % count * bytes; }
    Int end() const { return base + count * bytes; }
  };
  // The addresses of a piece's tiles.
  struct Placed {
    Int weight, output;
  };

  void add_load(Round& round, Transfer load, Int address);
  void add_computes(Round& round, const RoundTile& tile, const PerAxis<Range>& inputs,
                    const Piece& piece, Placed placed) const;
  Compute::Tile layout(Int address, Int pixels, Int groups, Int run) const;

  const Schedule& schedule_;
  const LoweredLayer& layer_;
  Int width_;
  Slots output_, bias_, input_, weight_;
};

}  // namespace systole
