#include "mapper/cost/array_cost.h"

#include <functional>

#include "mapper/cost/conflicts.h"

namespace systole {

RealElements real_elements(const Compute& product) {
  const auto real = [&](Int (ComputeAxis::*pairs)() const) {
    return product.groups * systole::product(product.axes, std::mem_fn(pairs));
  };
  return {real(&ComputeAxis::real_inputs) * product.channels,
          real(&ComputeAxis::real_weights) * product.channels * product.filters,
          real(&ComputeAxis::real_outputs) * product.filters};
}

// A matrix is read, or added to, once for each block of the dimension that it lacks.
void ArrayWork::add(const Compute& product, RealElements real, Int times) {
  using enum Dimension;
  const std::array sizes{product.size(m), product.size(k), product.size(n)};
  const std::array folds{fold(array_, m, sizes[0]), fold(array_, k, sizes[1]),
                         fold(array_, n, sizes[2])};
  const auto size = [&](Dimension each) { return sizes[static_cast<int>(each)]; };
  const auto blocks = [&](Dimension each) { return folds[static_cast<int>(each)].blocks; };
  if (blocks(m) * blocks(k) * blocks(n) == 0) return;
  times = count_product(times, product.repeats);
  const auto count = [times](Int& total, Int first, Int second, Int third = 1) {
    add_count(total, count_product(count_product(first, second), third), times);
  };
  count(passes_, blocks(m), blocks(k), blocks(n));
  count(beats_, folds[0].beats, folds[1].beats, folds[2].beats);
  count(macs_, size(m), size(k), size(n));
  count(input_reads_, real.inputs, blocks(n));
  count(weight_reads_, real.weights, blocks(m));
  count(sums_, real.outputs, blocks(k));

  const Placement place = placement(array_.dataflow);
  for (const Dimension lacking : {m, k, n}) {
    const bool on_rows = lacking == place.cols;
    const Dimension across = on_rows ? place.rows : place.cols;
    const auto along =
        static_cast<Dimension>(3 - static_cast<int>(lacking) - static_cast<int>(across));
    const Int extra =
        extra_turns(product, static_cast<Matrix>(lacking), array_, geometry_, listed_addresses_);
    met_conflicts_ |= extra > 0;
    Int waits = extra;
    if (lacking == k) {
      waits +=
          (sharing_.sums ? blocks(across) : 0) + (sharing_.one_port ? blocks(across) + extra : 0);
    } else if (!on_rows && sharing_.operands) {
      waits += blocks(across);
    }
    count(waits_, waits, size(along), blocks(lacking));
  }
}

Int ArrayWork::count(Counters& counters, Int times) const {
  if (passes_ == 0) return 0;
  const Int idle = count_product(fill_drain(array_), array_.overlap ? 1 : passes_);
  add_count(counters.compute_cycles, beats_, times);
  add_count(counters.fill_drain_cycles, idle, times);
  add_count(counters.conflict_cycles, waits_, times);
  add_count(counters.passes, passes_, times);
  add_count(counters.issued_macs, macs_, times);
  add_count(counters.input_reads, input_reads_, times);
  add_count(counters.weight_reads, weight_reads_, times);
  add_count(counters.sums_retired, sums_, times);
  return count_sum(count_sum(beats_, idle), count_sum(waits_, start_up(array_)));
}

}  // namespace systole
