#pragma once

#include <array>
#include <bitset>
#include <string>

#include "mapper/hardware/hardware.h"
#include "sim/io/yaml.h"

namespace systole {

inline constexpr auto kHardwareKeys = name_list(
    "name", "clock", "array.rows", "array.cols", "array.dataflow", "array.format", "array.overlap",
    "array.mac_latency", "output.format", "output.rounding", "scratchpad.size", "scratchpad.banks",
    "scratchpad.double_buffer", "scratchpad.partition", "scratchpad.partition.input",
    "scratchpad.partition.weight", "scratchpad.partition.output", "dram.bandwidth", "dram.latency",
    "dram.burst", "technology");

constexpr Int kMaxScratchpadBanks = Int{1} << 20;

// The last value given for each hardware key. The values must outlive this.
class HardwareValues {
 public:
  explicit HardwareValues(std::string source) : source_(std::move(source)) {}

  // A map sets the keys below `key`.
  void set(const std::string& key, const Yaml& value);
  // The entries of a file but for its `base`. They may give each key once, however it is spelled.
  void set_all(const Yaml& document);
  const Yaml& at(std::string_view key) const;

  // All but the technology.
  Hardware resolve() const;

 private:
  using Given = std::bitset<kHardwareKeys.size()>;

  void set(const std::string& key, const Yaml& value, Given& given);
  const Yaml* find(std::string_view key) const;
  ArrayConfig array() const;
  OutputConfig output(Format array_format) const;
  ScratchpadConfig scratchpad() const;

  std::string source_;
  std::array<const Yaml*, kHardwareKeys.size()> values_{};
};

}  // namespace systole
