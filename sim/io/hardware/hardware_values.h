#pragma once

#include <array>
#include <bitset>
#include <string>

#include "mapper/hardware/hardware.h"
#include "sim/io/yaml.h"

namespace systole {

inline constexpr auto kHardwareKeys = name_list(
    "name", "clock", "array.rows", "array.cols", "array.dataflow", "array.format", "array.overlap",
    "array.mac_latency", "output.format", "output.rounding", "vector.lanes", "scratchpad.size",
    "scratchpad.banks", "scratchpad.two_port_banks", "scratchpad.double_buffer",
    "scratchpad.partition", "scratchpad.partition.input", "scratchpad.partition.weight",
    "scratchpad.partition.output", "dram.base", "dram.bandwidth", "dram.latency", "dram.burst",
    "dram.turnaround", "dram.bank_groups", "dram.group_gap", "dram.row", "dram.banks",
    "dram.row_cycle", "dram.row_change", "dram.refresh_time", "dram.refresh_interval",
    "dram.pj_per_bit", "dram.background_mw", "technology");

constexpr Int kMaxScratchpadBanks = Int{1} << 20;

// The last value given for each hardware key. They come in levels: the bases, the file, and then
// the settings. The values must outlive this.
class HardwareValues {
 public:
  explicit HardwareValues(std::string source) : source_(std::move(source)) {}

  void begin_level() { ++level_; }
  // A map sets the keys below `key`. A DRAM device takes the place of earlier levels' `dram` keys.
  void set(const std::string& key, const Yaml& value);
  // The entries of a file but for its `base`. They may give each key once, however it is spelled.
  void set_all(const Yaml& document);
  // Gives the `dram` keys that have no value yet those of a device's file.
  void fill_dram(const Yaml& device);

  const Yaml* find(std::string_view key) const { return values_[index_of(key)]; }
  const Yaml& at(std::string_view key) const;
  int level_of(std::string_view key) const { return levels_[index_of(key)]; }

  // All but the technology.
  Hardware resolve() const;

 private:
  using Given = std::bitset<kHardwareKeys.size()>;

  static std::size_t index_of(std::string_view key);
  void set(const std::string& key, const Yaml& value, Given& given);
  std::optional<Int> count_or_auto(std::string_view key, Int min, Int max) const;
  ArrayConfig array() const;
  OutputConfig output(Format array_format) const;
  ScratchpadConfig scratchpad() const;
  DramConfig dram(Int clock_hz) const;

  std::string source_;
  std::array<const Yaml*, kHardwareKeys.size()> values_{};
  std::array<int, kHardwareKeys.size()> levels_{};
  int level_ = 0;
};

}  // namespace systole
