// The protocol checker is silent in all other tests, so here it is shown to speak.
#include "sim/cosim/chip/axi_checker.h"

#include <gmock/gmock.h>

#include "mapper/workload/error.h"

namespace systole {
namespace {

using Cycles = std::vector<MemoryBus>;

// Writes bytes 1 to 6 in two beats of 4. The address and the first beat each wait a cycle.
Cycles a_write() {
  Cycles cycles(4);
  cycles[0].aw = {
      true, false, {.address = 1, .len = 1, .size = 2, .burst = 1, .prot = 0, .user = 1}};
  cycles[0].w.valid = true;
  cycles[0].w.beat.strobes[0] = 0b1110;
  cycles[1] = cycles[0];
  cycles[1].aw.ready = cycles[1].w.ready = true;
  cycles[2].w = cycles[1].w;
  cycles[2].w.beat.strobes[0] = 0b0111;
  cycles[2].w.beat.last = true;
  cycles[3].b.valid = cycles[3].b.ready = true;
  return cycles;
}

void check(const Cycles& cycles) {
  AxiChecker checker(4);
  for (const MemoryBus& bus : cycles) checker.watch(bus);
  checker.require_quiet({});
}

TEST(AxiChecker, NamesEachBreach) {
  EXPECT_NO_THROW(check(a_write()));
  const std::vector<std::pair<std::string, void (*)(Cycles&)>> breaches{
      {"AW: valid falls", [](Cycles& at) { at[1].aw.valid = false; }},
      {"AW: a burst changes", [](Cycles& at) { at[1].aw.burst.prot = 1; }},
      {"not INCR", [](Cycles& at) { at[0].aw.burst.burst = 0; }},
      {"wider than the bus", [](Cycles& at) { at[0].aw.burst.size = 3; }},
      {"crosses 4 KiB", [](Cycles& at) { at[0].aw.burst.address = 4093; }},
      {"no byte of", [](Cycles& at) { at[0].aw.burst.user = 4; }},
      {"AR: valid falls", [](Cycles& at) { at[2].ar = at[0].aw; }},
      {" W: valid falls", [](Cycles& at) { at[1].w.valid = false; }},
      {"a beat changes", [](Cycles& at) { at[1].w.beat.data[2] = std::byte{1}; }},
      {"a strobe lies outside", [](Cycles& at) { at[2].w.beat.strobes[0] = 0b1111; }},
      {"wlast is not", [](Cycles& at) { at[2].w.beat.last = false; }},
      {"unfinished", [](Cycles& at) { at.pop_back(); }}};
  for (const auto& [finding, breach] : breaches) {
    Cycles cycles = a_write();
    breach(cycles);
    EXPECT_THAT([&] { check(cycles); },
                testing::ThrowsMessage<CheckError>(testing::HasSubstr(finding)));
  }
}

}  // namespace
}  // namespace systole
