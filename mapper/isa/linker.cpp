#include "mapper/isa/linker.h"

#include <numeric>
#include <utility>

#include "mapper/hardware/geometry.h"

namespace systole {
namespace {

constexpr Int kPageBytes = 4096;

bool reaches_each_sum_once(const Compute& command) {
  return command.macs() > 0 && std::ranges::all_of(command.axes, [](const ComputeAxis& axis) {
           return !axis.lanes_overlap() && axis.real_outputs() == axis.output.extent;
         });
}

Transfer zeros_for(const Compute& command) {
  const Pitches pitches = command.output_pitches();
  Transfer zeros;
  zeros.region = Region::output;
  zeros.zeros = true;
  zeros.address = command.output.address;
  for (int axis = 0; axis < kAxes; ++axis) {
    zeros.dims.push_back({command.axes[axis].output.extent, 0, pitches.axes[axis]});
  }
  zeros.dims.push_back({command.repeats * command.groups, 0, pitches.group});
  zeros.dims.push_back({command.filters, 0, 1});
  return zeros;
}

}  // namespace

Linker::Linker(const Program& program, const Hardware& hardware)
    : program_(program),
      array_(hardware.array),
      sharing_(sharing_of(program, hardware)),
      period_(dram_period(hardware)),
      read_(program.open()),
      waiting_(1) {  // an empty step, which fetches any computes of the first
  const auto add_tensor = [&](Int elements, Format format) {
    bases_.push_back(allocate(elements * bytes_of(format), std::lcm(kPageBytes, period_)));
  };
  for (const Region region : {Region::input, Region::weight, Region::bias, Region::output}) {
    add_tensor(program.elements(region), program.format(region, array_));
  }
  for (const Program::Operand& operand : program.operands)
    add_tensor(operand.elements, operand.format);
  placed_.resize(bases_.size());
}

Int Linker::allocate(Int bytes, Int alignment) {
  const Int address = round_up(end_, alignment);
  end_ = address + bytes;
  return address;
}

bool Linker::has_steps() {
  Step given;
  if (!waiting_.empty() || !read_(given)) return !waiting_.empty();
  Step step{std::move(given.transfers), {}, std::move(given.vectors), std::move(given.kernel)};
  for (Compute command : given.computes) {
    command.input_zero = program_.input_zero;
    command.weight_zero = program_.weight_zero;
    const bool empties = !command.accumulate && !command.overwrite;
    command.overwrite |= empties && reaches_each_sum_once(command);
    command.accumulate = !command.overwrite;
    if (empties && !command.overwrite && command.output_pixels() > 0) {
      if (!step.computes.empty()) enqueue(std::exchange(step, {}));
      enqueue({{zeros_for(command)}, {}});
    }
    if (command.macs() > 0) step.computes.push_back(command);
  }
  enqueue(step);
  return true;
}

void Linker::enqueue(const Step& step) {
  const std::size_t first = waiting_.size();
  waiting_.emplace_back();
  const auto add = [&](const auto& item, Int places) {
    if (waiting_.back().places + places > kQueueDepth) waiting_.emplace_back();
    waiting_.back().queue.emplace_back(item);
    waiting_.back().places += places;
  };
  for (const KernelWord& word : words_of(step.kernel)) add(word, 1);
  step.for_each_queued([&](const Transfer& transfer) { add(transfer, 1); },
                       [&](const VectorCommand& command) { add(command, queue_places(command)); });
  for (std::size_t i = 0; i < step.computes.size(); ++i) {
    const std::size_t part = first + i / kQueueDepth;
    if (part == waiting_.size()) waiting_.emplace_back();
    waiting_[part].computes.push_back(step.computes[i]);
  }
}

const LinkedStep* Linker::next() {
  Queueful step;
  do {
    if (!has_steps()) return nullptr;
    step = std::move(waiting_.front());
    waiting_.pop_front();
    step_.next_computes.clear();
    if (has_steps()) step_.next_computes = waiting_.front().computes;
  } while (step.queue.empty() && step.computes.empty() && step_.next_computes.empty());

  const Int bytes = block_bytes(step.places, std::ssize(step_.next_computes));
  step_.fetch = {.cargo = Cargo::commands,
                 .dram_address = allocate(bytes, std::lcm(period_, kHeaderBytes)),
                 .run_bytes = bytes};
  step_.computes = std::move(step.computes);
  step_.queue.clear();
  step_.newly_placed.clear();
  const auto add = [&]<typename Item>(const Item& item) {
    if constexpr (std::is_same_v<Item, Transfer>) {
      step_.queue.emplace_back(linked(item));
    } else {
      step_.queue.emplace_back(item);
    }
  };
  for (const auto& item : step.queue) std::visit(add, item);
  return &step_;
}

Move Linker::linked(const Transfer& transfer) {
  const Format format = program_.format(transfer, array_);
  Int address = bases_[transfer.tensor()];
  if (transfer.packed) {
    std::vector<Int> box{transfer.tensor(), transfer.offset};
    for (const Transfer::Dim& dim : transfer.dims) box.insert(box.end(), {dim.extent, dim.stride});
    const auto [found, is_new] = packed_.try_emplace(std::move(box));
    if (is_new) {
      found->second = allocate(transfer.elements() * bytes_of(format), period_);
      step_.newly_placed.push_back({transfer, found->second});
    }
    address = found->second;
  } else if (transfer.region != Region::output && !placed_[transfer.tensor()]) {
    placed_[transfer.tensor()] = true;
    step_.newly_placed.push_back({transfer, address});
  }
  Move move = move_of(transfer, format, address);
  if (transfer.is_store()) move.rule = Move::OutputRule::of(program_.finish);
  return move;
}

}  // namespace systole
