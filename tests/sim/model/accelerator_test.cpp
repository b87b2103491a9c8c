// The accelerator as a platform sees it: through its sockets and its interrupt.
#include "sim/model/accelerator.h"

#include <gmock/gmock.h>

#include <cstring>

#include "mapper/cost/program_cost.h"
#include "mapper/workload/error.h"
#include "sim/model/clocked/cycle_engine.h"
#include "sim/model/dram.h"
#include "sim/model/fresh_context.h"
#include "sim/model/host.h"
#include "sim/model/transaction/transaction_engine.h"
#include "tests/support/matrix_product.h"

namespace systole {
namespace {

using namespace registers;
using sc_core::sc_start;
using sc_core::sc_time;

// Stands before the DRAM, or in its place as a memory that knows no extension and waits.
class Bus : public sc_core::sc_module {
 public:
  Bus(const sc_core::sc_module_name& name, std::span<std::byte> contents)
      : sc_module(name), contents_(contents) {
    target.register_b_transport(this, &Bus::b_transport);
  }

  tlm_utils::simple_target_socket<Bus> target{"target"};
  tlm_utils::simple_initiator_socket<Bus> initiator{"initiator"};
  std::optional<sc_time> waits;
  Int transactions = 0;
  Int refused = -1;  // the transaction that gets an error

 private:
  void b_transport(tlm::tlm_generic_payload& payload, sc_time& delay) {
    if (transactions++ == refused) {
      return payload.set_response_status(tlm::TLM_GENERIC_ERROR_RESPONSE);
    }
    if (!waits) return initiator->b_transport(payload, delay);
    wait(std::exchange(delay, {}) + *waits);
    void *stored = &contents_[payload.get_address()], *data = payload.get_data_ptr();
    std::memcpy(payload.is_read() ? data : stored, payload.is_read() ? stored : data,
                payload.get_data_length());
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }

  std::span<std::byte> contents_;
};

// Four steps: the loads, two rounds of a product, and the store.
MatrixProduct sample() {
  MatrixProduct product({3, 2, Dataflow::ws, Format::int8}, 40, 5, 3);
  product.hardware.dram = {.bandwidth = {3, 2}, .latency = 7, .burst = 8};
  product.randomize(1);
  Compute again = product.command;
  again.accumulate = true;
  product.set_rounds({{product.command}, {again}});
  return product;
}

class Platform : public testing::TestWithParam<bool> {
 protected:
  Platform() {
    host_.socket.bind(accelerator_.register_socket);
    accelerator_.memory_socket.bind(bus_.target);
    bus_.initiator.bind(dram_.socket);
    accelerator_.interrupt.bind(interrupt_);
    sc_start(sc_time(3.1, sc_core::SC_NS));  // no multiple of the period
  }

  static ArrayFactory engine() { return GetParam() ? cycle_engine() : transaction_engine(); }
  void start() {
    std::ranges::fill(image_.stored(), std::byte{0});
    host_.start(image_.program_address, image_.program_bytes);
  }
  void expect_output() {
    EXPECT_TRUE(interrupt_.read());
    EXPECT_EQ(host_.read(kStatus), kDone);
    EXPECT_TRUE(std::ranges::equal(image_.stored(), expected_.output.bytes()));
  }
  void expect_exact_run() {
    start();
    sc_start();
    expect_output();
    const Counters rules = program_cost(product_.program, product_.hardware);
    for (const auto field : kCounted) EXPECT_EQ(host_.counters().*field, rules.*field);
  }

  const MatrixProduct product_ = sample();
  const Simulation expected_ = simulate(product_.image(), product_.hardware, engine());
  Image image_ = product_.image();
  FreshContext context_;
  const sc_time period_{1.25, sc_core::SC_NS};
  Host host_{"host"};
  sc_core::sc_signal<bool> interrupt_{"interrupt"};
  Dram dram_{"dram", product_.hardware.dram, period_, image_.memory};
  Bus bus_{"bus", image_.memory};
  Accelerator accelerator_{"accelerator", product_.hardware, period_, engine()};
};

TEST_P(Platform, TakesItsCyclesAtTheClockPeriodAgainAndAgain) {
  for (int run = 0; run < 3; ++run) {
    const sc_time due = sc_core::sc_time_stamp() + period_ * expected_.counters.cycles;
    expect_exact_run();
    EXPECT_EQ(sc_core::sc_time_stamp(), due);
    EXPECT_EQ(host_.read(kStep), 3);
  }
}

TEST_P(Platform, IsBusyUntilTheLastCycleAndIgnoresAnotherStart) {
  start();
  sc_start(period_ * 20);
  EXPECT_EQ(host_.read(kCounters), 20);
  host_.start(0, 0);
  sc_start(period_ * (expected_.counters.cycles - 20.5));
  EXPECT_EQ(host_.read(kStatus), kBusy);
  EXPECT_FALSE(interrupt_.read());
  sc_start(period_);
  expect_output();
}

TEST_P(Platform, InterruptsWhileDoneAndEnabled) {
  const auto after_writing = [&](Int offset, Int value) {
    host_.write(offset, value);
    sc_start(period_);
    return interrupt_.read();
  };
  EXPECT_FALSE(after_writing(kControl, kInterruptEnable));
  expect_exact_run();
  EXPECT_FALSE(after_writing(kControl, 0));
  EXPECT_EQ(host_.read(kStatus), kDone);
  EXPECT_TRUE(after_writing(kControl, kInterruptEnable));
  EXPECT_TRUE(after_writing(kStatus, kBusy));
  EXPECT_FALSE(after_writing(kStatus, kDone));
  EXPECT_EQ(host_.read(kStatus), 0);
}

TEST_P(Platform, KeepsWhatItsRegistersHoldAndRefusesOtherAccesses) {
  for (const Int offset : {kId, kStep, kProgramLow, kProgramHigh, kProgramBytes, kCounters}) {
    host_.write(offset, 0x8765'4321);
  }
  EXPECT_EQ(host_.read(kId), kIdValue);
  EXPECT_EQ(host_.read(kStep), 0);
  EXPECT_EQ(host_.read(kProgramLow, 8), 0x4321'8765'4321);
  EXPECT_EQ(host_.read(kProgramBytes), 0x4321);
  EXPECT_EQ(host_.read(kCounters), 0);
  EXPECT_EQ(host_.read(0xFC), 0);
  EXPECT_THROW(host_.read(kStatus + 1), CheckError);
  EXPECT_THROW(host_.read(kStatus, 2), CheckError);
  EXPECT_THROW(host_.read(0xFC, 8), CheckError);
  EXPECT_THROW(host_.read(-4), CheckError);
}

TEST_P(Platform, WorksWithAMemoryThatWaits) {
  bus_.waits = sc_time(500.3, sc_core::SC_NS);
  start();
  sc_start();
  expect_output();
  EXPECT_GE(period_ * host_.read(kCounters), *bus_.waits * bus_.transactions);
}

TEST_P(Platform, StopsAtAnErrorOfAnyTransactionAndThenRunsAgain) {
  expect_exact_run();
  for (Int refused = 0, all = bus_.transactions; refused < all; ++refused) {
    bus_.refused = bus_.transactions + refused;
    start();
    sc_start();
    EXPECT_TRUE(interrupt_.read());
    EXPECT_EQ(host_.fault(), Fault::bus_error);
    EXPECT_EQ(bus_.transactions, bus_.refused + 1);
    expect_exact_run();
  }
}

TEST_P(Platform, RunsAgainAfterBeingAbandonedInAnyCycle) {
  for (Int cycle = 1; cycle < expected_.counters.cycles; cycle += 13) {
    start();
    sc_start(period_ * cycle);
    accelerator_.abandon();
    sc_start();
    EXPECT_EQ(host_.read(kStatus), kDone);
    expect_exact_run();
  }
}

TEST_P(Platform, NamesItsUnitsAsTheRtlDoes) {
  std::vector<std::string> units{"registers",   "sequencer",  "dma", "output_stage",
                                 "vector_unit", "scratchpad", "core"};
  if (GetParam()) {
    units.insert(units.end(), {"core.row_address_generator", "core.row_feeder", "core.accumulator",
                               "core.systolic_array"});
  }
  for (const std::string& unit : units) {
    EXPECT_NE(sc_core::sc_find_object(("accelerator." + unit).c_str()), nullptr) << unit;
  }
}

INSTANTIATE_TEST_SUITE_P(Engines, Platform, testing::Bool(),
                         [](const auto& each) { return each.param ? "cycle" : "transaction"; });

TEST(StepListener, SeesTheScratchpadAndTheMemoryAfterEachStep) {
  const MatrixProduct product = sample();
  Image image = product.image();
  std::vector<std::vector<std::byte>> sums, outputs;
  const auto on_step = [&](const StepState& state) {
    const auto& [step, counters, saturated, scratchpad, memory] = state;
    EXPECT_EQ(step, std::ssize(sums));
    sums.emplace_back(scratchpad.begin(), scratchpad.begin() + image.output.size());
    outputs.emplace_back(memory.begin() + image.output.begin, memory.begin() + image.output.end);
  };
  simulate(image, product.hardware, transaction_engine(), {.on_step = on_step});
  ASSERT_EQ(sums.size(), 4);
  EXPECT_THAT(sums[0], testing::Each(Scratchpad::kUnwritten));
  EXPECT_NE(sums[1], sums[2]);
  EXPECT_THAT(outputs[2], testing::Each(std::byte{0}));
  EXPECT_EQ(outputs[3], sums[2]);
}

TEST(StepListener, MayEndTheSimulationWithAnException) {
  const MatrixProduct product = sample();
  EXPECT_THROW(simulate(product.image(), product.hardware, cycle_engine(),
                        {.on_step = [](auto...) { throw InputError("enough"); }}),
               InputError);
}

}  // namespace
}  // namespace systole
