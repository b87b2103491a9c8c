#include "sim/io/scalesim/config.h"

#include <map>

#include "sim/io/hardware/units.h"
#include "sim/io/scalesim/columns.h"
#include "sim/io/scalesim/ini_file.h"
#include "sim/io/text.h"

namespace systole {
namespace {

// Those after UseRamulatorTrace change nothing here: addresses, queue depths, and details of the
// features that are not modelled.
constexpr auto kKeys = name_list(
    "run_name", "ArrayHeight", "ArrayWidth", "IfmapSramSzkB", "FilterSramSzkB", "OfmapSramSzkB",
    "IfmapSramSz", "FilterSramSz", "OfmapSramSz", "Dataflow", "Bandwidth", "IfmapSRAMBankBandwidth",
    "FilterSRAMBankBandwidth", "InterfaceBandwidth", "SparsitySupport", "IfmapCustomLayout",
    "FilterCustomLayout", "UseRamulatorTrace", "IfmapOffset", "FilterOffset", "OfmapOffset",
    "MemoryBanks", "OnChipMemoryBanks", "OnChipMemoryBankPorts", "ReadRequestBuffer",
    "WriteRequestBuffer", "IfmapSRAMBankNum", "IfmapSRAMBankPort", "FilterSRAMBankNum",
    "FilterSRAMBankPort", "SparseRep", "OptimizedMapping", "BlockSize", "RandomNumberGeneratorSeed",
    "TopologyCsvLoc");

constexpr auto kSections = name_list("general", "architecture_presets", "run_presets", "layout",
                                     "sparsity", "network_presets");

constexpr std::pair<std::string_view, std::string_view> kUnmodelled[] = {
    {"SparsitySupport", "sparsity"},
    {"IfmapCustomLayout", "a custom SRAM layout"},
    {"FilterCustomLayout", "a custom SRAM layout"},
    {"UseRamulatorTrace", "DRAM timing from a Ramulator trace"}};

// SCALE-Sim's machine has one-byte words, passes that do not overlap, and a memory without latency
// or bursts. Each half of its three double-buffered SRAMs is a bank. It has no clock or technology,
// so those are asv's.
constexpr std::pair<const char*, const char*> kFixed[] = {
    {"clock", "1 GHz"},        {"array.format", "int8"},     {"array.overlap", "false"},
    {"scratchpad.banks", "6"}, {"dram.latency", "0 cycles"}, {"dram.burst", "1 B"},
    {"technology", "45nm"}};

class Config {
 public:
  explicit Config(const std::filesystem::path& path) : source_(path) {
    std::vector<IniEntry> entries = read_ini(path);
    const auto is_read = [](const IniEntry& each) {
      return find_word(each.section, kSections).has_value();
    };
    std::stable_partition(entries.begin(), entries.end(), is_read);
    std::map<std::string_view, std::string> sections;
    for (const IniEntry& each : entries) {
      const Yaml& entry = each.value;
      const auto index = find_word(entry.key(), kKeys);
      if (!index) {
        const auto meant = near_word(entry.key(), kKeys);
        if (meant) misspelt_.emplace(*meant, entry);
        note(entry, meant ? fmt::format("is ignored; did you mean '{}'?", *meant) : "is ignored");
        continue;
      }
      if (!is_utf8(entry.text())) entry.fail("this is not UTF-8 text; save the file as UTF-8");
      const std::string& first = sections.emplace(kKeys[*index], each.section).first->second;
      if (entries_.emplace(kKeys[*index], entry).second) continue;
      if (is_read(each) || first == each.section) entry.fail("is given twice");
      note(entry, fmt::format("is ignored, since [{}] has it too", first));
    }
  }

  const Yaml* find(std::string_view key) const {
    return entries_.contains(key) ? &entries_.at(key) : nullptr;
  }
  const Yaml& at(std::string_view key) const {
    if (const Yaml* entry = find(key)) return *entry;
    if (misspelt_.contains(key)) misspelt_.at(key).fail("unknown key; did you mean '{}'?", key);
    throw InputError("{}: '{}' is missing", source_, key);
  }

  // Version 1 may give a size as MIN,MAX, and a single run takes the first.
  Yaml size(std::string_view key) {
    const bool version_1 = find("IfmapSramSz") != nullptr && find("IfmapSramSzkB") == nullptr;
    return version_1 ? first_of(key) : at(key);
  }

  // `stem` is version 1's name for the key.
  Int sram_bytes(const std::string& stem) {
    const std::string key = stem + "kB";
    const bool old = find(stem) != nullptr || misspelt_.contains(stem);
    if (find(stem) && find(key)) note(at(stem), fmt::format("is ignored, since {} is given", key));
    return read_bytes(with_unit(size(old && !find(key) ? stem : key), "KiB"), kMaxScratchpadBytes);
  }

  // SCALE-Sim has a port for each tensor. A bus as slow as the slowest gives no tensor more than
  // its own port does.
  Yaml user_bandwidth() {
    const Yaml output = first_of("Bandwidth");
    std::vector<Yaml> ports;
    for (const char* key : {"IfmapSRAMBankBandwidth", "FilterSRAMBankBandwidth"}) {
      ports.push_back(find(key) != nullptr ? at(key) : output);
    }
    ports.push_back(output);
    const Yaml slowest =
        std::ranges::min(ports, {}, [](const Yaml& port) { return port.number(); });
    note(slowest, fmt::format("is read as one DRAM bus of {} B/cycle, where SCALE-Sim has ports of "
                              "{}, {} and {} for the input, the filters and the output",
                              slowest.text(), ports[0].text(), ports[1].text(), ports[2].text()));
    return with_unit(slowest, "B/cycle");
  }

  std::vector<std::string> take_notices() { return std::move(notices_); }

 private:
  // A value with the unit that SCALE-Sim implies.
  static Yaml with_unit(const Yaml& value, std::string_view unit) {
    value.number();
    return value.with_text(fmt::format("{} {}", value.text(), unit));
  }

  Yaml first_of(std::string_view key) {
    const Yaml& list = at(key);
    const Cells items = split_cells(list.text(), ',').value_or(Cells());
    if (items.empty()) return list;
    for (const std::string& item : items) list.with_text(item).number();
    if (items.size() > 1) {
      note(list,
           fmt::format("is a list, and its first value ({}) counts, as in SCALE-Sim", items[0]));
    }
    return list.with_text(items[0]);
  }

  void note(const Yaml& entry, std::string_view text) {
    notices_.push_back(fmt::format("{}: {} {}", entry.place(), entry.key(), text));
  }

  std::string source_;
  std::map<std::string_view, Yaml> entries_;
  std::map<std::string_view, Yaml> misspelt_;  // unknown keys, by the one that they resemble
  std::vector<std::string> notices_;
};

}  // namespace

ScaleSimHardware read_scalesim_config(const std::filesystem::path& path) {
  Config config(path);
  for (const auto& [key, feature] : kUnmodelled) {
    if (const Yaml* value = config.find(key); value != nullptr && value->boolean()) {
      value->fail("{} is not modelled; set this to false", feature);
    }
  }
  std::vector<Setting> settings{{"array.rows", config.size("ArrayHeight")},
                                {"array.cols", config.size("ArrayWidth")},
                                {"array.dataflow", config.at("Dataflow")}};
  const auto set = [&](const std::string& key, const std::string& value) {
    settings.push_back({key, Yaml::scalar(key, value, path, 0)});
  };
  for (const auto& [key, value] : kFixed) set(key, value);
  const Yaml* name = config.find("run_name");
  set("name", name != nullptr ? name->text() : path.stem().string());

  const std::array sizes{config.sram_bytes("IfmapSramSz"), config.sram_bytes("FilterSramSz"),
                         config.sram_bytes("OfmapSramSz")};
  const Int total = sizes[0] + sizes[1] + sizes[2];
  set("scratchpad.size", bytes_text(total));
  for (int i = 0; const std::string part : {"input", "weight", "output"}) {
    set("scratchpad.partition." + part, fmt::format("{}", 1.0 * sizes[i++] / total));
  }

  const Yaml* mode = config.find("InterfaceBandwidth");
  if (mode != nullptr && mode->one_of(name_list("CALC", "USER")) == 1) {
    settings.push_back({"dram.bandwidth", config.user_bandwidth()});
  } else {
    set("dram.bandwidth", fmt::format("{} B/cycle", kUnlimitedBandwidth));
  }
  return {std::move(settings), config.take_notices()};
}

}  // namespace systole
