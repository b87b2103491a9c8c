#include <fmt/compile.h>
#include <fmt/format.h>

#include "sim/os/output_file.h"
#include "sim/report/event_trace.h"

namespace systole {
namespace {

constexpr Int kPageBytes = 4096;
constexpr std::size_t kLongestLine = 64;

class DramTrace : public EventTrace {
 public:
  DramTrace(const std::filesystem::path& path, const Hardware& hardware)
      : file_(path), array_(hardware.array), dram_(hardware.dram) {}

  void begin_layer(const Layer& /*layer*/, const Program& program, Int /*start*/) override {
    for (const Region region : values_of<Region>()) {
      const Int width = bytes_of(program.format(region, array_));
      tensors_[static_cast<int>(region)] = {next_address_, width};
      next_address_ += round_up(program.elements(region) * width, kPageBytes);
    }
  }

  void add(const Event& event) override {
    if (!event.transfer) return;
    const Transfer& transfer = *event.transfer;
    const Placed tensor = tensors_[static_cast<int>(transfer.region)];
    const std::string_view operation = transfer.is_store() ? "WRITE" : "READ";
    Int moved = 0;
    const auto add_run = [&](Int first, Int elements) {
      const Int address = tensor.address + first * tensor.element_bytes;
      for (Int byte = 0; byte < elements * tensor.element_bytes; byte += dram_.burst) {
        add_burst(address + byte, operation, event.start + dram_.bandwidth.cycles_for(moved));
        moved += dram_.burst;
      }
    };
    if (transfer.packed_at) return add_run(*transfer.packed_at, transfer.elements());
    transfer.for_each_run([&, run = transfer.run_elements()](Int first) { add_run(first, run); });
  }

  void end_layer(Int /*end*/) override {}
  void commit() override { file_.commit(); }

 private:
  struct Placed {
    Int address = 0;
    Int element_bytes = 1;
  };

  void add_burst(Int address, std::string_view operation, Int cycle) {
    std::array<char, kLongestLine> line;
    file_.write({line.data(), fmt::format_to(line.data(), FMT_COMPILE("0x{:x} {} {}\n"), address,
                                             operation, cycle)});
  }

  OutputFile file_;
  ArrayConfig array_;
  DramConfig dram_;
  std::array<Placed, names(Region{}).size()> tensors_;
  Int next_address_ = 0;
};

}  // namespace

std::unique_ptr<EventTrace> dram_trace(const std::filesystem::path& path,
                                       const Hardware& hardware) {
  return std::make_unique<DramTrace>(path, hardware);
}

}  // namespace systole
