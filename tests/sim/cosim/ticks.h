#pragma once

#include "sim/model/clocked/controller.h"
#include "sim/model/systolic_array/systolic_array.h"
#include "tests/support/matrix_product.h"

namespace systole {

// The cycle of each of the C++ array's ticks, so that a test need not count those around them.
inline std::vector<Int> tick_cycles(const MatrixProduct& product) {
  struct Timed : Array {
    Timed(const ArrayConfig& config, std::vector<Int>& to) : array(config), cycles(to) {}
    const ArrayOutputs& tick(const ArrayInputs& inputs, Moment moment) override {
      cycles.push_back(moment.cycle);
      return array.tick(inputs, moment);
    }

    SystolicArray array;
    std::vector<Int>& cycles;
  };
  std::vector<Int> cycles;
  simulate(product.image(), product.hardware, clocked_engine([&](const ArrayConfig& config) {
             return std::make_unique<Timed>(config, cycles);
           }));
  return cycles;
}

}  // namespace systole
