#include "tests/support/random_case.h"

#include <fmt/format.h>

#include <bit>

#include "mapper/lower/lowered_layer.h"
#include "mapper/workload/error.h"
#include "tests/support/hardware.h"

namespace systole {

Layer RandomCase::layer(Int size) {
  const bool bias = one_in(2);
  if (one_in(8)) {
    const auto make = one_in(2) ? linear_layer : matmul_layer;
    const Shape sizes{between(1, 4), between(1, 3 * size), between(1, 3 * size),
                      between(1, 2 * size)};
    return make("random", sizes[0], sizes[1], sizes[2], sizes[3], bias);
  }
  const int rank = pick(std::array{1, 2, 2, 3});
  Convolution conv{.transposed = !one_in(3),
                   .batch = one_in(3) ? between(2, 3) : 1,
                   .groups = one_in(3) ? between(2, 5) : 1,
                   .channels = between(1, size),
                   .filters = between(1, size),
                   .axes = {},
                   .bias = bias};
  for (ConvAxis& axis : std::span(conv.axes).last(rank)) {
    do {
      axis = {.input = between(1, std::max<Int>(3 * size / (rank * rank - rank + 1), 2)),
              .kernel = between(1, 6 - rank),
              .stride = between(1, rank == 3 ? 2 : 4),
              .dilation = one_in(3) ? between(2, 3) : 1,
              .pad_before = between(0, one_in(6) ? 5 : 1),
              .pad_after = between(0, one_in(6) ? 5 : 1)};
      if (conv.transposed)
        axis.output_padding = between(0, std::max(axis.stride, axis.dilation) - 1);
    } while (conv.output(axis) < 1);
  }
  Layer layer = conv_layer("random", conv, rank);
  layer.relu = one_in(3);
  layer.clip = layer.relu && one_in(2) ? between(1, 100) : 0;
  return layer;
}

// Each power of two is as likely as the next, and half the numbers are such powers.
Int RandomCase::any_magnitude(Int low, Int high) {
  const auto bits = [](Int value) { return std::bit_width(static_cast<std::uint64_t>(value)) - 1; };
  const Int power = Int{1} << between(bits(low), bits(high));
  return std::clamp(one_in(2) ? power : power + between(0, power - 1), low, high);
}

ConvAxis RandomCase::large_axis(int rank, bool transposed) {
  const auto by_rank = [rank](Int first, Int second, Int third) {
    return std::array{first, second, third}[rank - 1];
  };
  ConvAxis axis{.input = any_magnitude(one_in(4) ? 1 : 8, by_rank(1 << 20, 4096, 256)),
                .kernel = one_in(4) ? any_magnitude(1, by_rank(kMaxKernel, 64, 16)) : between(1, 7),
                .stride = one_in(6) ? any_magnitude(1, by_rank(1024, 32, 8)) : between(1, 3),
                .dilation = one_in(3) ? any_magnitude(2, by_rank(512, 32, 8)) : 1};
  axis.pad_before = std::min(between(0, (axis.kernel - 1) * axis.dilation / 2 + 1), kMaxKernel);
  axis.pad_after = one_in(4) ? between(0, axis.pad_before) : axis.pad_before;
  if (transposed) axis.output_padding = between(0, axis.stride - 1);
  return axis;
}

Convolution RandomCase::large_layer() {
  for (;;) {
    try {
      if (one_in(10)) {
        const auto make = one_in(2) ? linear_layer : matmul_layer;
        const Shape sizes{any_magnitude(1, 256), any_magnitude(1, 1 << 17),
                          any_magnitude(1, 1 << 16), any_magnitude(1, 1 << 17)};
        return make("random", sizes[0], sizes[1], sizes[2], sizes[3], one_in(2)).conv;
      }
      const int rank = pick(std::array{1, 2, 2, 3});
      const bool grouped = one_in(4);
      Convolution conv{.transposed = !one_in(4),
                       .batch = one_in(2) ? any_magnitude(1, 256) : 1,
                       .groups = grouped ? any_magnitude(2, 1024) : 1,
                       .channels = any_magnitude(1, grouped ? 32 : 2048),
                       .filters = any_magnitude(1, grouped ? 32 : 2048),
                       .axes = {},
                       .bias = one_in(2)};
      const bool alike = !one_in(3);
      for (int axis = 2; axis >= 3 - rank; --axis) {
        conv.axes[axis] = alike && axis < 2 ? conv.axes[2] : large_axis(rank, conv.transposed);
      }
      conv.validate();
      return conv;
    } catch (const InputError&) {
      continue;
    }
  }
}

Hardware RandomCase::large_hardware() {
  Hardware large = hardware();
  const Int side = one_in(10) ? kMaxArraySide : 256;
  large.array.rows = any_magnitude(one_in(4) ? 1 : 8, side);
  large.array.cols = one_in(2) ? large.array.rows : any_magnitude(1, side);
  large.scratchpad.bytes = any_magnitude(4 << 10, 256 << 20);
  large.dram.bandwidth.bytes = any_magnitude(1, 4096);
  large.dram.latency = any_magnitude(1, 1024) - 1;
  large.dram.burst = any_magnitude(1, 256);
  return large;
}

ArrayConfig RandomCase::array() {
  return {.rows = one_in(8) ? 1 : between(2, 9),
          .cols = one_in(8) ? 1 : between(2, 9),
          .dataflow = pick(values_of<Dataflow>()),
          .format = pick(
              std::array{Format::int8, Format::int16, Format::fp16, Format::bf16, Format::fp32}),
          .overlap = !one_in(3),
          .mac_latency = between(1, 3)};
}

Hardware RandomCase::hardware() {
  Hardware hardware = asv_hardware();
  hardware.array = array();
  if (one_in(2)) {
    hardware.output.format = is_integer(hardware.array.format)
                                 ? pick(std::array{Format::int8, Format::int16, Format::int32})
                                 : pick(std::array{Format::fp16, Format::bf16, Format::fp32});
  }
  hardware.output.rounding = pick(values_of<Rounding>());
  hardware.scratchpad.bytes = between(400, 800) << between(0, 5);
  hardware.scratchpad.banks = pick(std::array{1, 2, 3, 6, 8, 12});
  if (one_in(6)) hardware.scratchpad.two_port_banks = between(0, hardware.scratchpad.banks);
  if (one_in(4)) hardware.vector.lanes = between(1, 9);
  hardware.scratchpad.double_buffer = !one_in(6);
  if (one_in(6)) hardware.scratchpad.partition = {0.4, 0.3, 0.3};
  hardware.dram = {.bandwidth = {between(1, 7) << between(0, 6), between(1, 5)},
                   .latency = one_in(4) ? 0 : between(1, 60),
                   .burst = pick(std::array{1, 4, 12, 32})};
  if (one_in(2)) {
    hardware.dram.turnaround = between(0, 20);
    hardware.dram.bank_groups = pick(std::array{1, 2, 4});
    hardware.dram.group_gap = between(1, std::min<Int>(hardware.dram.bank_groups, 2));
    hardware.dram.row_bytes = pick(std::array{25, 64, 2048});
    hardware.dram.banks = between(1, 8);
    hardware.dram.row_cycle = between(1, 40);
    hardware.dram.row_change = between(0, 20);
    hardware.dram.refresh_ps = between(0, 400'000);
    hardware.dram.refresh_interval_ps = 3'900'000;
  }
  return hardware;
}

Mapping RandomCase::mapping(const Convolution& conv) {
  const auto up_to = [this](Int whole) { return one_in(3) ? whole : between(1, whole); };
  Mapping mapping{.lowering = conv.transposed ? pick(kTransposedLowerings) : Lowering::direct,
                  .grouping = pick(values_of<Grouping>()),
                  .order = pick(values_of<Order>()),
                  .buffering = pick(values_of<Buffering>()),
                  .tile = {.groups = up_to(conv.groups), .channels = up_to(conv.channels)}};
  mapping.fused_groups = between(1, mapping.tile.groups);
  if (mapping.lowering == Lowering::scatter) mapping.scatter_axes = between(1, 3);
  const LoweredLayer layer(conv, mapping.lowering, mapping.scatter_axes);
  for (int axis = 0; axis < kAxes; ++axis)
    mapping.tile.cells[axis] = up_to(layer.axes()[axis].cells());
  mapping.filters.resize(layer.has_separate_kernels() && one_in(2) ? layer.sub_kernels() : 1);
  for (Int& count : mapping.filters) count = up_to(conv.filters);
  mapping.padding = one_in(2);
  return mapping;
}

std::string describe(const Convolution& conv) {
  std::string text = fmt::format("{} n{} g{} c{} f{} bias {}",
                                 conv.matmul       ? "matmul"
                                 : conv.transposed ? "transposed"
                                                   : "conv",
                                 conv.batch, conv.groups, conv.channels, conv.filters, conv.bias);
  for (const ConvAxis& axis : conv.axes) {
    text += fmt::format(" [i{} k{} s{} d{} p{},{} o{}]", axis.input, axis.kernel, axis.stride,
                        axis.dilation, axis.pad_before, axis.pad_after, axis.output_padding);
  }
  return text;
}

std::string describe(const Hardware& hardware) {
  const auto& [rows, cols, dataflow, format, overlap, latency] = hardware.array;
  return fmt::format(
      "{}x{} {} {} overlap {} stages {}, {} B in {} banks, {:.2f} B/cycle, latency {}, burst {} x "
      "{}",
      rows, cols, name_of(dataflow), name_of(format), overlap, latency, hardware.scratchpad.bytes,
      hardware.scratchpad.banks, hardware.dram.bandwidth.per_cycle(), hardware.dram.latency,
      hardware.dram.burst, hardware.dram.bank_groups);
}

std::string describe(const Mapping& mapping) {
  return fmt::format("{}/{} {} {} {} cells {} g{}/{} c{} f{}{}", name_of(mapping.lowering),
                     mapping.scatter_axes, name_of(mapping.grouping), name_of(mapping.order),
                     name_of(mapping.buffering), fmt::join(mapping.tile.cells, "x"),
                     mapping.tile.groups, mapping.fused_groups, mapping.tile.channels,
                     fmt::join(mapping.filters, ","), mapping.padding ? " padded" : "");
}

}  // namespace systole
