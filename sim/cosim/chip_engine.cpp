#include "sim/cosim/chip_engine.h"

#include "mapper/hardware/geometry.h"
#include "sim/cosim/chip/step_difference.h"
#include "sim/model/scratchpad.h"
#include "sim/model/transaction/transaction_engine.h"

namespace systole {
namespace {

// The first two are the RTL's own. The others keep a build within minutes.
constexpr Int kMaxChipScratchpad = Int{64} << 20, kMaxChipSide = 64, kMaxChipSrams = 8192;

RtlDesign checked_design(const Hardware& hardware, const RtlOptions& options) {
  if (const auto cause = chip_refusal(hardware, options.rtl_dir)) {
    throw InputError("the chip engine cannot run: {}", *cause);
  }
  return chip_design(hardware);
}

}  // namespace

std::optional<std::string> chip_refusal(const Hardware& hardware,
                                        const std::optional<std::filesystem::path>& rtl_dir) {
  const Geometry geometry(hardware);
  const std::array<std::tuple<std::string_view, Int, Int>, 5> limits{{
      {"rows", hardware.array.rows, kMaxChipSide},
      {"columns", hardware.array.cols, kMaxChipSide},
      {"bytes of scratchpad", hardware.scratchpad.bytes, kMaxChipScratchpad},
      {"SRAMs in its banks", geometry.banks * geometry.lanes, kMaxChipSrams},
      {"bytes on its bus", geometry.bus_bytes, kMaxBusBytes},
  }};
  for (const auto& [what, has, most] : limits) {
    if (has > most)
      return fmt::format("this hardware has {} {}, and the limit is {}", has, what, most);
  }
  if (std::error_code absent; rtl_dir && !is_regular_file(*rtl_dir / "systole.sv", absent)) {
    return fmt::format("{} has no systole.sv, which is the chip's top level", rtl_dir->string());
  }
  return std::nullopt;
}

ChipEngine::ChipEngine(const Hardware& hardware, const RtlOptions& options)
    : hardware_(hardware),
      bench_(benches<ChipHarness>(checked_design(hardware, options), options)) {}

Simulation ChipEngine::simulate(Image& image, const EventListener& listener,
                                const ChipOptions& options) const {
  std::ranges::fill(image.stored(), std::byte{0});
  Chip chip = power_on(image, options);
  chip.start();
  const auto [counters, saturated, fault, step] = chip.finish(listener);
  if (fault != Fault::none) {
    throw CheckError("the machine stopped with {} in step {}, at cycle {}", name_of(fault), step,
                     counters.cycles);
  }
  return {counters, image.output_tensor(), saturated};
}

std::optional<std::string> ChipEngine::first_difference(Image image, Int cycle_limit) const {
  struct Found {};  // ends the reference's run

  std::ranges::fill(image.stored(), std::byte{0});
  Image chip_image = image;
  std::vector<std::byte> scratchpad(Geometry(hardware_).bytes(), Scratchpad::kUnwritten);
  std::optional<std::string> difference;
  std::vector<Event> events;
  try {
    Chip chip(bench_(false), hardware_, chip_image,
              {.cycle_limit = cycle_limit, .scratchpad = scratchpad});
    const auto compare = [&](const StepState& expected) {
      const std::optional<ChipStep> step = chip.next_step();
      if (!step) {
        difference = fmt::format("it ends before step {}", expected.step);
        throw Found{};
      }
      const StepState actual{expected.step, step->counters, step->saturated, scratchpad,
                             chip_image.memory};
      difference = step_difference({events, expected}, {step->events, actual}, *step,
                                   is_integer(hardware_.array.format));
      if (difference) throw Found{};
      events.clear();
    };
    chip.start();
    systole::simulate(image, hardware_, transaction_engine(),
                      {[&](const Event& event) { events.push_back(event); }, compare});
  } catch (const Found&) {
    return difference;
  } catch (const CheckError& stop) {
    return stop.what();
  }
  return std::nullopt;
}

}  // namespace systole
