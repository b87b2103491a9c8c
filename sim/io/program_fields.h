#pragma once

#include <array>
#include <variant>

#include "mapper/isa/program.h"
#include "mapper/workload/convolution.h"

// The KEY=VALUE fields of each line of a program file, for its reader and its writer alike.
namespace systole::program_text {

constexpr std::string_view kSignature = "systole-program";
constexpr std::string_view kVersion = "1";

// The layers of libraries are saved as the one of these that does the same arithmetic.
enum class Op { conv, conv_transpose, linear, matmul };
constexpr auto names(Op) { return name_list("conv", "conv_transpose", "linear", "matmul"); }

constexpr auto kComputeAxes = name_list("batch", "d", "h", "w");
constexpr auto kConvAxes = name_list("d", "h", "w");

struct Field {
  std::string_view key;
  std::variant<Int*, int*, bool*, double*, Format*, Rounding*, Transfer::Dims*, std::optional<Int>*,
               std::optional<Transfer::Bias>*>
      value;
};

inline auto fields(Convolution& conv) {
  return std::to_array<Field>({{"batch", &conv.batch},
                               {"groups", &conv.groups},
                               {"channels", &conv.channels},
                               {"filters", &conv.filters},
                               {"bias", &conv.bias}});
}

inline auto fields(ConvAxis& axis) {
  return std::to_array<Field>({{"input", &axis.input},
                               {"kernel", &axis.kernel},
                               {"stride", &axis.stride},
                               {"dilation", &axis.dilation},
                               {"pad_before", &axis.pad_before},
                               {"pad_after", &axis.pad_after},
                               {"output_padding", &axis.output_padding}});
}

inline auto fields(Finish& finish) {
  return std::to_array<Field>({{"relu", &finish.relu},
                               {"shift", &finish.shift},
                               {"clip", &finish.clip},
                               {"format", &finish.format},
                               {"rounding", &finish.rounding}});
}

inline auto fields(Program& program) {
  return std::to_array<Field>({{"bytes", &program.scratchpad_bytes}});
}

inline auto fields(Transfer& transfer) {
  return std::to_array<Field>({{"offset", &transfer.offset},
                               {"box", &transfer.dims},
                               {"address", &transfer.address},
                               {"packed_at", &transfer.packed_at},
                               {"bias", &transfer.bias}});
}

inline auto fields(Compute& compute) {
  return std::to_array<Field>({{"groups", &compute.groups},
                               {"channels", &compute.channels},
                               {"filters", &compute.filters},
                               {"accumulate", &compute.accumulate},
                               {"input.address", &compute.input.address},
                               {"input.pixel_stride", &compute.input.pixel_stride},
                               {"input.group_stride", &compute.input.group_stride},
                               {"weight.address", &compute.weight_address},
                               {"output.address", &compute.output.address},
                               {"output.pixel_stride", &compute.output.pixel_stride},
                               {"output.group_stride", &compute.output.group_stride}});
}

inline auto fields(ComputeAxis& axis) {
  return std::to_array<Field>({{"positions", &axis.positions},
                               {"taps", &axis.taps},
                               {"lanes", &axis.lanes},
                               {"input.extent", &axis.input.extent},
                               {"input.origin", &axis.input.origin},
                               {"input.per_position", &axis.input.per_position},
                               {"input.per_tap", &axis.input.per_tap},
                               {"input.divisor", &axis.input.divisor},
                               {"weight.extent", &axis.weight.extent},
                               {"weight.origin", &axis.weight.origin},
                               {"weight.per_tap", &axis.weight.per_tap},
                               {"output.extent", &axis.output.extent},
                               {"output.origin", &axis.output.origin},
                               {"output.per_position", &axis.output.per_position},
                               {"output.per_lane", &axis.output.per_lane}});
}

}  // namespace systole::program_text
