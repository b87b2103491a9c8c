#pragma once

#include "mapper/lower/placed_layer.h"

namespace systole {

// The bytes of an epilogue's operands for a tile of sums with these dimensions.
Int operand_bytes(const Epilogue& epilogue, const LayerDims& tile);

// What comes before a store: loads of the operands, one after another from an address, and the
// command that turns the sums into results.
struct EpilogueCommands {
  boost::container::static_vector<Transfer, kMaxLeaves> loads;
  VectorCommand command;
};
// `boxes` has the DRAM side of each load, with the store's extents.
EpilogueCommands epilogue_commands(const PlacedLayer& layer, const Transfer& store,
                                   std::span<const Transfer> boxes, Int address, Int lanes);

}  // namespace systole
