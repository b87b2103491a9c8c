// Whatever the memory holds, the machine ends with a fault of docs/isa.md, or runs on.
#include <gmock/gmock.h>

#include <map>

#include "mapper/hardware/geometry.h"
#include "mapper/isa/encoding.h"
#include "mapper/isa/registers.h"
#include "mapper/lower/emit.h"
#include "mapper/workload/error.h"
#include "sim/model/clocked/cycle_engine.h"
#include "sim/model/transaction/transaction_engine.h"
#include "tests/support/matrix_product.h"
#include "tests/support/random_case.h"

namespace systole {
namespace {

using testing::StartsWith;

// The commands of a product's first block, and the store of its last, to be changed at will.
class BadImage : public testing::Test {
 protected:
  BadImage() { reset(); }

  void reset() {
    image_ = product_.image();
    ASSERT_TRUE(decode(first_block(0), header_) && decode(first_block(kHeaderBytes), load_) &&
                decode(first_block(block_bytes(2, 0)), compute_) && decode(last_move(), store_));
  }
  std::span<std::byte> first_block(Int offset) {
    return std::span(image_.memory).subspan(image_.program_address + offset);
  }
  std::span<std::byte> last_move() { return std::span(image_.memory).last(kMoveBytes); }

  // How the image ends, on both engines alike.
  std::string ending() {
    std::vector<std::string> endings;
    for (const ArrayFactory& engine : {transaction_engine(), cycle_engine()}) {
      try {
        simulate(Image(image_), product_.hardware, engine, {.max_cycles = 50'000});
        endings.emplace_back("done");
      } catch (const CheckError& error) {
        endings.emplace_back(error.what());
      }
    }
    EXPECT_EQ(endings[0], endings[1]);
    return endings[0];
  }

  template <typename Change>
  std::string ending_with(Change change) {
    reset();
    change();
    encode(header_, first_block(0));
    encode(load_, first_block(kHeaderBytes));
    encode(compute_, first_block(block_bytes(2, 0)));
    encode(store_, last_move());
    return ending();
  }

  MatrixProduct product_{{2, 2, Dataflow::ws, Format::int16}, 4, 3, 2};
  const Int size_ = Geometry(product_.hardware).bytes();
  Image image_;
  Header header_;
  Move load_, store_;
  Compute compute_;
};

auto stops(Fault fault, Int step) {
  return StartsWith(fmt::format("the machine stopped with {} in step {},", name_of(fault), step));
}

TEST_F(BadImage, BadCommands) {
  const auto in_step = [](Int step) { return stops(Fault::bad_command, step); };
  EXPECT_EQ(ending_with([] {}), "done");
  EXPECT_THAT(ending_with([&] { image_.program_bytes = 0; }), in_step(0));
  EXPECT_THAT(ending_with([&] { image_.program_bytes -= 32; }), in_step(0));
  EXPECT_THAT(ending_with([&] { header_.next_bytes = 0; }), in_step(0));
  EXPECT_THAT(ending_with([&] { header_.next_bytes += 32; }), in_step(1));
  EXPECT_THAT(ending_with([&] { header_.next_address += 4; }), in_step(0));
  EXPECT_THAT(ending_with([&] { header_.next_address = 0; }), in_step(1));
  EXPECT_THAT(ending_with([&] { load_.address += 1; }), in_step(0));
  EXPECT_THAT(ending_with([&] { compute_.output.address = 2; }), in_step(0));
  EXPECT_THAT(ending_with([&] { compute_.axes[0].positions = 1 << 29; }), in_step(0));
  EXPECT_THAT(ending_with([&] { compute_.axes[0].input.origin = INT32_MIN; }), in_step(0));
  EXPECT_THAT(ending_with([&] { store_.rule.format = Format::fp32; }), in_step(2));
  EXPECT_THAT(ending_with([&] { store_.run_bytes = 3; }), in_step(2));
  for (const Int offset : {Int{0}, block_bytes(0, 0), block_bytes(2, 0)}) {
    reset();
    image_.memory[image_.program_address + offset] = std::byte{0};
    EXPECT_THAT(ending(), in_step(0));
  }
}

TEST_F(BadImage, ARemainderAsLargeAsItsDivisor) {
  constexpr Int kOriginRestBit = 392 + 213;
  first_block(block_bytes(2, 0))[kOriginRestBit / 8] |= std::byte{1 << kOriginRestBit % 8};
  EXPECT_THAT(ending(), stops(Fault::bad_command, 0));
}

TEST_F(BadImage, AddressesPastTheScratchpad) {
  const auto in_step = [](Int step) { return stops(Fault::bad_address, step); };
  EXPECT_EQ(ending_with([&] { load_.address = size_ - load_.run_bytes; }), "done");
  EXPECT_THAT(ending_with([&] { load_.address = size_ - load_.run_bytes + 2; }), in_step(0));
  EXPECT_THAT(ending_with([&] { load_.loops.fill({Int{1} << 36, 0, Int{1} << 36}); }), in_step(0));
  EXPECT_EQ(ending_with([&] { compute_.weight_address = size_ - 12; }), "done");
  EXPECT_THAT(ending_with([&] { compute_.weight_address = size_ - 10; }), in_step(1));
  EXPECT_THAT(ending_with([&] { compute_.repeats = 1000; }), in_step(1));
  EXPECT_THAT(ending_with([&] { store_.address = size_ - 28; }), in_step(2));
  EXPECT_THAT(ending_with([&] { store_.bias_count = 1, store_.bias_address = size_; }), in_step(2));
}

TEST_F(BadImage, PaddingAndUnreadElementsMayLieAnywhere) {
  ComputeAxis& rows = compute_.axes.back();
  EXPECT_EQ(ending_with([&] { rows.input.extent = 1 << 20; }), "done");
  EXPECT_EQ(ending_with([&] { rows.input.origin = 1 << 20; }), "done");
  EXPECT_THAT(ending_with([&] { rows.input.origin = 1000, rows.input.extent = 1001; }),
              stops(Fault::bad_address, 1));
}

TEST_F(BadImage, SharingThatTheHeaderDoesNotState) {
  const auto clash = stops(Fault::bank_clash, 1);
  EXPECT_THAT(ending_with([&] { header_.sharing.operands = false; }), clash);
  EXPECT_THAT(ending_with([&] { header_.sharing.sums = false; }), clash);
  product_.hardware.scratchpad.two_port_banks = 0;
  EXPECT_THAT(ending_with([&] { header_.sharing.one_port = false; }), clash);
  // The first block follows itself, so its loads meet its computes.
  const auto loop = [&] {
    header_.next_address = image_.program_address;
    header_.next_bytes = image_.program_bytes;
  };
  EXPECT_THAT(ending_with(loop), clash);
  EXPECT_THAT(ending_with([&] { loop(), header_.sharing.dma = true; }),
              StartsWith("the program had not ended"));
}

TEST_F(BadImage, AddressesPastTheMemory) {
  EXPECT_THAT(ending_with([&] { load_.dram_address = 1 << 30; }), stops(Fault::bus_error, 0));
  EXPECT_THAT(ending_with([&] { header_.next_address = 1 << 30; }), stops(Fault::bus_error, 1));
  EXPECT_THAT(ending_with([&] { store_.loops[0] = {2, 1 << 30, 0}; }), stops(Fault::bus_error, 2));
}

TEST_F(BadImage, EndlessCommandsLetTimePass) {
  EXPECT_THAT(ending_with([&] {
                load_.loops.fill({Int{1} << 36, 0, 0});
              }),
              StartsWith("the program had not ended in step 0"));
  EXPECT_THAT(ending_with([&] {
                compute_.repeats = 1 << 30;
                compute_.input.group_stride = compute_.output.group_stride = 0;
                compute_.axes[0].weight.extent = 0;
              }),
              StartsWith("the program had not ended in step 1"));
}

// Flips bits, or overwrites bytes, in the blocks of random layers.
void corrupt(Range seeds) {
  std::map<std::string, Int> endings;
  for (Int seed = seeds.begin; seed < seeds.end; ++seed) {
    RandomCase random(seed);
    const Convolution conv = random.layer(3).conv;
    Hardware hardware = random.hardware();
    hardware.scratchpad.bytes = 1 << 20;
    hardware.scratchpad.partition.reset();
    const Format format = hardware.array.format;
    const Program program = emit(conv, random.mapping(conv), hardware, {.format = format});
    const auto zeros = [&](Region region) {
      return Tensor(program.format(region, hardware.array), {program.elements(region)});
    };
    Image sound = assemble(program, hardware,
                           {zeros(Region::input), zeros(Region::weight), zeros(Region::bias)});
    std::vector<Range> blocks;
    const auto on_event = [&](const Event& event) {
      const Move* move = event.move;
      if (!move || move->cargo != Cargo::commands || blocks.size() == 4) return;
      blocks.push_back({move->dram_address, move->dram_address + move->run_bytes});
    };
    const Int cycles = simulate(sound, hardware, transaction_engine(), {on_event}).counters.cycles;

    for (int trial = 0; trial < 20; ++trial) {
      Image image = sound;
      for (Int changes = random.between(1, 4); changes > 0; --changes) {
        const Range block = random.pick(blocks);
        image.memory[random.between(block.begin, block.end - 1)] ^= static_cast<std::byte>(
            random.one_in(4) ? random.between(1, 255) : 1 << random.between(0, 7));
      }
      try {
        simulate(image, hardware, trial % 2 == 0 ? transaction_engine() : cycle_engine(),
                 {.max_cycles = std::min<Int>(2 * cycles, 20'000)});
        ++endings["done"];
      } catch (const CheckError& error) {
        const std::string_view text = error.what();
        ++endings[std::string(text.substr(0, text.find(" in step")))];
      }
    }
  }
  using testing::Key;
  EXPECT_THAT(endings,
              testing::ElementsAre(Key("done"), Key("the machine stopped with bad_address"),
                                   Key("the machine stopped with bad_command"),
                                   Key("the machine stopped with bank_clash"),
                                   Key("the machine stopped with bus_error"),
                                   Key("the program had not ended")));
}

TEST(Corruption, EndsInAFaultOrRunsOn) { corrupt({0, 100}); }
TEST(LongCorruption, EndsInAFaultOrRunsOn) { corrupt({100, 3100}); }

}  // namespace
}  // namespace systole
