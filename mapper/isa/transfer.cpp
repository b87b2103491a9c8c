#include "mapper/isa/transfer.h"

namespace systole {

Int Transfer::elements() const {
  Int count = 1;
  for (const Dim& dim : dims) count *= dim.extent;
  return count;
}

Transfer::Dims Transfer::pitched_dims() const {
  Dims pitched = dims;
  Int inner = 1;
  for (auto dim = pitched.rbegin(); dim != pitched.rend(); ++dim) {
    if (dim->pitch == 0) dim->pitch = inner;
    inner = dim->extent * dim->pitch;
  }
  return pitched;
}

Int Transfer::span() const {
  Int last = 0;
  for (const Dim& dim : pitched_dims()) last += (dim.extent - 1) * dim.pitch;
  return last + 1;
}

Int Transfer::run_elements() const {
  Int run = 1;
  for (auto dim = dims.rbegin(); dim != dims.rend(); ++dim) {
    if (dim->extent != 1 && dim->stride != run) break;
    run *= dim->extent;
  }
  return run;
}

}  // namespace systole
