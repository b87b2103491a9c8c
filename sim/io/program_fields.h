#pragma once

#include <array>
#include <variant>

#include "mapper/isa/program.h"
#include "mapper/workload/convolution.h"

// The KEY=VALUE fields of each line of a program file, for its reader and its writer alike.
namespace systole::program_text {

constexpr std::string_view kSignature = "systole-program";
constexpr auto kVersions = name_list("1", "2", "3");  // all are read, and the last is written

// The layers of libraries are saved as the one of these that does the same arithmetic.
enum class Op { conv, conv_transpose, linear, matmul };
constexpr auto names(Op) { return name_list("conv", "conv_transpose", "linear", "matmul"); }

constexpr auto kComputeAxes = name_list("batch", "d", "h", "w");
constexpr auto kConvAxes = name_list("d", "h", "w");

using Sources = decltype(Instruction::sources);
using Constants = decltype(Instruction::constants);
constexpr auto kSources =
    name_list("r0", "r1", "r2", "r3", "r4", "r5", "r6", "r7", "first", "second", "zero", "one");
static_assert(kSources.size() == Source::one + 1);

struct Field {
  std::string_view key;
  std::variant<Int*, int*, bool*, double*, Format*, Rounding*, Transfer::Dims*, std::optional<Int>*,
               std::optional<Transfer::Bias>*, std::array<Int, kAxes - 1>*, PerAxis<Int>*,
               Instruction::Op*, Instruction::Access*, Sources*, Constants*>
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
  return std::to_array<Field>({{"bytes", &program.scratchpad_bytes},
                               {"share_operands", &program.sharing.operands},
                               {"share_sums", &program.sharing.sums},
                               {"share_dma", &program.sharing.dma},
                               {"one_port", &program.sharing.one_port}});
}

// What a pass says of its tensors. Those of a layer follow from its shape.
struct Tensors : Program {};

inline auto fields(Tensors& tensors) {
  auto& [input, weight, bias, output] = tensors.region_elements;
  return std::to_array<Field>({{"input", &input},
                               {"weight", &weight},
                               {"bias", &bias},
                               {"output", &output},
                               {"constant_weights", &tensors.constant_weights},
                               {"input_zero", &tensors.input_zero},
                               {"weight_zero", &tensors.weight_zero}});
}

inline auto fields(Program::Operand& operand) {
  return std::to_array<Field>({{"elements", &operand.elements},
                               {"format", &operand.format},
                               {"constant", &operand.constant}});
}

inline auto fields(Transfer& transfer) {
  return std::to_array<Field>({{"offset", &transfer.offset},
                               {"box", &transfer.dims},
                               {"address", &transfer.address},
                               {"packed", &transfer.packed},
                               {"bias", &transfer.bias},
                               {"index", &transfer.operand}});
}

// Version 1 said where a packed box lay. That is now for the linker to choose.
struct TransferOfVersion1 {
  Transfer transfer;
  std::optional<Int> packed_at{};

  Transfer migrated() const {
    Transfer today = transfer;
    today.packed = packed_at.has_value();
    return today;
  }
};

inline auto fields(TransferOfVersion1& old) {
  auto all = fields(old.transfer);
  *std::ranges::find(all, "packed", &Field::key) = {"packed_at", &old.packed_at};
  return all;
}

inline auto fields(Compute& compute) {
  return std::to_array<Field>({{"repeats", &compute.repeats},
                               {"groups", &compute.groups},
                               {"channels", &compute.channels},
                               {"filters", &compute.filters},
                               {"accumulate", &compute.accumulate},
                               {"overwrite", &compute.overwrite},
                               {"input.address", &compute.input.address},
                               {"input.pixel_stride", &compute.input.pixel_stride},
                               {"input.group_stride", &compute.input.group_stride},
                               {"input.outer_strides", &compute.input.outer_strides},
                               {"weight.address", &compute.weight_address},
                               {"weight.group_stride", &compute.weight_strides.group},
                               {"weight.tap_strides", &compute.weight_strides.taps},
                               {"weight.channel_stride", &compute.weight_strides.channel},
                               {"output.address", &compute.output.address},
                               {"output.pixel_stride", &compute.output.pixel_stride},
                               {"output.group_stride", &compute.output.group_stride},
                               {"output.outer_strides", &compute.output.outer_strides}});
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

inline auto fields(Instruction& instruction) {
  return std::to_array<Field>({{"op", &instruction.op},
                               {"target", &instruction.target},
                               {"sources", &instruction.sources},
                               {"bit", &instruction.bit},
                               {"access", &instruction.access},
                               {"stream", &instruction.stream},
                               {"data", &instruction.data},
                               {"addend", &instruction.addend},
                               {"constants", &instruction.constants}});
}

inline auto fields(VectorCommand& command) {
  return std::to_array<Field>({{"outer", &command.outer},
                               {"inner", &command.inner},
                               {"width", &command.width},
                               {"across", &command.across},
                               {"opening", &command.opening},
                               {"body", &command.body},
                               {"closing", &command.closing}});
}

inline auto fields(Stream& stream) {
  return std::to_array<Field>({{"address", &stream.address},
                               {"format", &stream.format},
                               {"broadcast", &stream.broadcast},
                               {"outer", &stream.outer},
                               {"inner", &stream.inner},
                               {"zero_point", &stream.zero_point},
                               {"shift", &stream.shift},
                               {"rounding", &stream.rounding}});
}

}  // namespace systole::program_text
