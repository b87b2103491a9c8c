#pragma once

#include "mapper/isa/encoding.h"
#include "sim/cosim/chip_engine.h"
#include "tests/sim/cosim/changed_rtl.h"
#include "tests/support/hardware.h"
#include "tests/support/matrix_product.h"

namespace systole {

inline Hardware chip_hardware(const ArrayConfig& array, const ScratchpadConfig& scratchpad,
                              const DramConfig& dram, std::optional<Int> output_lanes = {}) {
  Hardware hardware = asv_hardware();
  hardware.array = array;
  hardware.output = {};
  hardware.scratchpad = scratchpad;
  hardware.dram = dram;
  hardware.vector.lanes = output_lanes;
  return hardware;
}

inline ScratchpadConfig banked(Int bytes, Int banks, std::optional<Int> two_port_banks = {}) {
  return {.bytes = bytes, .banks = banks, .partition = {}, .two_port_banks = two_port_banks};
}

// With turnaround, four bank groups and refresh.
inline DramConfig device(DramConfig::Bandwidth bandwidth, Int latency, Int burst) {
  return {bandwidth, latency, burst, 7, 4, 2, 350'000, 3'900'000};
}

// Each design is a build, so the quick tests share these three.
inline Hardware integer_chip() {
  return chip_hardware({3, 4, Dataflow::ws, Format::int8}, banked(12'000, 6), {{8, 1}, 3, 4}, 4);
}
inline Hardware float_chip() {
  return chip_hardware({2, 3, Dataflow::os, Format::fp16, true, 2}, banked(9000, 1, 0),
                       device({5, 3}, 20, 12), 2);
}
inline Hardware wide_bus_chip() {
  return chip_hardware({14, 2, Dataflow::is, Format::int16, false}, banked(20'000, 3),
                       {{64, 1}, 0, 1}, 8);
}

// For the long tests.
inline Hardware widest_chip() {
  return chip_hardware({1, 33, Dataflow::ws, Format::fp32}, banked(9000, 1),
                       {{kUnlimitedBandwidth, 1}, 1, 32}, 32);
}

// Each planted fault is a build, so they have the smallest chip.
inline Hardware tiny_chip() {
  return chip_hardware({1, 2, Dataflow::ws, Format::int8}, banked(8000, 1), {{4, 1}});
}
inline ChipEngine planted(const std::string& file, const std::string& from, const std::string& to) {
  ChangedRtl rtl;
  rtl.replace(file, from, to);
  return {tiny_chip(), rtl.options()};
}

inline Image product_image(const Hardware& hardware) {
  MatrixProduct product(hardware.array, 9, 7, 5);
  product.randomize(1);
  product.hardware = hardware;
  return product.image();
}

// An image that is written by hand: `kDataBytes` of data, as much for outputs, and then the blocks.
struct RawImage : Image {
  static constexpr Int kDataBytes = 24'576;

  explicit RawImage(const std::vector<std::vector<QueueItem>>& steps) {
    const auto places = [&](Int step) {
      Int count = 0;
      for (const QueueItem& item : steps[step]) count += queue_places(item);
      return count;
    };
    output = {kDataBytes, 2 * kDataBytes};
    output_format = Format::int8;
    program_address = output.end;
    program_bytes = block_bytes(places(0), 0);
    memory.resize(block(std::ssize(steps)));
    for (Int step = 0; step < std::ssize(steps); ++step) {
      const Int next = step + 1 < std::ssize(steps) ? block_bytes(places(step + 1), 0) : 0;
      encode(Header{places(step), 0, {}, block(step + 1), next}, from(block(step)));
      for (Int place = 0; const QueueItem& item : steps[step]) {
        std::visit(
            [&](const auto& each) { encode(each, from(block(step) + block_bytes(place, 0))); },
            item);
        place += queue_places(item);
      }
    }
  }

  // At a whole burst of the first group, on every chip here.
  Int block(Int step) const { return output.end + step * 3072; }
  std::span<std::byte> from(Int address) { return std::span(memory).subspan(address); }
};

}  // namespace systole
