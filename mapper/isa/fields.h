#pragma once

#include <string_view>

#include "mapper/isa/encoding.h"

// The layout of each command, from bit 0 up. The encoder, the decoder, rtl/isa_pkg.sv and the
// tables of docs/isa.md are all made from these lists. A visitor has
//   visit(Field, value)                       for an integer, a bool or an enum
//   visit.each(name, items, visit_item)       for items that repeat
namespace systole {

struct Field {
  std::string_view name;
  int bits;
  std::string_view meaning;
  Int least = 0;  // a negative one makes the field signed
  Int most = kMaxCount;
};

namespace field {

constexpr int kAddress = 37, kDramAddress = 48, kCount = 31, kIndex = 32, kStep = 17;
constexpr int kStreamStride = 30, kZeroPoint = 8;
constexpr Int kSigned = -kMaxCount;
constexpr auto kOuterLoops = name_list("outer_0", "outer_1", "outer_2");
constexpr auto kInnerLoops = name_list("inner_0", "inner_1", "inner_2");

template <typename Visit>
void tag(Int expected, Visit& visit) {
  visit({"tag", 8, "names the kind of command", expected, expected}, expected);
}

// A value as its quotient and remainder by the divisor, so that the machine need not divide.
template <typename Visit>
void divided(Field quotient, std::string_view remainder, Int& value, Int divisor, Visit& visit) {
  divisor = std::max<Int>(divisor, 1);
  Int whole = floor_div(value, divisor), rest = floor_mod(value, divisor);
  visit(quotient, whole);
  visit({remainder, kStep, "the remainder of that, below the divisor"}, rest);
  if constexpr (requires { visit.good; }) visit.good &= rest < divisor;  // the decoder
  value = whole * divisor + rest;
}

template <typename Streams, typename Visit>
void streams(Streams& all, Visit& visit) {
  visit.each("stream", all, [&](Stream& stream, int /*index*/) {
    const auto stride = [&](std::string_view name, Int& value) {
      visit({name, kStreamStride, "elements between the turns of that loop", kSigned}, value);
    };
    visit({"address", kAddress, "of its first element, in bytes"}, stream.address);
    visit({"format", 3, "as a move's: int32, fp32 or the array's", 0, 5}, stream.format);
    visit({"broadcast", 1, "it has one element for all lanes"}, stream.broadcast);
    visit({"zero_point", kZeroPoint, "of an integer", kSigned}, stream.zero_point);
    visit({"shift", 5, "an integer that is read is shifted right by this"}, stream.shift);
    visit({"toward_zero", 1, "that shift rounds so, and not to nearest even"}, stream.rounding);
    for (int i = 0; i < kVectorLoops; ++i) stride(kOuterLoops[i], stream.outer[i]);
    for (int i = 0; i < kVectorLoops; ++i) stride(kInnerLoops[i], stream.inner[i]);
  });
}

}  // namespace field

template <typename Visit>
void visit_fields(Header& header, Visit& visit) {
  using namespace field;
  tag(kHeaderTag, visit);
  visit({"moves", 8, "the places of this step's queue, which follow", 0, kQueueDepth},
        header.moves);
  visit({"computes", 8, "that follow those, for the next step", 0, kQueueDepth}, header.computes);
  visit({"share_operands", 1, "the column feeder takes its own turns"}, header.sharing.operands);
  visit({"share_sums", 1, "the accumulators take their own turns"}, header.sharing.sums);
  visit({"share_dma", 1, "the array stands still for each access of the DMA"}, header.sharing.dma);
  visit({"one_port", 1, "a sum's write takes its own cycle"}, header.sharing.one_port);
  visit({"next_address", kDramAddress, "of the next step's block"}, header.next_address);
  visit({"next_bytes", 16, "of that block; 0 ends the program"}, header.next_bytes);
}

template <typename Visit>
void visit_fields(Move& move, Visit& visit) {
  using namespace field;
  tag(kMoveTag, visit);
  visit({"cargo", 3,
         "0 to 2 load inputs, weights or a bias; 3 stores outputs; 4 writes zeros; 5 loads another "
         "operand",
         0, 5},
        move.cargo);
  visit({"dram_address", kDramAddress, "of the first run"}, move.dram_address);
  visit({"address", kAddress, "of the first run in the scratchpad"}, move.address);
  visit({"run_bytes", kAddress, "of each run in DRAM", 1}, move.run_bytes);
  visit({"bias_address", kAddress, "of a store's bias in the scratchpad"}, move.bias_address);
  visit({"bias_count", kAddress, "the values after which it repeats; 0: none"}, move.bias_count);
  visit({"relu", 1, "negative sums become 0"}, move.rule.relu);
  visit({"shift", 5, "integer sums are shifted right by this"}, move.rule.shift);
  visit({"clips", 1, "`clip` is an upper limit"}, move.rule.clips);
  visit({"clip", 32, "an int32, or the bits of an fp32"}, move.rule.clip);
  visit({"format", 3, "0 to 6: int8, int16, int32, fp16, bf16, fp32, dlf16", 0, 6},
        move.rule.format);
  visit({"toward_zero", 1, "rounds so, and not to nearest even"}, move.rule.rounding);
  visit.each("loop", move.loops, [&](Move::Loop& loop, int /*index*/) {
    visit({"count", kAddress, "of its turns; loop 0 is the outermost", 1}, loop.count);
    visit({"dram_stride", 44, "bytes between them in DRAM"}, loop.dram_stride);
    visit({"stride", kAddress, "bytes between them in the scratchpad"}, loop.stride);
  });
}

template <typename Visit>
void visit_fields(Compute& compute, Visit& visit) {
  using namespace field;
  Pitches inputs = compute.input_pitches(), weights = compute.weight_pitches(),
          outputs = compute.output_pitches();
  tag(kComputeTag, visit);
  visit({"overwrite", 1, "the first block of K adds to 0, not to the stored sum"},
        compute.overwrite);
  visit({"repeats", kCount, "products, each on the next `groups` groups", 1}, compute.repeats);
  visit({"groups", kCount, "in one product", 1}, compute.groups);
  visit({"channels", kCount, "of a group", 1}, compute.channels);
  visit({"filters", kCount, "of a group", 1}, compute.filters);
  visit({"input_address", kAddress, "of the input tile, in bytes"}, compute.input.address);
  visit({"input_group_pitch", kAddress, "elements between its groups"}, inputs.group);
  visit({"weight_address", kAddress, "of the weight tile, in bytes"}, compute.weight_address);
  visit({"weight_group_pitch", kAddress, "elements between its groups"}, weights.group);
  visit({"weight_channel_pitch", kAddress, "elements between its channels"}, weights.channel);
  visit({"output_address", kAddress, "of the tile of sums, in bytes"}, compute.output.address);
  visit({"output_group_pitch", kAddress, "sums between its groups"}, outputs.group);
  visit.each("axis", compute.axes, [&](ComputeAxis& axis, int index) {
    auto& [positions, taps, lanes, input, weight, output] = axis;
    visit({"positions", kCount, "q counts these; axes 0 to 3 are batch, D, H and W", 1}, positions);
    visit({"taps", kStep, "t counts these", 1}, taps);
    visit({"lanes", kCount, "j counts these", 1}, lanes);
    visit({"input_extent", kCount, "an index outside it is padding"}, input.extent);
    visit({"input_pitch", kAddress, "elements between two indices"}, inputs.axes[index]);
    visit({"input_divisor", kStep, "a value that it does not divide is padding", 1}, input.divisor);
    visit({"input_per_position", kStep, "for each q; 1 if the divisor is not"}, input.per_position);
    divided({"input_origin", kIndex, "over the divisor, rounded down", kSigned},
            "input_origin_rest", input.origin, input.divisor, visit);
    divided({"input_per_tap", kStep + 1, "for each t, over the divisor, rounded down", kSigned},
            "input_per_tap_rest", input.per_tap, input.divisor, visit);
    visit({"weight_extent", kCount, "an index outside it is padding"}, weight.extent);
    visit({"weight_pitch", kAddress, "elements between two indices"}, weights.axes[index]);
    visit({"weight_origin", kIndex, "the first index", kSigned}, weight.origin);
    visit({"weight_per_tap", kStep, "for each t; j adds 1"}, weight.per_tap);
    visit({"output_extent", kCount, "an index outside it is padding"}, output.extent);
    visit({"output_pitch", kAddress, "sums between two indices"}, outputs.axes[index]);
    visit({"output_origin", kIndex, "the first index", kSigned}, output.origin);
    visit({"output_per_position", kStep, "for each q"}, output.per_position);
    visit({"output_per_lane", kStep, "for each j"}, output.per_lane);
  });
  visit({"input_zero", kZeroPoint, "an int8 array takes it off each input; others ignore it",
         kSigned},
        compute.input_zero);
  visit({"weight_zero", kZeroPoint, "likewise off each weight", kSigned}, compute.weight_zero);
  compute.accumulate = !compute.overwrite;
  compute.set_pitches(inputs, weights, outputs);
}

template <typename Visit>
void visit_fields(VectorWord& word, Visit& visit) {
  using namespace field;
  VectorCommand& command = word.counts;
  const auto turns = [&](std::string_view name, Int& value) {
    visit({name, kCount, "the turns of that loop", 1}, value);
  };
  tag(kVectorTag, visit);
  visit({"across", 1, "the blocks of the width are the last inner loop, not the last outer"},
        command.across);
  visit({"opening", 8, "instructions before the inner loops"}, command.opening);
  visit({"body", 8, "instructions in them"}, command.body);
  visit({"closing", 8, "instructions after them"}, command.closing);
  visit({"streams", 3, "with more than 3, a streams word comes just before"}, word.streams);
  visit({"width", kCount, "the elements along the lanes", 1}, command.width);
  for (int i = 0; i < kVectorLoops; ++i) turns(kOuterLoops[i], command.outer[i]);
  for (int i = 0; i < kVectorLoops; ++i) turns(kInnerLoops[i], command.inner[i]);
  streams(word.first, visit);
}

template <typename Visit>
void visit_fields(StreamsWord& word, Visit& visit) {
  field::tag(kStreamsTag, visit);
  field::streams(word.rest, visit);
}

template <typename Visit>
void visit_fields(KernelWord& word, Visit& visit) {
  constexpr auto kSources = name_list("a", "b", "c"),
                 kSigns = name_list("negate_a", "negate_b", "negate_c");
  field::tag(kKernelTag, visit);
  visit({"index", 4, "of this word in the kernel, which has all before it"}, word.index);
  visit({"count", 4, "of its instructions, with which the kernel then ends", 1, kWordInstructions},
        word.count);
  visit.each("instruction", word.instructions, [&](Instruction& instruction, int /*index*/) {
    visit({"op", 4, "as the table of operations numbers them", 0,
           static_cast<Int>(Instruction::Op::swap)},
          instruction.op);
    visit({"target", 3, "the register of its result"}, instruction.target);
    for (int i = 0; auto& [index, negated] : instruction.sources) {
      visit({kSources[i], 4, "0 to 7: a register; 8 and 9: a constant; 10: zero; 11: one", 0,
             Source::one},
            index);
      visit({kSigns[i++], 1, "flips that source's sign bit"}, negated);
    }
    visit({"lane_bit", 4, "in which the lanes of a `swap` differ"}, instruction.bit);
    visit({"access", 2, "0 to 3: none, read, read_plus, write"}, instruction.access);
    visit({"stream", 3, "that it accesses", 0, kStreams - 1}, instruction.stream);
    visit({"data", 3, "the register that is read into, or written out"}, instruction.data);
    visit({"addend", 3, "the register that `read_plus` adds"}, instruction.addend);
    visit({"first_constant", 32, "an fp32; also a write's lower limit"}, instruction.constants[0]);
    visit({"second_constant", 32, "an fp32; also a write's upper limit"}, instruction.constants[1]);
  });
}

}  // namespace systole
