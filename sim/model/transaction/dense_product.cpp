#include "sim/model/transaction/dense_product.h"

#include <map>

namespace systole {
namespace {

// Indices of a command's positions, and of its lines of K, that have one tag.
struct Phase {
  std::vector<Int> positions, taps;
};

AddressMap::Side chosen(const AddressMap::Side& side, const std::vector<Int>& indices) {
  AddressMap::Side part{{}, side.run, side.stride};
  part.lines.reserve(indices.size());
  for (const Int index : indices) part.lines.push_back(side.lines[index]);
  return part;
}

std::vector<Int> chains_of(const std::vector<Int>& taps, Int channels, Int chain) {
  std::vector<Int> starts;
  Int taken = 0, chain_end = 0;
  for (const Int tap : taps) {
    const Range k{tap * channels, (tap + 1) * channels};
    for (Int at = std::max(k.begin, chain_end); at < k.end; at = chain_end) {
      starts.push_back(taken + at - k.begin);
      chain_end = round_up(at + 1, chain);
    }
    taken += channels;
  }
  starts.push_back(taken);
  return starts;
}

}  // namespace

DenseProduct whole_product(const TileWalks& tiles, Int chain) {
  return {address_map(tiles.inputs), address_map(tiles.weights), address_map(tiles.sums),
          chains_of({0}, tiles.inputs.cols.size(), chain)};
}

std::vector<DenseProduct> phases_of(const DenseProduct& whole, Int chain) {
  const auto& [input, weight, output, chains] = whole;
  std::map<Int, Phase> phases;
  for (Int i = 0; const auto& line : input.rows.lines) phases[line.tag].positions.push_back(i++);
  for (Int i = 0; const auto& line : input.cols.lines) phases[line.tag].taps.push_back(i++);

  std::vector<DenseProduct> products;
  products.reserve(phases.size());
  for (const auto& [tag, phase] : phases) {
    products.push_back(
        {{chosen(input.rows, phase.positions), chosen(input.cols, phase.taps), input.extents},
         {chosen(weight.rows, phase.taps), weight.cols, weight.extents},
         {chosen(output.rows, phase.positions), output.cols, output.extents},
         chains_of(phase.taps, input.cols.run, chain)});
  }
  return products;
}

}  // namespace systole
