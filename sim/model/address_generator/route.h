#pragma once

#include "sim/model/address_generator/address_map.h"

namespace systole {

// How a matrix meets one of the array's three ports. Its two dimensions tell which matrix it is.
struct Route {
  Dimension across;  // lies across the port
  Dimension along;   // goes by, a line for each index
  Int width;         // the port's rows or columns
  bool on_columns = true;
  bool mirrored = false;  // the first index is on the last row

  Dimension lacking() const {
    return static_cast<Dimension>(3 - static_cast<int>(across) - static_cast<int>(along));
  }
  Scratchpad::Port matrix() const {
    if (lacking() == Dimension::k) return Scratchpad::Port::sums;
    return lacking() == Dimension::n ? Scratchpad::Port::inputs : Scratchpad::Port::weights;
  }
  const AddressMap::Side& across_side(const AddressMap& map) const {
    return across < along ? map.rows : map.cols;
  }
  const AddressMap::Side& along_side(const AddressMap& map) const {
    return across < along ? map.cols : map.rows;
  }

  // The cycles that a line of so many turns adds to its tick.
  Int waits(Int turns, Sharing sharing) const {
    if (lacking() != Dimension::k) return turns - 1 + (on_columns && sharing.operands ? 1 : 0);
    return turns - 1 + (sharing.sums ? 1 : 0) + (sharing.one_port ? turns : 0);
  }
};

struct Routes {
  explicit Routes(const ArrayConfig& array) : Routes(array, placement(array.dataflow)) {}

  Route rows, cols, sums;

 private:
  Routes(const ArrayConfig& array, Placement on)
      : rows{on.rows, on.time, array.rows, false, array.dataflow == Dataflow::os},
        cols{on.cols, array.dataflow == Dataflow::os ? on.time : on.rows, array.cols},
        sums{on.cols, array.dataflow == Dataflow::os ? on.rows : on.time, array.cols} {}
};

}  // namespace systole
