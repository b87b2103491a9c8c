#include "mapper/cost/energy.h"

#include <gmock/gmock.h>

#include "mapper/cost/roofline.h"
#include "mapper/hardware/geometry.h"
#include "tests/support/hardware.h"
#include "tests/support/random_case.h"

namespace systole {
namespace {

// The technology has 0.03 mm2 and 6 pJ a read for 8 KiB, and 3 mm2 and 90 pJ for 1 MiB.
Hardware with_macros(Int bytes, Int banks, Int two_port_banks) {
  Hardware hardware = asv_hardware();
  hardware.scratchpad.bytes = bytes * Geometry(hardware).lanes * banks;
  hardware.scratchpad.banks = banks;
  hardware.scratchpad.two_port_banks = two_port_banks;
  return hardware;
}

double operand_read_pj(const Hardware& hardware) {
  return EnergyModel(hardware)({.input_reads = 1})[EnergyPart::scratchpad_read];
}

TEST(Area, CountsEachLanesMacroAndASecondPortTwice) {
  EXPECT_NEAR(area(with_macros(8 << 10, 3, 0)).scratchpad_mm2, 3 * 58 * 0.03, 1e-9);
  EXPECT_NEAR(area(with_macros(8 << 10, 3, 2)).scratchpad_mm2, 5 * 58 * 0.03, 1e-9);
  EXPECT_NEAR(area(with_macros(64 << 20, 1, 0)).scratchpad_mm2, 58 * 64 * 3, 1e-6);
}

TEST(Area, CountsTheOutputStagesLanes) {
  Hardware hardware = asv_hardware();
  const double lane_mm2 = (2 * 100 + 96 * 4) / 1e6;
  EXPECT_DOUBLE_EQ(area(hardware).output_stage_mm2, 16 * lane_mm2);
  hardware.vector.lanes = 2;
  EXPECT_DOUBLE_EQ(area(hardware).output_stage_mm2, 2 * lane_mm2);
}

// Circuits of fp32 here take 1000 um2 and 2 pJ to multiply, and 500 um2 and 1 pJ to add.
Hardware with_round_floats() {
  Hardware hardware = asv_hardware();
  hardware.technology.multiply[Format::fp32] = {2, 1000};
  hardware.technology.add[Format::fp32] = {1, 500};
  hardware.technology.register_bit.pj = 1;
  return hardware;
}

TEST(Area, CountsTheVectorUnitsLanesAndItsCommand) {
  Hardware hardware = with_round_floats();
  const double lane_um2 = 1000 + 2 * 500 + 4 * 100 + 1280 * 4, command_um2 = 1916 * 4;
  EXPECT_DOUBLE_EQ(area(hardware).vector_unit_mm2, (16 * lane_um2 + command_um2) / 1e6);
  hardware.vector.lanes = 2;
  EXPECT_DOUBLE_EQ(area(hardware).vector_unit_mm2, (2 * lane_um2 + command_um2) / 1e6);
  hardware.array.rows = hardware.array.cols = 4;
  EXPECT_DOUBLE_EQ(area(hardware).vector_unit_mm2, (2 * lane_um2 + command_um2) / 1e6);
  hardware.vector.lanes.reset();
  EXPECT_DOUBLE_EQ(area(hardware).vector_unit_mm2, (lane_um2 + command_um2) / 1e6);
}

TEST(Energy, TheVectorUnitPaysForOperationsAccessesAndInstructions) {
  const EnergyModel model(with_round_floats());
  using enum EnergyPart;
  EXPECT_DOUBLE_EQ(model({.vector_operations = 1})[vector_unit], 2 + 1 + 128);
  EXPECT_DOUBLE_EQ(model({.vector_read_bytes = 4, .vector_write_bytes = 8})[vector_unit],
                   3 * (1 + 32));
  EXPECT_DOUBLE_EQ(model({.vector_cycles = 4})[vector_unit], 101);
  EXPECT_DOUBLE_EQ(model({.vector_read_bytes = 4})[scratchpad_read],
                   model({.outputs = 1})[scratchpad_read]);
  EXPECT_DOUBLE_EQ(model({.vector_write_bytes = 4})[scratchpad_write],
                   model({.loaded_bytes = 4})[scratchpad_write]);
}

TEST(Energy, AReadPaysForTheWiresOfItsBankAndAtLeastForFlipFlops) {
  Hardware hardware = with_macros(8 << 10, 3, 0);
  hardware.technology.sram.back().bytes = Geometry(hardware).bank_bytes();
  EXPECT_NEAR(operand_read_pj(hardware), 90.0 * 16 / 64, 1e-9);
  hardware = with_macros(2, 3, 0);
  hardware.technology.register_bit.pj = 0.05;
  EXPECT_DOUBLE_EQ(operand_read_pj(hardware), 16 * 0.05);
}

TEST(Energy, TheDeviceHasItsOwnEnergyAndBackgroundPower) {
  Hardware hardware = asv_hardware();
  const Counters counters{.cycles = 1000, .dram_read_bytes = 10};
  EXPECT_DOUBLE_EQ(EnergyModel(hardware)(counters)[EnergyPart::dram], 80 * 20);
  hardware.dram.pj_per_bit = 4;
  hardware.dram.background_mw = 50;
  hardware.clock_hz = 500'000'000;
  const Energy energy = EnergyModel(hardware)(counters);
  EXPECT_DOUBLE_EQ(energy[EnergyPart::dram], 80 * 4);
  EXPECT_DOUBLE_EQ(energy[EnergyPart::dram_background], 2000 * 50);
}

TEST(Energy, NoPartFallsAsACounterRises) {
  for (Int seed = 0; seed < 50; ++seed) {
    const EnergyModel model(RandomCase(seed).large_hardware());
    Counters counters;
    for (const auto& [name, field] : kCounterFields) {
      const Energy before = model(counters);
      counters.*field += 1000;
      EXPECT_THAT(model(counters).parts, testing::Pointwise(testing::Ge(), before.parts)) << name;
    }
    EXPECT_GT(model(counters)[EnergyPart::command_queues], 0);
  }
}

TEST(Roofline, TellsConflictsFromWaitingForDram) {
  const Hardware hardware = asv_hardware();
  const Roofline roofline(
      Convolution{.channels = 24, .filters = 24, .axes = {{{}, {}, {.input = 100}}}}, hardware);
  Counters counters{.cycles = 2000, .compute_cycles = 100, .issued_macs = roofline.useful_macs()};
  EXPECT_EQ(roofline.limit(counters), "waiting for DRAM");
  counters.conflict_cycles = 1000;
  EXPECT_EQ(roofline.limit(counters), "scratchpad conflicts");
}

}  // namespace
}  // namespace systole
