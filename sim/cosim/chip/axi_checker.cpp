#include "sim/cosim/chip/axi_checker.h"

#include <tuple>

#include "mapper/workload/error.h"

namespace systole {
namespace {

constexpr Int kPageBytes = 4096, kIncr = 1;

void require(bool holds, std::string_view channel, std::string_view breach) {
  if (!holds) throw CheckError("the DMA breaks the AXI protocol on {}: {}", channel, breach);
}

auto fields(const MemoryBus::Burst& burst) {
  return std::tie(burst.address, burst.len, burst.size, burst.burst, burst.prot, burst.user);
}

}  // namespace

void AxiChecker::watch(const MemoryBus& bus) {
  watch_address("AR", bus.ar, before_.ar);
  watch_address("AW", bus.aw, before_.aw);
  watch_write_data(bus.w);
  if (bus.aw.valid && bus.aw.ready) write_bursts_.emplace_back(bus.aw.burst);
  pair_writes();
  answers_owed_ -= (bus.r.valid && bus.r.ready && bus.r.beat.last) + (bus.b.valid && bus.b.ready);
}

void AxiChecker::require_quiet(const MemoryBus& bus) const {
  require(
      !bus.ar.valid && !bus.aw.valid && !bus.w.valid && answers_owed_ == 0 && write_beats_.empty(),
      "the bus", "it is done while a burst is unfinished");
}

void AxiChecker::watch_address(std::string_view name, const MemoryBus::AddressChannel& now,
                               MemoryBus::AddressChannel& before) {
  if (before.valid && !before.ready) {
    require(now.valid, name, "valid falls before ready");
    require(fields(now.burst) == fields(before.burst), name, "a burst changes while it waits");
  }
  before = now;
  if (!now.valid) return;
  const AxiBurst burst(now.burst);
  require(now.burst.burst == kIncr, name, "a burst is not INCR");
  require(burst.beat_bytes <= bus_bytes_, name, "a beat is wider than the bus");
  require(burst.aligned % kPageBytes + burst.beats * burst.beat_bytes <= kPageBytes, name,
          "a burst crosses 4 KiB");
  const Range last = burst.bytes_of_beat(burst.beats - 1);
  require(last.begin < last.end, name, "no byte of a burst's last beat is wanted");
  answers_owed_ += now.ready;
}

void AxiChecker::watch_write_data(const MemoryBus::Channel& now) {
  MemoryBus::Channel& before = before_.w;
  if (before.valid && !before.ready) {
    require(now.valid, "W", "valid falls before ready");
    require(now.beat.data == before.beat.data && now.beat.strobes == before.beat.strobes &&
                now.beat.last == before.beat.last,
            "W", "a beat changes while it waits");
  }
  before.valid = now.valid;
  if (!now.valid) return;
  before = now;
  if (now.ready) write_beats_.push_back(now.beat);
}

void AxiChecker::pair_writes() {
  for (; !write_bursts_.empty() && !write_beats_.empty(); write_beats_.pop_front()) {
    const AxiBurst& burst = write_bursts_.front();
    const MemoryBus::Beat& beat = write_beats_.front();
    const Range bytes = burst.bytes_of_beat(beats_paired_++);
    const Int first = bytes.begin % bus_bytes_, end = first + bytes.end - bytes.begin;
    for (Int lane = 0; lane < bus_bytes_; ++lane) {
      require(!beat.has_strobe(lane) || (lane >= first && lane < end), "W",
              "a strobe lies outside its burst");
    }
    require(beat.last == (beats_paired_ == burst.beats), "W", "wlast is not on the last beat");
    if (!beat.last) continue;
    write_bursts_.pop_front();
    beats_paired_ = 0;
  }
}

}  // namespace systole
