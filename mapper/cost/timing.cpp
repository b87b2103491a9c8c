#include "mapper/cost/timing.h"

namespace systole {

// A matrix is read, or added to, once for each block of the dimension that it lacks.
void OldWork::add(const Product& product, Int times) {
  const Fold m = fold(array_, Dimension::m, product.m);
  const Fold k = fold(array_, Dimension::k, product.k);
  const Fold n = fold(array_, Dimension::n, product.n);
  const auto count = [times](Int& total, Int first, Int second, Int third = 1) {
    add_count(total, count_product(count_product(first, second), third), times);
  };
  count(passes_, m.blocks, k.blocks, n.blocks);
  count(beats_, m.beats, k.beats, n.beats);
  count(macs_, product.m, product.k, product.n);
  count(input_reads_, product.real_inputs, n.blocks);
  count(weight_reads_, product.real_weights, m.blocks);
  count(sums_, product.real_outputs, k.blocks);
}

Int OldWork::count(Counters& counters, Int times) const {
  const Int idle =
      count_product(fill_drain(array_), array_.overlap ? std::min<Int>(passes_, 1) : passes_);
  add_count(counters.compute_cycles, beats_, times);
  add_count(counters.fill_drain_cycles, idle, times);
  add_count(counters.passes, passes_, times);
  add_count(counters.issued_macs, macs_, times);
  add_count(counters.input_reads, input_reads_, times);
  add_count(counters.weight_reads, weight_reads_, times);
  add_count(counters.sums_retired, sums_, times);
  return count_sum(beats_, idle);
}

Int bus_bytes(const Transfer& transfer, Int width, const DramConfig& dram) {
  const Int elements = transfer.elements();
  if (elements == 0) return 0;
  const Int run = transfer.packed ? elements : transfer.run_elements();
  return elements / run * round_up(run * width, dram.burst);
}

Int count_transfer(const Transfer& transfer, Int width, const DramConfig& dram, Counters& counters,
                   Int times) {
  const Int bytes = bus_bytes(transfer, width, dram);
  const Int elements = count_product(transfer.elements(), times);
  if (transfer.is_store()) {
    add_count(counters.dram_write_bytes, bytes, times);
    add_count(counters.outputs, elements);
    if (transfer.bias) add_count(counters.bias_reads, elements);
  } else {
    add_count(counters.dram_read_bytes, bytes, times);
    add_count(counters.loaded_bytes, elements, width);
  }
  return dram.bandwidth.cycles_for(bytes);
}

}  // namespace systole
