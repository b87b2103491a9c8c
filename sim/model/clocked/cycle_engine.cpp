#include "sim/model/clocked/cycle_engine.h"

#include "sim/model/clocked/controller.h"
#include "sim/model/systolic_array/systolic_array.h"

namespace systole {

ArrayFactory cycle_engine() {
  return clocked_engine(
      [](const ArrayConfig& config) { return std::make_unique<SystolicArray>(config); });
}

}  // namespace systole
