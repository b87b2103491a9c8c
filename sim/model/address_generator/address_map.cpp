#include "sim/model/address_generator/address_map.h"

namespace systole {
namespace {

using Line = AddressMap::Line;

// A row's value u and a column's value v add up to a multiple of the divisor when u and -v leave
// the same remainder. So rows round down and columns round up, and the remainders are the tag.
AddressMap::Side side_of(const TileWalk& tile, const TileWalk::Side& side, Int sign) {
  std::vector<Line> lines;
  for (Int g = 0; g < side.groups; ++g)
    lines.push_back({{}, g * tile.group_tag, g * side.group_pitch});
  for (int axis = 0; axis < kAxes; ++axis) {
    const TileWalk::Walk walk = side.walks[axis];
    const Int divisor = tile.divisors[axis];
    if (walk.count == 1 && walk.origin == 0 && divisor == 1) continue;  // an axis that is not used
    std::vector<Line> longer;
    longer.reserve(lines.size() * walk.count);
    for (const Line& outer : lines) {
      for (Int i = 0; i < walk.count; ++i) {
        const Int value = walk.origin + walk.step * i;
        const Int index = divisor == 1 ? value : sign * floor_div(sign * value, divisor);
        Line& line = longer.emplace_back(outer);
        line.coordinates[axis] = static_cast<std::int32_t>(index);
        line.tag = line.tag * divisor + sign * (value - index * divisor);
        line.offset += index * tile.pitches[axis];
      }
    }
    lines = std::move(longer);
  }
  return {std::move(lines), side.run, side.stride};
}

}  // namespace

AddressMap address_map(const TileWalk& tile) {
  AddressMap map{side_of(tile, tile.rows, 1), side_of(tile, tile.cols, -1)};
  std::ranges::copy(tile.extents, map.extents.begin());
  return map;
}

}  // namespace systole
