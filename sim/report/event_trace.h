#pragma once

#include <filesystem>
#include <memory>

#include "mapper/isa/move.h"
#include "sim/report/report.h"

namespace systole {

// A file that grows with the events of a run. docs/traces.md has the formats.
class EventTrace {
 public:
  virtual ~EventTrace() = default;

  // Layers run back to back, so each begins in the cycle where the one before ended.
  virtual void begin_layer(const Layer& layer, Int start) = 0;
  // Its cycles count from the start of the first layer.
  virtual void add(const Event& event) = 0;
  virtual void end_layer(Int end) = 0;
  virtual void commit() = 0;
};

// Chrome's trace event JSON, which Perfetto opens.
std::unique_ptr<EventTrace> timeline_trace(const std::filesystem::path& path,
                                           const Hardware& hardware);

// A line for each burst, as DRAMsim3 reads it.
std::unique_ptr<EventTrace> dram_trace(const std::filesystem::path& path, const Hardware& hardware);

}  // namespace systole
