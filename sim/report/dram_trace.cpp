#include <fmt/compile.h>
#include <fmt/format.h>

#include <numeric>

#include "mapper/hardware/geometry.h"
#include "sim/os/output_file.h"
#include "sim/report/event_trace.h"

namespace systole {
namespace {

constexpr Int kPageBytes = 4096;
constexpr std::size_t kLongestLine = 64;

class DramTrace : public EventTrace {
 public:
  DramTrace(const std::filesystem::path& path, const Hardware& hardware)
      : file_(path),
        dram_(hardware.dram),
        alignment_(std::lcm(kPageBytes, dram_period(hardware))) {}

  void begin_layer(const Layer& /*layer*/, Int /*start*/) override {
    base_ = round_up(end_, alignment_);
  }

  void add(const Event& event) override {
    if (!event.move) return;
    const std::string_view operation = event.move->is_store() ? "WRITE" : "READ";
    Int moved = 0;
    event.move->for_each_burst(dram_.burst, [&](Int address) {
      add_burst(base_ + address, operation, event.start + dram_.bandwidth.cycles_for(moved));
      moved += dram_.burst;
      end_ = std::max(end_, base_ + address + dram_.burst);
    });
  }

  void end_layer(Int /*end*/) override {}
  void commit() override { file_.commit(); }

 private:
  void add_burst(Int address, std::string_view operation, Int cycle) {
    std::array<char, kLongestLine> line;
    file_.write({line.data(), fmt::format_to(line.data(), FMT_COMPILE("0x{:x} {} {}\n"), address,
                                             operation, cycle)});
  }

  OutputFile file_;
  DramConfig dram_;
  Int alignment_;
  Int base_ = 0;  // of the layer's memory image
  Int end_ = 0;   // of all that was touched
};

}  // namespace

std::unique_ptr<EventTrace> dram_trace(const std::filesystem::path& path,
                                       const Hardware& hardware) {
  return std::make_unique<DramTrace>(path, hardware);
}

}  // namespace systole
