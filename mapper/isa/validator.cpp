#include "mapper/isa/validator.h"

#include <boost/dynamic_bitset.hpp>
#include <boost/icl/interval_set.hpp>

#include "mapper/hardware/capacity.h"
#include "mapper/hardware/geometry.h"
#include "mapper/isa/checks.h"
#include "mapper/isa/move.h"
#include "mapper/isa/vector_rules.h"
#include "mapper/isa/well_formed.h"
#include "mapper/workload/error.h"

namespace systole {
namespace {

using Bytes = boost::icl::right_open_interval<Int>;
using Kind = CommandPlace::Kind;
using ByteSet = boost::icl::interval_set<Int, std::less, Bytes>;

// The bytes that hold inputs, weights with the bias, and sums.
struct Uses {
  ByteSet input, weight, sums;

  void operator+=(const Uses& other) {
    input += other.input;
    weight += other.weight;
    sums += other.sums;
  }
  Footprint<Int> footprint() const {
    const auto bytes = [](const ByteSet& set) { return static_cast<Int>(length(set)); };
    return {bytes(input), bytes(weight), 0, bytes(sums)};
  }
};

class Validator {
 public:
  Validator(const Program& program, const Hardware& hardware)
      : program_(program), hardware_(hardware), stored_(program.elements(Region::output)) {}

  void check(const Step& step) {
    in_step_ = {};
    for (const Compute& each : step.computes) check_at(Kind::compute, step.computes, each);
    if (intersects(in_step_.input, in_step_.sums) || intersects(in_step_.weight, in_step_.sums)) {
      throw InputError("computes: hazard: they write sums over their own operands");
    }
    const bool moves = !step.transfers.empty() || !step.vectors.empty();
    if (moves && !step.computes.empty()) check_double_buffering();
    check_queue(step);
    if (hardware_.scratchpad.partition) {
      ever_ += in_step_;
      check_partitions(ever_, Buffering::single, "so far, the program");
    }
    ++place_.step;
  }

  CommandPlace place() const { return place_; }

  void check_all_stored() {
    if (program_.stands_alone && !stored_.all())
      throw InputError("output {} is never stored", stored_.flip().find_first());
  }

 private:
  template <typename Command>
  void check_at(Kind kind, const std::vector<Command>& all, const Command& command) {
    place_.kind = kind;
    place_.index = &command - all.data();
    check(command);
    place_.kind = Kind::step;
  }

  void check_queue(const Step& step) {
    if (std::ssize(step.kernel) > kMaxInstructions) {
      throw InputError("kernel: it has {} instructions, and the limit is {}", step.kernel.size(),
                       kMaxInstructions);
    }
    for (const Instruction& each : step.kernel) check_at(Kind::instruction, step.kernel, each);
    if (!step.kernel.empty()) kernel_ = step.kernel;
    vector_uses_.clear();
    after_ = {0, std::ssize(step.transfers)};
    step.for_each_queued(
        [&](const Transfer& each) { check_at(Kind::transfer, step.transfers, each); },
        [&](const VectorCommand& each) { check_at(Kind::vector, step.vectors, each); });
  }

  static void check(const Instruction& instruction) { require_well_formed(instruction); }

  void check(const VectorCommand& command) {
    checks::require_within("the number of transfers before it", command.after, after_.begin,
                           after_.end);
    after_.begin = command.after;
    require_well_formed(command, kernel_, hardware_.array.format, lanes_);
    vector_uses_ = stream_uses(command, kernel_);
    for (const StreamUse& use : vector_uses_) {
      const Bytes tile = inside("stream", use.bytes.begin, use.bytes.size());
      if (use.writes) {
        write(tile);
        continue;
      }
      require_apart(tile, in_step_.sums);
      if (contains(written_, tile)) continue;
      for_each_run(command, use, lanes_,
                   [&](Int /*piece*/, Range run) { read("stream", run.begin, run.size()); });
    }
    require_independent_pieces(command, vector_uses_, lanes_);
  }

  // A step's computes are checked before its loads count as written: they may not rely on them.
  void check(const Compute& command) {
    const Int width = bytes_of(hardware_.array.format);
    require_well_formed(command, width);
    if (command.macs() > 0) {
      in_step_.input += read("input", command.input.address, command.input_span() * width);
      in_step_.weight += read("weights", command.weight_address, command.weight_span() * width);
    }
    const Int sum_bytes = command.output_span() * kSumBytes;
    const Bytes sums = command.accumulate ? read("sums", command.output.address, sum_bytes)
                                          : inside("sums", command.output.address, sum_bytes);
    in_step_.sums += sums;
    written_ += sums;
  }

  void check(const Transfer& transfer) {
    require_well_formed(transfer, program_, hardware_.array);
    if (transfer.region == Region::output) vector_uses_.clear();
    if (transfer.is_store()) return check_store(transfer);
    const Bytes bytes = inside("load", transfer.address,
                               transfer.span() * program_.tile_width(transfer, hardware_.array));
    write(bytes);
    for (const StreamUse& use : vector_uses_) {
      const Range both = use.bytes & Range{bytes.lower(), bytes.upper()};
      if (both.empty()) continue;
      throw InputError("hazard: the vector command before it uses some of bytes {} to {}",
                       both.begin, both.end - 1);
    }
    if (hardware_.scratchpad.partition && transfer.region != Region::operand) {
      (transfer.zeros                     ? ever_.sums
       : transfer.region == Region::input ? ever_.input
                                          : ever_.weight) += bytes;
    }
  }

  // A program may give one address to several partitions, so only their sizes count.
  void check_partitions(const Uses& uses, Buffering buffering, std::string_view who) const {
    if (!hardware_.scratchpad.partition) return;
    Capacity capacity(hardware_.scratchpad, buffering);
    capacity.total = kMaxCount;
    if (const Footprint<Int> need = uses.footprint(); !capacity.holds(need)) {
      throw InputError("{} {}{}", who, capacity.shortfall(need),
                       buffering == Buffering::twofold ? " in each half" : "");
    }
  }

  void check_store(const Transfer& store) {
    const Bytes tile = inside("sums", store.address, store.span() * kSumBytes);
    if (!contains(written_, tile)) {  // what is missing may be the gaps of a padded tile
      const Move move = move_of(store, Format::int32);
      move.for_each_run([&](Int /*dram*/, Int address) { read("sums", address, move.run_bytes); });
    }
    require_apart(tile, in_step_.sums);
    if (store.bias) {
      require_apart(read("bias", store.bias->address, store.bias->count * kSumBytes),
                    in_step_.sums);
    }
    const Int run = store.run_elements();
    store.for_each_run([&](Int first) { stored_.set(first, run, true); });
  }

  void check_double_buffering() const {
    if (!hardware_.scratchpad.double_buffer) {
      throw InputError("transfers: they run beside computes, and double buffering is off");
    }
    const Int working =
        static_cast<Int>(length(in_step_.input + in_step_.weight) + length(in_step_.sums));
    if (working > hardware_.scratchpad.bytes / 2) {
      throw InputError("computes: they use {} bytes beside the DMA, and half the scratchpad is {}",
                       working, hardware_.scratchpad.bytes / 2);
    }
    check_partitions(in_step_, Buffering::twofold, "computes: beside the DMA, the array");
  }

  void write(const Bytes& bytes) {
    require_apart(bytes, in_step_.input);
    require_apart(bytes, in_step_.weight);
    require_apart(bytes, in_step_.sums);
    written_ += bytes;
  }

  Bytes inside(std::string_view what, Int address, Int bytes) const {
    if (address < 0) throw InputError("the {} would begin at byte {}", what, address);
    if (address + bytes > program_.scratchpad_bytes) {
      throw InputError("the {} would end at byte {}, past the program's {} bytes of scratchpad",
                       what, address + bytes, program_.scratchpad_bytes);
    }
    return {address, address + bytes};
  }

  Bytes read(std::string_view what, Int address, Int bytes) const {
    const Bytes range = inside(what, address, bytes);
    if (!contains(written_, range)) {
      throw InputError("hazard: nothing is sure to have written all of the {} at bytes {} to {}",
                       what, address, address + bytes - 1);
    }
    return range;
  }

  static void require_apart(const Bytes& bytes, const ByteSet& in_use) {
    if (intersects(in_use, bytes)) {
      throw InputError("hazard: the array uses some of bytes {} to {} in the same step",
                       bytes.lower(), bytes.upper() - 1);
    }
  }

  const Program& program_;
  const Hardware& hardware_;
  const Int lanes_ = Geometry(hardware_).vector_lanes;
  CommandPlace place_;
  Kernel kernel_;
  StreamUses vector_uses_;  // of the command that loads now run beside
  Range after_;             // the least and the most that the next one may have
  ByteSet written_;
  Uses in_step_;  // by this step's computes
  Uses ever_;     // kept only for a partitioned scratchpad
  boost::dynamic_bitset<> stored_;
};

}  // namespace

void validate(const Program& program, const Hardware& hardware) {
  if (program.scratchpad_bytes < 0 || program.scratchpad_bytes > Geometry(hardware).bytes()) {
    throw InputError("the program needs {} bytes of scratchpad, and there are {}",
                     program.scratchpad_bytes, Geometry(hardware).bytes());
  }
  require_well_formed(program, hardware.array);

  Validator validator(program, hardware);
  const StepReader next = program.open();
  Step step;
  while (next(step)) {
    try {
      validator.check(step);
    } catch (const InputError& error) {
      const CommandPlace place = validator.place();
      if (place.kind == Kind::step) throw CommandError(place, error.what());
      throw CommandError(place,
                         fmt::format("{} {}: {}", name_of(place.kind), place.index, error.what()));
    }
  }
  validator.check_all_stored();
}

}  // namespace systole
