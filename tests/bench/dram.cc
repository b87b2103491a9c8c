// Runs mapped layers with DRAMsim3 in the place of the DRAM's timing rule. It needs DRAMsim3's
// headers, so only the script `dram` builds it.
// usage: bench_dram DEVICE.ini HARDWARE DEVICE WORKLOAD...

#include <controller.h>
#include <fmt/core.h>

#include <cmath>

#include "mapper/cost/dma_cost.h"
#include "mapper/cost/program_cost.h"
#include "sim/io/hardware_file.h"
#include "sim/io/workload_file.h"
#include "sim/run/run.h"

namespace systole {
namespace {

constexpr Int kMostCycles = 4'000'000;  // of a layer, since DRAMsim3 also steps through idle time
constexpr Int kLastingCycles = 2'000;
constexpr double kLargeError = 0.08;

// One channel, whose rows, queues and refresh carry on from move to move.
class Device {
 public:
  explicit Device(const std::string& ini)
      : config_(ini, "."), timing_(config_), controller_(0, config_, timing_) {}

  // Offers a burst in every clock from `start` on. Returns when the last data have passed, in ns.
  double run(const Move& move, double start) {
    while (clock_ * config_.tCK < start) tick();
    move.for_each_burst(config_.request_size_bytes, [&](Int address) {
      while (!controller_.WillAcceptTransaction(address, move.is_store())) tick();
      controller_.AddTransaction(dramsim3::Transaction(address, move.is_store()));
      ++unanswered_;
      tick();
    });
    // DRAMsim3 answers a write as soon as it has it, so the empty queue must tell of its command.
    while (unanswered_ > 0 || controller_.QueueUsage() > 0) tick();
    return (clock_ + (move.is_store() ? config_.write_delay : 0)) * config_.tCK;
  }

 private:
  void tick() {
    while (controller_.ReturnDoneTrans(clock_).second >= 0) --unanswered_;
    controller_.ClockTick();
    ++clock_;
  }

  dramsim3::Config config_;
  dramsim3::Timing timing_;
  dramsim3::Controller controller_;
  Int clock_ = 0;
  Int unanswered_ = 0;
};

// The hardware's latency must be the device's own.
Int closed_loop_cycles(const Program& program, const Hardware& hardware, const std::string& ini) {
  Device device(ini);
  const DmaCost dma(hardware);
  const double cycle_ns = 1e9 / hardware.clock_hz;
  Int step = 0, step_start = 0, dma_end = 0, array_end = 0;
  program_cost(program, hardware, [&](const Event& event) {
    if (std::exchange(step, event.step) != event.step) {
      step_start = dma_end = std::max(dma_end, array_end);
    }
    if (!event.move) {
      array_end = step_start + event.end - event.start;
      return;
    }
    if (event.move->cargo == Cargo::zeros) {
      dma_end += event.end - event.start;
      return;
    }
    const Int overhead = dma.overhead(event.move->cargo);
    const Int request = dma_end + overhead - hardware.dram.latency;
    const Int answer = std::ceil(device.run(*event.move, request * cycle_ns) / cycle_ns);
    dma_end = std::max(answer, dma_end + overhead + dma(*event.move).accesses);
  });
  return std::max(dma_end, array_end);
}

struct Errors {
  Int layers = 0, large = 0;
  double sum = 0, worst = 0;

  void add(double error) {
    ++layers;
    large += std::abs(error) > kLargeError;
    sum += std::abs(error);
    if (std::abs(error) > std::abs(worst)) worst = error;
  }
  void print(std::string_view kind) const {
    fmt::print("{} {}: mean error {:.2f}%, worst {:+.2f}%, {} over {}%\n", layers, kind,
               100 * sum / layers, 100 * worst, large, 100 * kLargeError);
  }
};

void compare(const std::string& ini, const Hardware& hardware, std::span<char*> workloads) {
  Errors all, memory_bound, lasting;
  std::vector<Convolution> seen;
  for (const char* name : workloads) {
    for (const LayerResult& result : map_workload(load_workload(name), hardware).layers) {
      const Counters& counters = result.outcome.figures.counters;
      if (counters.cycles > kMostCycles || std::ranges::count(seen, result.layer.conv)) continue;
      seen.push_back(result.layer.conv);
      const Int reference = closed_loop_cycles(program_of(result, hardware), hardware, ini);
      const double error = 1.0 * counters.cycles / reference - 1;
      all.add(error);
      if (counters.cycles >= kLastingCycles) lasting.add(error);
      const Int waiting = counters.memory_stall_cycles() - counters.conflict_cycles;
      if (3 * waiting > counters.cycles) memory_bound.add(error);
      fmt::print("  {:18} {:44} {:9} {:9} {:+6.2f}%\n", name, result.layer.name, counters.cycles,
                 reference, 100 * error);
    }
  }
  all.print("layers");
  memory_bound.print("of them that wait for DRAM over a third of their time");
  lasting.print(fmt::format("of them that take {} cycles or more", kLastingCycles));
}

}  // namespace
}  // namespace systole

int main(int count, char** words) {
  fmt::print("{} with {}: each layer's cycles by the rule, and with DRAMsim3\n", words[2],
             words[3]);
  systole::compare(words[1], systole::load_hardware(words[2], {std::string("dram=") + words[3]}),
                   {words + 4, words + count});
}
