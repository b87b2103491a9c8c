#pragma once

#include "mapper/lower/placement.h"
#include "mapper/lower/tile_layout.h"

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
  std::vector<Transfer> operands;  // of the epilogue
  std::vector<VectorCommand> vectors;
  std::vector<Transfer> stores;
};

// A piece's three tiles.
struct PieceTiles {
  TileLayout input, weight, output;
};

// Gives a sub-convolution's axes their tiles. A sub-kernel that is a piece of its own has dense
// weights and outputs.
void lay_on(const PieceTiles& tiles, const Piece& piece, Int channels, Compute& command);

// Empties a whole tile, with its padding.
Transfer zeros_for(const TileLayout& sums);

// Turns a schedule's tiles, taken in order, into commands, and gives them their addresses.
class RoundEmitter {
 public:
  // Keeps references.
  RoundEmitter(const Schedule& schedule, const Hardware& hardware);

  const BankPlan& plan() const { return plan_; }
  Round emit(const RoundTile& tile);

 private:
  // The addresses of a piece's tiles.
  struct Placed {
    Int input, weight, output;
  };

  void add_computes(Round& round, const RoundTile& tile, const PerAxis<Range>& inputs,
                    const Piece& piece, const PieceTiles& tiles, Placed placed) const;

  const Schedule& schedule_;
  const LoweredLayer& layer_;
  Geometry geometry_;
  TileLayouts layouts_;
  Footprint<Int> bytes_;
  BankPlan plan_;
  Footprint<Int> turns_{-1, -1, -1, -1};  // the tiles so far of each tensor
};

}  // namespace systole
