#include "sim/model/address_generator/address_generator.h"

namespace systole {

void AddressGenerator::begin(const ArrayPass& pass) {
  if (pass.opens_command()) {
    tile_ = tile_walk(*pass.command, route_.matrix(), operand_bytes_);
    map_ = address_map(tile_);
  }
  base_ = tile_.address_in(pass.repeat);
  along_ = pass.range(route_.along);

  const AddressMap::Side& across = route_.across_side(map_);
  const Range range = pass.range(route_.across);
  line_turns_ = turns_.of(across, range);
  alike_ = {};
  runs_.clear();
  for (Int index = range.begin; index < range.end; index += runs_.back().count) {
    const Int lane = index - range.begin;
    runs_.push_back({across.at(index), route_.mirrored ? route_.width - 1 - lane : lane,
                     std::min(across.run - index % across.run, range.end - index)});
  }
}

void AddressGenerator::find_real_runs(Int index) {
  const AddressMap::Side& along = route_.along_side(map_);
  const Int number = along.run == 1 ? index : index / along.run;
  const AddressMap::Line& line = along.lines[number];
  alike_ = {number * along.run, (number + 1) * along.run};
  real_.clear();
  real_lanes_ = 0;
  for (const Run& run : runs_) {
    if (!map_.is_real(line, run.line)) continue;
    real_.push_back({run.lane, line.offset + run.line.offset, run.count});
    real_lanes_ += run.count;
  }
}

}  // namespace systole
