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

template <typename Command>
std::vector<Command> queueful(const std::vector<Command>& commands, Int first) {
  const Int size = std::ssize(commands);
  return {commands.begin() + std::min(first, size),
          commands.begin() + std::min(first + kQueueDepth, size)};
}

}  // namespace

Linker::Linker(const Program& program, const Hardware& hardware)
    : program_(program),
      array_(hardware.array),
      sharing_(sharing_of(program, hardware)),
      period_(dram_period(hardware)),
      read_(program.open()),
      waiting_(1) {  // an empty step, which fetches any computes of the first
  for (const Region region : values_of<Region>()) {
    bases_[static_cast<int>(region)] =
        allocate(program.elements(region) * bytes_of(program.format(region, array_)),
                 std::lcm(kPageBytes, period_));
  }
}

Int Linker::allocate(Int bytes, Int alignment) {
  const Int address = round_up(end_, alignment);
  end_ = address + bytes;
  return address;
}

bool Linker::has_steps() {
  Step given;
  if (!waiting_.empty() || !read_(given)) return !waiting_.empty();
  Step step{std::move(given.transfers), {}};
  for (Compute command : given.computes) {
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
  const Int commands = std::max({std::ssize(step.transfers), std::ssize(step.computes), Int{1}});
  for (Int first = 0; first < commands; first += kQueueDepth) {
    waiting_.push_back({queueful(step.transfers, first), queueful(step.computes, first)});
  }
}

const LinkedStep* Linker::next() {
  Step step;
  do {
    if (!has_steps()) return nullptr;
    step = std::move(waiting_.front());
    waiting_.pop_front();
    step_.next_computes.clear();
    if (has_steps()) step_.next_computes = waiting_.front().computes;
  } while (step.transfers.empty() && step.computes.empty() && step_.next_computes.empty());

  const Int bytes = block_bytes(std::ssize(step.transfers), std::ssize(step_.next_computes));
  step_.fetch = {.cargo = Cargo::commands,
                 .dram_address = allocate(bytes, std::lcm(period_, kHeaderBytes)),
                 .run_bytes = bytes};
  step_.computes = std::move(step.computes);
  step_.moves.clear();
  step_.newly_packed.clear();
  for (const Transfer& transfer : step.transfers) add_move(transfer);
  return &step_;
}

void Linker::add_move(const Transfer& transfer) {
  const Format format = program_.format(transfer.region, array_);
  Int address = base(transfer.region);
  if (transfer.packed) {
    std::vector<Int> box{static_cast<Int>(transfer.region), transfer.offset};
    for (const Transfer::Dim& dim : transfer.dims) box.insert(box.end(), {dim.extent, dim.stride});
    const auto [found, is_new] = packed_.try_emplace(std::move(box));
    if (is_new) {
      found->second = allocate(transfer.elements() * bytes_of(format), period_);
      step_.newly_packed.push_back({transfer, found->second});
    }
    address = found->second;
  }
  Move& move = step_.moves.emplace_back(move_of(transfer, format, address));
  if (transfer.is_store()) move.rule = Move::OutputRule::of(program_.finish);
}

}  // namespace systole
