#include "mapper/isa/vector_rules.h"

#include <bitset>
#include <boost/icl/interval_map.hpp>

#include "mapper/isa/checks.h"
#include "mapper/isa/fields.h"
#include "mapper/workload/convolution.h"

namespace systole {
namespace {

using namespace checks;
using Op = Instruction::Op;
using Access = Instruction::Access;

constexpr Int kMaxStride = (Int{1} << (field::kStreamStride - 1)) - 1;
constexpr Int kMaxLaneBit = 15;

int sources_of(Op op) {
  if (op == Op::none) return 0;
  if (op == Op::multiply_add || op == Op::select) return 3;
  return op <= Op::equal ? 2 : 1;
}

bool reads(const Instruction& instruction) {
  return instruction.access == Access::read || instruction.access == Access::read_plus;
}

void require_well_formed(const Stream& stream, Format array_format) {
  require_tile_format(stream.format, array_format);
  require_address("its address", stream.address, bytes_of(stream.format));
  require_zero_point("its zero point", stream.zero_point);
  require_within("its shift", stream.shift, 0, 8 * kSumBytes - 1);
  for (const auto& strides : {stream.outer, stream.inner}) {
    for (const Int stride : strides) require_within("a stride", stride, -kMaxStride, kMaxStride);
  }
}

void require_reachable(const VectorCommand& command, const Instruction& instruction, bool in_body) {
  if (instruction.stream >= std::ssize(command.streams)) {
    throw InputError("it accesses stream {}, and the command has {} streams", instruction.stream,
                     command.streams.size());
  }
  const Stream& stream = command.streams[instruction.stream];
  if (instruction.access == Access::write && bytes_of(stream.format) != kSumBytes) {
    throw InputError("it writes {}, and only int32 and fp32 can be written",
                     name_of(stream.format));
  }
  if (command.across && !in_body && !stream.broadcast) {
    throw InputError(
        "outside the body of a command that goes across, it accesses a stream that is not "
        "broadcast");
  }
}

// Follows what a piece's registers hold, in the first turn of its loops.
class Registers {
 public:
  // `all_lanes`: no lane that works outside the body is idle in this instruction.
  void take(const Instruction& instruction, bool all_lanes) {
    bool whole = all_lanes;
    for (const Source source : std::span(instruction.sources).first(sources_of(instruction.op))) {
      if (source.index < kRegisters) whole &= use(source.index);
    }
    if (instruction.op == Op::swap && all_lanes && !whole) {
      throw InputError("it swaps register {}, which holds nothing in the lanes past the width",
                       instruction.sources[0].index);
    }
    if (instruction.access == Access::write) use(instruction.data);
    const bool whole_addend = instruction.access != Access::read_plus || use(instruction.addend);
    if (reads(instruction)) write(instruction.data, all_lanes, whole_addend);
    if (instruction.op != Op::none) write(instruction.target, all_lanes, whole);
  }

 private:
  // Returns whether all lanes hold something.
  bool use(int index) const {
    if (!held_[index]) throw InputError("it reads register {} before anything writes it", index);
    return whole_[index];
  }
  void write(int index, bool all_lanes, bool whole) {
    held_[index] = true;
    if (all_lanes) whole_[index] = whole;
  }

  std::bitset<kRegisters> held_, whole_;
};

// Whether each element of a use belongs to one piece, as its strides alone show.
bool has_distinct_pieces(const VectorCommand& command, const Stream& stream, bool in_body,
                         Int lanes) {
  if (stream.broadcast && !command.across && command.width > lanes) return false;
  std::vector<std::pair<Int, Int>> loops{{1, stream.broadcast ? 1 : command.width}};
  for (int loop = 0; loop < kVectorLoops; ++loop) {
    loops.emplace_back(std::abs(stream.outer[loop]), command.outer[loop]);
    if (in_body && stream.inner[loop] != 0)
      loops.emplace_back(std::abs(stream.inner[loop]), command.inner[loop]);
  }
  return are_distinct(std::move(loops));
}

// As when a tile is updated in place.
bool go_together(const VectorCommand& command, const StreamUse& first, const StreamUse& second,
                 Int lanes) {
  const Stream &one = command.streams[first.stream], &other = command.streams[second.stream];
  return one.address == other.address && bytes_of(one.format) == bytes_of(other.format) &&
         one.broadcast == other.broadcast && one.outer == other.outer &&
         (one.inner == other.inner || !first.in_body || !second.in_body) &&
         has_distinct_pieces(command, first.in_body ? one : other, first.in_body || second.in_body,
                             lanes);
}

void require_apart_run_by_run(const VectorCommand& command, const StreamUse& write,
                              const StreamUse& other, Int lanes) {
  using Bytes = boost::icl::right_open_interval<Int>;
  boost::icl::interval_map<Int, Int, boost::icl::partial_enricher, std::less,
                           boost::icl::inplace_plus, boost::icl::inter_section, Bytes>
      writers;
  for_each_run(command, write, lanes, [&](Int piece, Range bytes) {
    writers.insert({Bytes(bytes.begin, bytes.end), piece});
  });
  for_each_run(command, other, lanes, [&](Int piece, Range bytes) {
    for (auto [at, end] = writers.equal_range(Bytes(bytes.begin, bytes.end)); at != end; ++at) {
      if (at->second == piece) continue;
      throw InputError(
          "hazard: one piece writes byte {} through stream {}, and another {} it through stream {}",
          std::max(bytes.begin, at->first.lower()), write.stream, other.writes ? "writes" : "reads",
          other.stream);
    }
  });
}

}  // namespace

void require_well_formed(const Instruction& instruction) {
  for (const int index : {instruction.target, instruction.data, instruction.addend}) {
    require_within("a register", index, 0, kRegisters - 1);
  }
  for (const Source source : instruction.sources)
    require_within("a source", source.index, 0, Source::one);
  require_within("the lanes' bit", instruction.bit, 0, kMaxLaneBit);
  require_within("the stream", instruction.stream, 0, kStreams - 1);
  if (instruction.op != Op::none && reads(instruction) && instruction.target == instruction.data) {
    throw InputError("its operation and its read both write register {}", instruction.target);
  }
}

void require_well_formed(const VectorCommand& command, const Kernel& kernel, Format array_format,
                         Int lanes) {
  require_within("the width", command.width, 1, kMaxIndex);
  double elements = command.width;
  for (const auto& counts : {command.outer, command.inner}) {
    for (const Int count : counts) {
      require_within("a loop's count", count, 1, kMaxIndex);
      elements *= count;
    }
  }
  require_within("the width times the turns", elements, 1, kMaxMacs);
  for (const Int count : {command.opening, command.body, command.closing}) {
    require_within("a count of instructions", count, 0, kMaxInstructions);
  }
  if (command.instructions() == 0 || command.instructions() > std::ssize(kernel)) {
    throw InputError("it runs {} instructions, and the kernel has {}", command.instructions(),
                     kernel.size());
  }
  check_each("stream", command.streams.size(),
             [&](Int index) { require_well_formed(command.streams[index], array_format); });
  Registers registers;
  check_each("instruction", command.instructions(), [&](Int index) {
    const bool in_body = command.in_body(index);
    if (kernel[index].access != Access::none) require_reachable(command, kernel[index], in_body);
    registers.take(kernel[index], !(command.across && in_body && command.width < lanes));
  });
}

void require_independent_pieces(const VectorCommand& command, const StreamUses& uses, Int lanes) {
  for (const StreamUse& write : uses) {
    for (const StreamUse& other : uses) {
      if (write.writes && !(write.bytes & other.bytes).empty() &&
          !go_together(command, write, other, lanes)) {
        require_apart_run_by_run(command, write, other, lanes);
      }
    }
  }
}

}  // namespace systole
