#pragma once

#include <array>
#include <optional>
#include <span>

#include "mapper/isa/compute.h"

namespace systole {

// The block of a command's product that the array holds at one time.
struct ArrayPass {
  const Compute* command = nullptr;
  Int repeat = 0;
  std::array<Range, 3> ranges;
  Int beats = 0;  // blank ones included

  Range& range(Dimension dimension) { return ranges[static_cast<int>(dimension)]; }
  Range range(Dimension dimension) const { return ranges[static_cast<int>(dimension)]; }
  Int macs() const { return ranges[0].size() * ranges[1].size() * ranges[2].size(); }
  bool opens_command() const {
    return repeat + ranges[0].begin + ranges[1].begin + ranges[2].begin == 0;
  }
  bool overwrites() const { return command->overwrite && range(Dimension::k).begin == 0; }
};

// Cuts commands into passes: for each repeat and block of columns, each block of rows.
class PassReader {
 public:
  PassReader(const ArrayConfig& config, std::span<const Compute> commands)
      : config_(config), commands_(commands) {}

  std::optional<ArrayPass> next();

 private:
  ArrayConfig config_;
  std::span<const Compute> commands_;  // those with passes left
  Int repeat_ = 0;
  Int row_ = 0;
  Int col_ = 0;
};

}  // namespace systole
