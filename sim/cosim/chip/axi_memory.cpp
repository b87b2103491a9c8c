#include "sim/cosim/chip/axi_memory.h"

#include <algorithm>
#include <cstring>

namespace systole {
namespace {

constexpr std::uint8_t kOkay = 0, kSlaveError = 2;
constexpr std::uint64_t kMostExtraLatency = 40;

}  // namespace

AxiMemory::AxiMemory(std::span<std::byte> bytes, const DramConfig& dram, Int bus_bytes,
                     const MemoryOptions& options)
    : bytes_(bytes),
      bus_bytes_(bus_bytes),
      latency_(dram.latency),
      options_(options),
      device_(dram),
      random_(options.stall_seed.value_or(0)) {
  if (!options.stall_seed) return;
  order_ = static_cast<WriteOrder>(*options.stall_seed % 4);
  stalls_in_8_ = 1 + random_() % 6;
}

void AxiMemory::serve(MemoryBus& bus, Int cycle) {
  set_readies(bus);
  answer_read(bus.r, cycle);
  answer_write(bus.b, cycle);
  if (bus.ar.valid && bus.ar.ready) reads_.push_back(accept(bus.ar.burst, false, cycle));
  if (bus.aw.valid && bus.aw.ready) writes_.push_back(accept(bus.aw.burst, true, cycle));
  if (bus.w.valid && bus.w.ready) write_beats_.push_back(bus.w.beat);
  for (; !writes_.empty() && !write_beats_.empty(); write_beats_.pop_front()) write(cycle);
}

void AxiMemory::set_readies(MemoryBus& bus) {
  bus.ar.ready = !stalls();
  bus.aw.ready = !stalls();
  bus.w.ready = !stalls();
  if (order_ == WriteOrder::together) {
    bus.aw.ready &= bus.aw.valid && bus.w.valid && writes_.empty();
    if (writes_.empty()) bus.w.ready = bus.aw.ready;
  } else if (order_ == WriteOrder::address_first) {
    bus.w.ready &= !writes_.empty();
  } else if (order_ == WriteOrder::data_first) {
    const bool has_burst = !write_beats_.empty() && write_beats_.back().last;
    (has_burst ? bus.w.ready : bus.aw.ready) = false;
  }
}

void AxiMemory::answer_read(MemoryBus::Channel& r, Int cycle) {
  r.valid = read_waits_;
  if (reads_.empty()) return;
  Request& read = reads_.front();
  if (!r.valid) {
    r.beat.last = read.beats_done + 1 == read.burst.beats;
    if (cycle < read.first_answer || (r.beat.last && cycle < read.last_answer) || stalls()) return;
    r.valid = true;
    r.resp = read.fails ? kSlaveError : kOkay;
    if (options_.stall_seed) {
      std::generate_n(r.beat.data.begin(), bus_bytes_,
                      [&] { return static_cast<std::byte>(random_()); });
    }
    if (const auto [begin, end] = read.burst.bytes_of_beat(read.beats_done);
        !read.fails && begin < end) {
      std::memcpy(&r.beat.data[begin % bus_bytes_], &bytes_[begin], end - begin);
    }
  }
  read_waits_ = !r.ready;
  if (r.ready && ++read.beats_done == read.burst.beats) reads_.pop_front();
}

void AxiMemory::answer_write(MemoryBus::Channel& b, Int cycle) {
  b.valid = response_waits_ ||
            (!responses_.empty() && cycle >= responses_.front().last_answer && !stalls());
  if (!b.valid) return;
  b.resp = responses_.front().fails ? kSlaveError : kOkay;
  response_waits_ = !b.ready;
  if (b.ready) responses_.pop_front();
}

void AxiMemory::write(Int cycle) {
  Request& request = writes_.front();
  const MemoryBus::Beat& beat = write_beats_.front();
  const auto [begin, end] = request.burst.bytes_of_beat(request.beats_done);
  for (Int address = begin; address < end && !request.fails; ++address) {
    const Int lane = address & (bus_bytes_ - 1);
    if (beat.has_strobe(lane)) bytes_[address] = beat.data[lane];
  }
  if (++request.beats_done < request.burst.beats) return;
  request.last_answer = std::max(request.last_answer, after_latency(cycle));
  responses_.push_back(request);
  writes_.pop_front();
}

AxiMemory::Request AxiMemory::accept(const MemoryBus::Burst& wires, bool writes, Int cycle) {
  const AxiBurst burst(wires);
  const bool fails = burst.wanted.end > std::ssize(bytes_) || burst.beat_bytes > bus_bytes_ ||
                     !(burst.wanted & options_.failing).empty();
  return {burst, fails, after_latency(cycle), device_.request(burst, writes, cycle)};
}

Int AxiMemory::after_latency(Int cycle) {
  return cycle + 1 + latency_ + (stalls() ? static_cast<Int>(random_() % kMostExtraLatency) : 0);
}

bool AxiMemory::stalls() { return stalls_in_8_ > 0 && random_() % 8 < stalls_in_8_; }

}  // namespace systole
