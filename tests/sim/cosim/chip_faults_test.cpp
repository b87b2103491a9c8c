// The chip's registers, how it stops at a fault, and that faults planted in it are caught.
#include <gmock/gmock.h>

#include <fstream>
#include <sstream>

#include "sim/model/transaction/transaction_engine.h"
#include "tests/sim/cosim/changed_rtl.h"
#include "tests/sim/cosim/chips.h"

namespace systole {
namespace {

using namespace registers;
using testing::AllOf;
using testing::HasSubstr;
using testing::Optional;
using testing::ThrowsMessage;

const Move kLoad{.dram_address = 3, .run_bytes = 2500, .loops = {{{3, 4000, 2500}}}};
const Move kStore{.cargo = Cargo::output,
                  .dram_address = RawImage::kDataBytes + 1,
                  .run_bytes = 600,
                  .loops = {{{3, 4000, 2400}}}};

RawImage copying(const Move& load = kLoad, const Move& store = kStore) {
  RawImage image({{}, {load}, {store}, {}});
  std::fill_n(image.memory.begin(), RawImage::kDataBytes, std::byte{1});
  return image;
}

class ChipTest : public testing::Test {
 protected:
  // Under each way of stalling too. The checker sees that no burst is left unfinished.
  void expect_fault(const Image& given, Fault fault, Int step, Range failing = {}) const {
    for (const auto seed : {std::optional<std::uint64_t>{}, {0}, {1}, {2}, {3}}) {
      Image image = given;
      Chip chip = engine_.power_on(image, {.memory = {seed, failing}});
      chip.start();
      const ChipOutcome outcome = chip.finish();
      EXPECT_EQ(name_of(outcome.fault), name_of(fault));
      EXPECT_EQ(outcome.step, step);
    }
  }

  // Changes the first header of a product's image.
  Image with_header(const std::function<void(Header&)>& change) const {
    Image image = product_image(hardware_);
    Int address = image.program_address;
    for (Header header; decode(std::span(image.memory).subspan(address), header);) {
      if (header.computes > 0) {
        change(header);
        encode(header, std::span(image.memory).subspan(address));
        break;
      }
      address = header.next_address;
    }
    return image;
  }

  const Hardware hardware_ = integer_chip();
  const ChipEngine engine_{hardware_, {}};
};

TEST_F(ChipTest, HasTheRegistersOfTheManual) {
  Image image = copying();
  Chip chip = engine_.power_on(image);
  EXPECT_EQ(chip.read(kStatus), 0);
  chip.write(kProgramHigh, 0x12345678);
  EXPECT_EQ(chip.read(kProgramHigh), 0x5678);
  EXPECT_EQ(chip.read(0xFC), 0);

  chip.start();
  EXPECT_EQ(chip.read(kStatus), kBusy);
  chip.write(kControl, kStart | kInterruptEnable);  // is ignored
  const ChipOutcome first = chip.finish();
  EXPECT_EQ(first.step, 3);
  EXPECT_EQ(first.counters.loaded_bytes, 7500);
  EXPECT_EQ(first.saturated, 1800);

  chip.write(kControl, 0);
  EXPECT_FALSE(chip.interrupt());
  chip.write(kControl, kInterruptEnable);
  EXPECT_TRUE(chip.interrupt());
  chip.write(kStatus, kDone);
  EXPECT_FALSE(chip.interrupt());
  chip.start();
  EXPECT_EQ(chip.finish().counters, first.counters);
}

TEST_F(ChipTest, StopsAtABadHeader) {
  RawImage image = copying();
  image.memory[image.block(2)] = std::byte{0};
  expect_fault(image, Fault::bad_command, 2);
  for (const Int bytes : {0, 31, 64}) {
    image = copying();
    image.program_bytes = bytes;
    expect_fault(image, Fault::bad_command, 0);
  }
  image = copying();
  encode(Header{.next_address = image.block(1) + 4, .next_bytes = 160}, image.from(image.block(0)));
  expect_fault(image, Fault::bad_command, 1);
  expect_fault(with_header([](Header& header) { header.next_bytes = 0; }), Fault::bad_command, 0);
}

TEST_F(ChipTest, StopsAtABadMoveOrCompute) {
  RawImage image = copying();
  image.memory[image.block(1) + kHeaderBytes] = std::byte{0};
  expect_fault(image, Fault::bad_command, 1);
  for (const Format format : {Format::fp16, Format::int16}) {  // the second is not aligned
    Move store = kStore;
    store.rule.format = format;
    expect_fault(copying(kLoad, store), Fault::bad_command, 2);
  }
  Image product = product_image(hardware_);
  product.memory[product.program_address + block_bytes(2, 0)] = std::byte{0};
  expect_fault(product, Fault::bad_command, 0);
}

TEST(ChipLoads, MayNotSplitAnOperand) {
  const Hardware hardware = float_chip();
  Image image = RawImage({{kLoad}});
  const auto stops = ThrowsMessage<CheckError>(HasSubstr("bad_command in step 0"));
  EXPECT_THAT([&] { ChipEngine(hardware, {}).simulate(image); }, stops);
  EXPECT_THAT([&] { simulate(image, hardware, transaction_engine()); }, stops);
}

TEST_F(ChipTest, StopsPastTheScratchpad) {
  for (const Int address : {Int{11'000}, Int{1} << 32}) {
    Move load = kLoad, store = kStore;
    load.address = store.address = address;
    expect_fault(copying(load), Fault::bad_address, 1);
    expect_fault(copying(kLoad, store), Fault::bad_address, 2);
  }
}

TEST_F(ChipTest, StopsAtSharingThatWasNotDeclared) {
  expect_fault(with_header([](Header& header) { header.sharing = {}; }), Fault::bank_clash, 1);
}

TEST_F(ChipTest, StopsAtAnErrorOnTheBus) {
  const RawImage image = copying();
  for (const auto& [address, step] :
       {std::pair{image.block(3), 3}, {4100, 1}, {kStore.dram_address, 2}}) {
    expect_fault(image, Fault::bus_error, step, {address, address + 1});
  }
}

TEST_F(ChipTest, LeavesAnEndlessMoveAtAFaultAndThenRunsAgain) {
  for (Move move : {kLoad, kStore}) {
    move.loops[1].count = Int{1} << 36;
    move.run_bytes = 20;
    move.dram_address += 1 << 20;  // past the memory
    Image image = RawImage({{move}});
    Chip chip = engine_.power_on(image, {.memory = {.stall_seed = 1}});
    chip.start();
    EXPECT_EQ(chip.finish().fault, Fault::bus_error);

    encode(kStore, std::span(image.memory).subspan(image.program_address + kHeaderBytes));
    chip.start();
    const ChipOutcome again = chip.finish();
    EXPECT_EQ(again.fault, Fault::none);
    EXPECT_EQ(again.counters.outputs, 1800);
  }
}

TEST(ChipLimits, AreRefusedBeforeAnyBuild) {
  Hardware hardware = integer_chip();
  const ChangedRtl array_only;
  std::filesystem::remove(array_only.folder / "systole.sv");
  EXPECT_THAT(chip_refusal(hardware, array_only.folder), Optional(HasSubstr("no systole.sv")));
  hardware.scratchpad.banks = 4096;
  EXPECT_THAT(chip_refusal(hardware, {}), Optional(HasSubstr("81920 SRAMs")));
  hardware.array.rows = 128;
  EXPECT_THAT([&] { ChipEngine(hardware, {}); }, ThrowsMessage<InputError>(HasSubstr("128 rows")));
}

TEST(PlantedInTheChip, AWrongByteStrobe) {
  const ChipEngine chip =
      planted("dma/write_channel.sv", "<< bytes_i) << offset_i", "<< bytes_i / 2) << offset_i");
  EXPECT_THAT(chip.first_difference(copying()),
              Optional(HasSubstr("step 2, in the output stage's store: byte 24577 of DRAM")));
}

TEST(PlantedInTheChip, ACommandFetchedLate) {
  const ChipEngine chip = planted("dma/address_channel.sv", "start_i && write_i ? 2'(WriteDelay)",
                                  "start_i ? (write_i ? 2'(WriteDelay) : 2'(move_i[7:0] == 0))");
  EXPECT_THAT(chip.first_difference(copying()),
              Optional(HasSubstr("step 0, in the fetch: the cycle of its end is 13, not 12")));
}

TEST(LongPlantedInTheChip, AreEachTracedToTheirUnit) {
  for (const auto& [file, from, to, finding] : std::vector<std::array<std::string, 4>>{
           {"dma/dma.sv", "rdata_q <= rdata_i", "rdata_q <= fetch_i ? rdata_i : ~rdata_i",
            "step 0, in the DMA's load: byte"},
           {"mac.sv", "SumWidth] +\n", "SumWidth] -\n", "step 1, in the array: byte"},
           {"registers/counters.sv", "64'(finished_i)", "64'(biased_i)",
            "step 2, in the output stage's store: outputs is 0, not 45"}}) {
    EXPECT_THAT(planted(file, from, to).first_difference(product_image(tiny_chip())),
                Optional(HasSubstr(finding)));
  }
}

TEST(LongPlantedInTheChip, EndTheRunIfItCannotGoOn) {
  for (const auto& [file, from, to, finding] : std::vector<std::array<std::string, 4>>{
           {"dma/dma.sv", "< 3'd4;", "< 3'd4 && !writes;", "store at work: deadlock"},
           {"dma/dma.sv", "ends_burst = ends_run ||", "ends_burst = piece.ends_word ||",
            "wlast is not"},
           {"dma/dma.sv", "< 3'd4;", "< 3'd7;", "write_channel.sv:"}}) {
    const ChipEngine chip = planted(file, from, to);
    Image image = copying();
    EXPECT_THAT([&] { chip.simulate(image, {}, {.memory = {.stall_seed = 3}}); },
                ThrowsMessage<CheckError>(AllOf(HasSubstr("in step 2"), HasSubstr(finding))));
  }
}

TEST(LongChipWaves, ShowTheUnits) {
  const ChangedRtl scratch;
  const auto path = scratch.folder / "waves.vcd";
  const ChipEngine chip(tiny_chip(), {.waves = path});
  Image image = product_image(tiny_chip());
  chip.simulate(image);
  const auto size = file_size(path);
  EXPECT_EQ(chip.first_difference(image), std::nullopt);
  EXPECT_EQ(file_size(path), size);
  EXPECT_THAT((std::ostringstream() << std::ifstream(path).rdbuf()).str(),
              AllOf(HasSubstr("u_sequencer"), HasSubstr("u_core"), HasSubstr("\n#100000\n")));
}

}  // namespace
}  // namespace systole
