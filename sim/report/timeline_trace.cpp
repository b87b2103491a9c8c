#include <fmt/compile.h>
#include <fmt/format.h>

#include <cmath>

#include "sim/os/output_file.h"
#include "sim/report/escape.h"
#include "sim/report/event_trace.h"

namespace systole {
namespace {

constexpr int kVersion = 2;

enum class Track { layers, dma, array, stalls, vector };
constexpr auto names(Track) { return name_list("layers", "dma", "array", "stalls", "vector"); }

class TimelineTrace : public EventTrace {
 public:
  TimelineTrace(const std::filesystem::path& path, const Hardware& hardware)
      : file_(path), clock_hz_(hardware.clock_hz) {
    file_.write(fmt::format(
        R"({{"displayTimeUnit":"ns","otherData":{{"version":{},"clock_hz":{}}},"traceEvents":[)"
        "\n"
        R"({{"name":"process_name","ph":"M","pid":1,"args":{{"name":{}}}}})",
        kVersion, clock_hz_, json_string(hardware.name)));
    for (const Track track : values_of<Track>()) {
      file_.write(fmt::format(
          ",\n"
          R"({{"name":"thread_name","ph":"M","pid":1,"tid":{},"args":{{"name":"{}"}}}})",
          thread(track), name_of(track)));
    }
  }

  void begin_layer(const Layer& layer, Int start) override {
    layer_name_ = json_string(layer.name);
    layer_start_ = start;
  }

  void add(const Event& event) override {
    constexpr std::array kMoveNames{R"("load input")",    R"("load weight")", R"("load bias")",
                                    R"("store output")",  R"("empty sums")",  R"("load operand")",
                                    R"("fetch commands")"};
    static_assert(kMoveNames.size() == names(Cargo{}).size());
    if (event.move) {
      slice(Track::dma, kMoveNames[static_cast<int>(event.move->cargo)], event.start, event.end,
            fmt::format(R"(,"step":{},"dram_bytes":{})", event.step, event.dram_bytes));
    } else if (event.vector) {
      slice(Track::vector, R"("vector")", event.start, event.end,
            fmt::format(R"(,"step":{},"operations":{})", event.step, event.operations));
    } else {
      const Int work_start = event.start + event.stalls;
      slice(Track::stalls, R"("start and conflicts")", event.start, work_start,
            fmt::format(R"(,"step":{})", event.step));
      slice(Track::array, R"("compute")", work_start, event.end,
            fmt::format(R"(,"step":{},"macs":{})", event.step, event.macs));
    }
  }

  void end_layer(Int end) override { slice(Track::layers, layer_name_, layer_start_, end, ""); }

  void commit() override {
    file_.write("\n]}\n");
    file_.commit();
  }

 private:
  static int thread(Track track) { return static_cast<int>(track) + 1; }

  // Viewers keep whole nanoseconds. Rounding each end to one keeps neighbours from overlapping.
  double nanoseconds(Int cycle) const { return std::round(1e9 * cycle / clock_hz_); }

  void slice(Track track, std::string_view name, Int start, Int end, std::string_view more_args) {
    file_.write(fmt::format(
        FMT_COMPILE(",\n"
                    R"({{"name":{},"cat":"{}","ph":"X","pid":1,"tid":{},"ts":{},"dur":{},)"
                    R"("args":{{"start":{},"cycles":{}{}}}}})"),
        name, name_of(track), thread(track), nanoseconds(start) / 1e3,
        (nanoseconds(end) - nanoseconds(start)) / 1e3, start, end - start, more_args));
  }

  OutputFile file_;
  Int clock_hz_;
  std::string layer_name_;
  Int layer_start_ = 0;
};

}  // namespace

std::unique_ptr<EventTrace> timeline_trace(const std::filesystem::path& path,
                                           const Hardware& hardware) {
  return std::make_unique<TimelineTrace>(path, hardware);
}

}  // namespace systole
