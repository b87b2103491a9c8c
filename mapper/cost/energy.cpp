#include "mapper/cost/energy.h"

#include <cmath>
#include <numeric>

#include "mapper/hardware/geometry.h"
#include "mapper/isa/encoding.h"

namespace systole {
namespace {

constexpr double kSumBits = 8 * kSumBytes;
constexpr double kSramWordBytes = 8;

using Sram = Technology::SramBank;
using Figure = double Sram::*;

// The SRAMs of one size. One with a second port counts twice.
struct Macros {
  double count, bytes;
};

Macros scratchpad_macros(const Geometry& geometry) {
  return {1.0 * (geometry.banks + geometry.two_port_banks) * geometry.lanes,
          1.0 * geometry.bank_rows * geometry.operand_bytes};
}

// The RTL queues a move as it is, and a compute as the plans that its units make of it. Those lie
// side by side, in one half for this step and one for the next. tests/rtl/macros holds these to it.
constexpr double kQueuedMoveBits = 958;
constexpr Macros kMoveQueue{1, kQueuedMoveBits / 8 * kQueueDepth};
constexpr double kInstructionBits = 101;
constexpr Macros kKernelMemory{1, kInstructionBits / 8 * kMaxInstructions};
constexpr Macros compute_queues(double count, double bits) {
  return {2 * count, bits / 8 * kQueueDepth};
}
constexpr std::array kComputeQueues{compute_queues(1, 48), compute_queues(3, 128),
                                    compute_queues(6, 192), compute_queues(2, 256),
                                    compute_queues(6, 320)};

// A figure of a memory, on the power law through the two nearest sizes of the technology's table.
double sram_figure(const Technology& technology, double bytes, Figure figure) {
  const auto& table = technology.sram;
  const auto above = std::find_if(table.begin() + 1, table.end() - 1,
                                  [bytes](const auto& bank) { return bank.bytes >= bytes; });
  const auto& below = *(above - 1);
  const double share = std::log(bytes / below.bytes) / std::log(1.0 * above->bytes / below.bytes);
  if (below.*figure == 0) return 0;
  return below.*figure * std::pow((*above).*figure / below.*figure, share);
}

// Area or leakage. A macro larger than any in the table is made of copies of the largest.
double total_figure(const Technology& technology, Macros macros, Figure figure) {
  const double piece = std::min<double>(macros.bytes, technology.sram.back().bytes);
  return macros.count * macros.bytes / piece * sram_figure(technology, piece, figure);
}

double queue_figure(const Technology& technology, Figure figure) {
  double sum = total_figure(technology, kMoveQueue, figure) +
               total_figure(technology, kKernelMemory, figure);
  for (const Macros queues : kComputeQueues) sum += total_figure(technology, queues, figure);
  return sum;
}

// To read or write a byte of a macro. However small that is, it costs no less than flip-flops.
double macro_pj(const Technology& technology, Macros macros, Figure figure) {
  return std::max(sram_figure(technology, macros.bytes, figure) / kSramWordBytes,
                  8 * technology.register_bit.pj);
}

// The wires that reach a lane's macro cost what one memory of the bank's size costs beyond it.
double scratchpad_pj(const Technology& technology, const Geometry& geometry, Figure figure) {
  return std::max(macro_pj(technology, scratchpad_macros(geometry), figure),
                  sram_figure(technology, geometry.bank_bytes(), figure) / kSramWordBytes);
}

// A lane has a multiplier and an adder of fp32, and the shifters of a second adder to convert to
// and from integers. Four integer adders offset, compare and clamp. Besides the registers of the
// pieces in flight, it has eight words between its stages. The unit holds one command.
double vector_unit_um2(const Technology& technology, Int lanes) {
  const double bit_um2 = technology.register_bit.um2;
  const double lane_um2 = technology.multiply.at(Format::fp32).um2 +
                          2 * technology.add.at(Format::fp32).um2 +
                          4 * technology.add.at(Format::int32).um2 +
                          (kPiecesInFlight * kRegisters + 8) * kSumBits * bit_um2;
  return lanes * lane_um2 + 2 * kQueuedMoveBits * bit_um2;
}

}  // namespace

double Energy::total() const { return std::accumulate(parts.begin(), parts.end(), 0.0); }

EnergyModel::EnergyModel(const Hardware& hardware)
    : operand_bytes_(static_cast<double>(bytes_of(hardware.array.format))) {
  const Technology& technology = hardware.technology;
  const ArrayConfig& array = hardware.array;
  add_ = technology.add.at(sum_format(array.format)).pj;
  mac_ = technology.multiply.at(array.format).pj + add_;

  // An operand is written to a register in every PE of its row or column.
  const double hop = 8 * operand_bytes_ * technology.register_bit.pj;
  const bool inputs_along_rows = array.dataflow != Dataflow::is;
  input_forwarding_ = hop * (inputs_along_rows ? array.cols : array.rows);
  weight_forwarding_ = hop * (inputs_along_rows ? array.rows : array.cols);
  sum_register_ = kSumBits * array.mac_latency * technology.register_bit.pj;

  const Geometry geometry(hardware);
  read_byte_ = scratchpad_pj(technology, geometry, &Sram::read_pj);
  write_byte_ = scratchpad_pj(technology, geometry, &Sram::write_pj);
  // Every byte of commands is charged as a compute's, which is written to each queue and read once.
  command_byte_ = 0;
  for (const Macros queues : kComputeQueues) {
    const double bytes = queues.count / 2 * queues.bytes / kQueueDepth;
    command_byte_ += bytes / kComputeBytes *
                     (macro_pj(technology, queues, &Sram::write_pj) +
                      macro_pj(technology, queues, &Sram::read_pj));
  }
  dram_byte_ = 8 * dram_pj_per_bit(hardware);

  // An operation latches three sources and a result, and an access converts and latches a word.
  const double word_pj = kSumBits * technology.register_bit.pj,
               float_add_pj = technology.add.at(Format::fp32).pj;
  vector_operation_ = technology.multiply.at(Format::fp32).pj + float_add_pj + 4 * word_pj;
  vector_byte_ = (float_add_pj + word_pj) / kSumBytes;
  vector_cycle_ =
      kInstructionBits / 8 * macro_pj(technology, kKernelMemory, &Sram::read_pj) / kPiecesInFlight;

  const Area parts = area(hardware);
  const double leakage_mw =
      total_figure(technology, scratchpad_macros(geometry), &Sram::leakage_mw) +
      queue_figure(technology, &Sram::leakage_mw) +
      parts.logic() * technology.logic_leakage_mw_per_mm2;
  const double cycle_ns = 1e9 / hardware.clock_hz;
  leakage_cycle_ = leakage_mw * cycle_ns;
  background_cycle_ = hardware.dram.background_mw * cycle_ns;
}

Energy EnergyModel::operator()(const Counters& counters) const {
  const double operand_reads = 1.0 * counters.input_reads + counters.weight_reads;
  const double sum_reads = 1.0 * counters.sums_retired + counters.outputs + counters.bias_reads;
  return {{
      mac_ * counters.issued_macs,
      input_forwarding_ * counters.input_reads + weight_forwarding_ * counters.weight_reads +
          sum_register_ * counters.issued_macs,
      read_byte_ *
          (operand_bytes_ * operand_reads + kSumBytes * sum_reads + counters.vector_read_bytes),
      write_byte_ * (counters.loaded_bytes + 1.0 * kSumBytes * counters.sums_retired +
                     counters.vector_write_bytes),
      add_ * counters.sums_retired,
      add_ * (1.0 * counters.outputs + counters.bias_reads),
      dram_byte_ * counters.dram_bytes(),
      leakage_cycle_ * counters.cycles,
      command_byte_ * counters.command_bytes,
      background_cycle_ * counters.cycles,
      vector_operation_ * counters.vector_operations + vector_cycle_ * counters.vector_cycles +
          vector_byte_ * (1.0 * counters.vector_read_bytes + counters.vector_write_bytes),
  }};
}

Area area(const Hardware& hardware) {
  const Technology& technology = hardware.technology;
  const ArrayConfig& array = hardware.array;
  // Besides two passing operands and a passing sum, a PE holds the stationary value and its spare.
  const double operand_bits = 8.0 * bytes_of(array.format);
  const double stationary_bits = array.dataflow == Dataflow::os ? kSumBits : operand_bits;
  const double bits = 2 * operand_bits + kSumBits * array.mac_latency + 2 * stationary_bits;
  const double add_um2 = technology.add.at(sum_format(array.format)).um2;
  const double pe_um2 =
      technology.multiply.at(array.format).um2 + add_um2 + bits * technology.register_bit.um2;
  // A lane adds the bias and rounds, and holds the bias, the sum and the result.
  const double lane_um2 = 2 * add_um2 + 3 * kSumBits * technology.register_bit.um2;
  const Geometry geometry(hardware);
  return {pe_um2 * array.rows * array.cols / 1e6,
          total_figure(technology, scratchpad_macros(geometry), &Sram::mm2),
          queue_figure(technology, &Sram::mm2), lane_um2 * geometry.output_lanes / 1e6,
          vector_unit_um2(technology, geometry.vector_lanes) / 1e6};
}

}  // namespace systole
