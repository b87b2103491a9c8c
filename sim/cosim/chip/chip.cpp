#include "sim/cosim/chip/chip.h"

#include <utility>

#include "mapper/hardware/geometry.h"

namespace systole {
namespace {

// Far more than the largest array takes to fill and drain, with every conflict that it can have.
constexpr Int kPatience = 200'000;

constexpr std::size_t kComputeCycles = 1, kVectorUnitCycles = registers::kCounted.size() + 1;
static_assert(registers::kCounted[kComputeCycles] == &Counters::compute_cycles);
static_assert(registers::kVectorCounted.front() == &Counters::vector_cycles);

}  // namespace

Chip::Chip(std::shared_ptr<Bench<ChipHarness>> bench, const Hardware& hardware, Image& image,
           const ChipOptions& options)
    : bench_(std::move(bench)),
      image_(image),
      options_(options),
      memory_(image.memory, hardware.dram, Geometry(hardware).bus_bytes, options.memory),
      checker_(Geometry(hardware).bus_bytes),
      observer_(image.memory, image.program_address, image.program_bytes) {
  try {
    bench_->harness->reset(pins_);
  } catch (const std::runtime_error& stop) {
    throw CheckError("the RTL stopped in its reset: {}", stop.what());
  }
}

void Chip::start() {
  using namespace registers;
  if (const Int id = read(kId); id != kIdValue) {
    throw CheckError("the chip's id is {:#x}, and not {:#x}", id, kIdValue);
  }
  observer_ = {image_.memory, image_.program_address, image_.program_bytes};
  memory_.restart();
  write(kProgramLow, image_.program_address);
  write(kProgramHigh, image_.program_address >> 32);
  write(kProgramBytes, image_.program_bytes);
  write(kControl, kStart | kInterruptEnable);
}

std::optional<ChipStep> Chip::next_step() {
  while (!ended_ && !interrupt()) tick();
  return std::exchange(ended_, std::nullopt);
}

ChipOutcome Chip::finish(const EventListener& listener) {
  using namespace registers;
  while (const std::optional<ChipStep> step = next_step()) {
    if (listener) std::ranges::for_each(step->events, std::cref(listener));
  }
  checker_.require_quiet(pins_.memory);

  const auto counter = [&](Int offset) { return read(offset) | Int{read(offset + 4)} << 32; };
  const std::uint32_t status = read(kStatus), fault = status >> kFaultShift;
  if ((status & (kBusy | kDone)) != kDone || fault >= names(Fault{}).size()) {
    throw CheckError("the chip's status is {:#x} at its interrupt", status);
  }
  ChipOutcome outcome{memory_.traffic(), counter(kSaturated), static_cast<Fault>(fault),
                      read(kStep)};
  for_each_counter([&](auto field, Int offset) { outcome.counters.*field = counter(offset); });
  bench_->flush_waves();
  bench_->check_waves();
  return outcome;
}

std::uint32_t Chip::read(Int offset) {
  HostBus& host = pins_.host;
  host.address = static_cast<std::uint8_t>(offset);
  for (host.arvalid = true; host.arvalid || !host.rvalid;) {
    const bool taken = host.arready;
    tick();
    host.arvalid &= !taken;
  }
  const std::uint32_t value = host.rdata;
  tick();
  return value;
}

void Chip::write(Int offset, Int value) {
  HostBus& host = pins_.host;
  host.address = static_cast<std::uint8_t>(offset);
  host.wdata = static_cast<std::uint32_t>(value);
  for (host.awvalid = host.wvalid = true; host.awvalid || host.wvalid || !host.bvalid;) {
    const HostBus before = host;
    tick();
    host.awvalid &= !before.awready;
    host.wvalid &= !before.wready;
  }
  tick();
}

void Chip::tick() try {
  if (auto step = observer_.watch(pins_.trace, memory_.traffic())) ended_ = std::move(step);
  memory_.serve(pins_.memory, cycle_);
  checker_.watch(pins_.memory);
  watch_for_deadlock();
  if (const auto copy = options_.scratchpad; !copy.empty()) {
    bench_->harness->mirror(copy.data(), copy.size());
  }
  bench_->harness->tick(pins_, bench_->cycles++);
  ++cycle_;
} catch (const std::runtime_error& stop) {
  throw CheckError("at cycle {}, in step {}, with {} at work: {}", pins_.trace.counters.front(),
                   observer_.step(), observer_.busy_unit(), stop.what());
}

void Chip::watch_for_deadlock() {
  const auto& [ar, aw, r, w, b] = pins_.memory;
  const Int beats = pins_.trace.counters[kComputeCycles] + pins_.trace.counters[kVectorUnitCycles];
  const bool waits_rightly = memory_.owes_answers() && !r.valid && !b.valid;
  if (std::exchange(beats_, beats) != beats || waits_rightly || (w.valid && w.ready) ||
      (r.valid && r.ready) || (b.valid && b.ready)) {
    last_progress_ = cycle_;
  }
  if (cycle_ - last_progress_ > kPatience) {
    throw CheckError("deadlock: nothing has moved for {} cycles", kPatience);
  }
  if (pins_.trace.counters.front() > options_.cycle_limit) {
    throw CheckError("the program should have ended long ago");
  }
}

}  // namespace systole
