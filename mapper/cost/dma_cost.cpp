#include "mapper/cost/dma_cost.h"

#include "mapper/cost/dram_cost.h"
#include "mapper/hardware/latencies.h"
#include "mapper/isa/encoding.h"

namespace systole {

Int DmaCost::overhead(Cargo cargo) const {
  if (cargo == Cargo::zeros) return kZerosCycles;
  if (cargo == Cargo::commands) return dram_.latency + kFetchCycles;
  return dram_.latency + (cargo == Cargo::output ? kStoreCycles : kLoadCycles);
}

DmaCost::Cost DmaCost::operator()(const Move& move) const {
  if (move.cargo == Cargo::commands) return fetch(move.run_bytes);
  if (move.cargo == Cargo::zeros) {
    const Int writes = units_touched(move, geometry_.output_lanes * kSumBytes);
    return {overhead(move.cargo) + writes, writes, 0};
  }
  Int accesses =
      units_touched(move, move.is_store() ? output_unit(move.rule.format) : geometry_.bus_bytes);
  if (move.is_store() && move.bias_count > 0) {
    add_count(accesses, move.bias_count > geometry_.output_lanes ? accesses : 1);
  }
  const DeviceWork work = device_work(move, dram_);
  return {count_sum(overhead(move.cargo),
                    std::max(accesses, device_cycles(work, move.is_store(), dram_))),
          accesses, count_product(work.bursts, dram_.burst)};
}

DmaCost::Cost DmaCost::fetch(Int bytes) const {
  const Int bursts = ceil_div(bytes, dram_.burst);
  const Int device = device_cycles({bursts, ceil_div(bursts, dram_.bank_groups)}, false, dram_);
  const Int beats = bytes / std::min(geometry_.bus_bytes, kHeaderBytes);
  return {overhead(Cargo::commands) + std::max(beats, device), 0, bursts * dram_.burst};
}

void count_move(const Move& move, const DmaCost::Cost& cost, Counters& counters, Int times) {
  if (move.is_store()) {
    const Int outputs = move.bytes() / bytes_of(move.rule.format);
    add_count(counters.dram_write_bytes, cost.dram_bytes, times);
    add_count(counters.outputs, outputs, times);
    if (move.bias_count > 0) add_count(counters.bias_reads, outputs, times);
    return;
  }
  add_count(counters.dram_read_bytes, cost.dram_bytes, times);
  if (move.cargo == Cargo::commands) {
    add_count(counters.command_bytes, cost.dram_bytes, times);
  } else {
    add_count(counters.loaded_bytes, move.bytes(), times);
  }
}

}  // namespace systole
