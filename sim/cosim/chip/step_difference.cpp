#include "sim/cosim/chip/step_difference.h"

#include <fmt/core.h>

#include <cmath>
#include <cstring>

#include "mapper/isa/registers.h"
#include "mapper/isa/stream_use.h"

namespace systole {
namespace {

using Bytes = std::span<const std::byte>;

struct Difference {
  std::string_view unit;
  std::string how;
};

std::string_view unit_that_counts(Int Counters::*counter) {
  if (counter == &Counters::command_bytes) return unit::kFetch;
  if (std::ranges::count(registers::kVectorCounted, counter) > 0) return unit::kVector;
  if (counter == &Counters::loaded_bytes || counter == &Counters::dram_read_bytes) {
    return unit::kLoad;
  }
  const bool stores = counter == &Counters::outputs || counter == &Counters::bias_reads ||
                      counter == &Counters::dram_write_bytes;
  return stores ? unit::kStore : unit::kArray;
}

Difference count_difference(std::string_view unit, std::string_view what, Int wanted, Int got) {
  return {unit, fmt::format("{} is {}, not {}", what, got, wanted)};
}

std::optional<Difference> in_events(std::span<const Event> expected,
                                    std::span<const Event> actual) {
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const Event& wanted = expected[i];
    const std::string_view unit = unit_of(wanted);
    if (i == actual.size() || unit_of(actual[i]) != unit) return {{unit, "it never ran"}};
    for (const auto& [what, field] : {std::pair{"its first cycle", &Event::start},
                                      {"its count of DRAM bytes", &Event::dram_bytes},
                                      {"the cycle of its end", &Event::end}}) {
      if (wanted.*field == actual[i].*field) continue;
      return count_difference(unit, what, wanted.*field, actual[i].*field);
    }
  }
  return std::nullopt;
}

std::optional<Difference> in_counters(const StepState& expected, const StepState& actual) {
  for (const auto& [name, field] : kCounterFields) {
    const Int wanted = expected.counters.*field, got = actual.counters.*field;
    if (wanted == got) continue;
    return count_difference(field == &Counters::cycles ? unit::kSequencer : unit_that_counts(field),
                            name, wanted, got);
  }
  if (expected.saturated == actual.saturated) return std::nullopt;
  return count_difference(unit::kStore, "saturated_outputs", expected.saturated, actual.saturated);
}

bool is_nan_at(Bytes bytes, Int address) {
  float sum = 0;
  std::memcpy(&sum, &bytes[address - address % kSumBytes], sizeof sum);
  return std::isnan(sum);
}

std::optional<Int> first_unlike(Bytes expected, Bytes actual, bool nans_alike) {
  if (std::memcmp(expected.data(), actual.data(), actual.size()) == 0) return std::nullopt;
  for (Int at = 0; at < std::ssize(actual); ++at) {
    if (expected[at] == actual[at]) continue;
    if (!nans_alike || !is_nan_at(expected, at) || !is_nan_at(actual, at)) return at;
  }
  return std::nullopt;
}

Difference byte_difference(std::string_view unit, std::string_view memory, Int at, Bytes expected,
                           Bytes actual) {
  return {unit, fmt::format("byte {} of {} is {:#04x}, not {:#04x}", at, memory,
                            static_cast<int>(actual[at]), static_cast<int>(expected[at]))};
}

// The unit that is the last of a step's queue to write a byte of the scratchpad.
std::optional<std::string_view> writer_of(Int at, const ChipStep& step) {
  std::optional<std::string_view> writer;
  Kernel kernel = step.kernel;
  for (const QueueItem& item : step.queue) {
    if (const auto* word = std::get_if<KernelWord>(&item)) word->load_into(kernel);
    if (const auto* command = std::get_if<VectorCommand>(&item)) {
      for (const StreamUse& use : stream_uses(*command, kernel)) {
        if (use.writes && at >= use.bytes.begin && at < use.bytes.end) writer = unit::kVector;
      }
    }
    const auto* move = std::get_if<Move>(&item);
    if (!move || move->is_store() || move->cargo == Cargo::commands) continue;
    move->for_each_run([&](Int /*dram*/, Int first) {
      if (at >= first && at < first + move->run_bytes) writer = unit::kLoad;
    });
  }
  return writer;
}

std::optional<Difference> in_memories(const StepRecord& expected, const StepState& actual,
                                      const ChipStep& commands, bool integer_sums) {
  const StepState& wanted = expected.state;
  if (const auto at = first_unlike(wanted.scratchpad, actual.scratchpad, !integer_sums)) {
    const std::string_view unit =
        writer_of(*at, commands).value_or(unit_of(expected.events.back()));
    return byte_difference(unit, "the scratchpad", *at, wanted.scratchpad, actual.scratchpad);
  }
  const bool stores = std::ranges::any_of(
      expected.events, [](const Event& event) { return event.move && event.move->is_store(); });
  const auto at = stores ? first_unlike(wanted.memory, actual.memory, false) : std::nullopt;
  if (!at) return std::nullopt;
  return byte_difference(unit::kStore, "DRAM", *at, wanted.memory, actual.memory);
}

}  // namespace

std::optional<std::string> step_difference(const StepRecord& expected, const StepRecord& actual,
                                           const ChipStep& commands, bool integer_sums) {
  std::optional<Difference> found = in_events(expected.events, actual.events);
  if (!found) found = in_memories(expected, actual.state, commands, integer_sums);
  if (!found) found = in_counters(expected.state, actual.state);
  if (!found) return std::nullopt;
  return fmt::format("it first differs from transaction in step {}, in {}: {}", expected.state.step,
                     found->unit, found->how);
}

}  // namespace systole
