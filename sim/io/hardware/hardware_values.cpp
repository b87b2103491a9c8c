#include "sim/io/hardware/hardware_values.h"

#include "sim/io/hardware/units.h"

namespace systole {
namespace {

bool is_below(std::string_view key, std::string_view section) {
  return key.size() > section.size() && key[section.size()] == '.' &&
         same_word(key.substr(0, section.size()), section);
}

// A key that lacks its section, or has the wrong one, is nearer to the right key than it looks.
std::string key_suggestion(const std::string& key) {
  const auto is_cut_short = [&](std::string_view known) {
    return same_word(known.substr(0, known.size() - 1), key);
  };
  if (std::ranges::any_of(kHardwareKeys, is_cut_short)) return suggestion(key, kHardwareKeys);
  const auto last_part = [](std::string_view whole) { return whole.substr(whole.rfind('.') + 1); };
  for (const std::string_view& known : kHardwareKeys) {
    if (same_word(last_part(known), last_part(key))) return suggestion(known, {&known, 1});
  }
  return suggestion(key, kHardwareKeys);
}

double unit_cost(const Yaml& value) {
  constexpr double kMost = 1e9;
  const double cost = value.number();
  if (cost > kMost) value.fail("is {}, past the limit of {:g}", value.text(), kMost);
  return cost;
}

}  // namespace

void HardwareValues::set(const std::string& key, const Yaml& value) {
  Given given;
  set(key, value, given);
}

void HardwareValues::set_all(const Yaml& document) {
  Given given;
  bool has_base = false;
  for (const Yaml& entry : document.entries()) {
    if (!same_word(entry.key(), "base")) {
      set(entry.key(), entry, given);
    } else if (std::exchange(has_base, true)) {
      entry.fail("is given twice");
    }
  }
}

void HardwareValues::set(const std::string& key, const Yaml& value, Given& given) {
  if (same_word(key, "dram") && value.is_scalar()) return set("dram.base", value, given);
  const auto index = find_word(key, kHardwareKeys);
  const auto below = [&](std::string_view each) { return is_below(each, key); };
  if (std::ranges::any_of(kHardwareKeys, below) && (value.is_map() || !index)) {
    for (const Yaml& entry : value.entries()) set(key + "." + entry.key(), entry, given);
    return;
  }
  if (!index) throw InputError("{}: unknown key '{}'; {}", value.place(), key, key_suggestion(key));
  if (given[*index]) value.fail("is given twice");
  given.set(*index);
  const bool is_device = kHardwareKeys[*index] == "dram.base";
  for (std::size_t i = 0; i < values_.size(); ++i) {
    const bool outdated = is_device && is_below(kHardwareKeys[i], "dram") && levels_[i] < level_;
    if (outdated || below(kHardwareKeys[i])) values_[i] = nullptr;
  }
  values_[*index] = &value;
  levels_[*index] = level_;
}

void HardwareValues::fill_dram(const Yaml& device) {
  if (const Yaml* base = device.find("base")) base->fail("a device's file cannot have one");
  HardwareValues own(source_);
  Given given;
  for (const Yaml& entry : device.entries()) own.set("dram." + entry.key(), entry, given);
  for (std::size_t i = 0; i < values_.size(); ++i) {
    if (values_[i] == nullptr) values_[i] = own.values_[i];
  }
}

std::size_t HardwareValues::index_of(std::string_view key) {
  return std::ranges::find(kHardwareKeys, key) - kHardwareKeys.begin();
}

const Yaml& HardwareValues::at(std::string_view key) const {
  if (const Yaml* value = find(key)) return *value;
  const bool in_asv = !is_below(key, "scratchpad.partition");
  throw InputError("{}: '{}' is missing{}", source_, key,
                   in_asv ? "; give it, or start from `base: asv`" : "");
}

std::optional<Int> HardwareValues::count_or_auto(std::string_view key, Int min, Int max) const {
  const Yaml* value = find(key);
  if (value == nullptr || value->is("auto")) return std::nullopt;
  return value->integer(min, max);
}

ArrayConfig HardwareValues::array() const {
  using enum Format;
  constexpr std::array kFormats{int8, int16, fp16, bf16, fp32};
  std::array<std::string_view, kFormats.size()> format_names;
  std::ranges::transform(kFormats, format_names.begin(), name_of<Format>);

  ArrayConfig config;
  config.rows = at("array.rows").integer(1, kMaxArraySide);
  config.cols = at("array.cols").integer(1, kMaxArraySide);
  config.dataflow = at("array.dataflow").choice<Dataflow>();
  config.format = kFormats[at("array.format").one_of(format_names)];
  if (const Yaml* value = find("array.overlap")) config.overlap = value->boolean();
  if (const Yaml* value = find("array.mac_latency")) {
    config.mac_latency = value->integer(1, kMaxMacLatency);
  }
  return config;
}

OutputConfig HardwareValues::output(Format array_format) const {
  OutputConfig config;
  if (const Yaml* value = find("output.rounding")) config.rounding = value->choice<Rounding>();
  const Yaml* value = find("output.format");
  if (value == nullptr || value->is("same")) return config;
  const Format format = value->choice<Format>();
  if (format == Format::dlf16 || is_integer(format) != is_integer(array_format)) {
    value->fail("an array of {} gives same, {}, not {}", name_of(array_format),
                is_integer(array_format) ? "int8, int16 or int32" : "fp16, bf16 or fp32",
                name_of(format));
  }
  config.format = format;
  return config;
}

ScratchpadConfig HardwareValues::scratchpad() const {
  ScratchpadConfig config;
  config.bytes = read_bytes(at("scratchpad.size"), kMaxScratchpadBytes);
  config.banks = at("scratchpad.banks").integer(1, kMaxScratchpadBanks);
  config.two_port_banks = count_or_auto("scratchpad.two_port_banks", 0, kMaxScratchpadBanks);
  if (const Yaml* value = find("scratchpad.double_buffer")) config.double_buffer = value->boolean();

  if (const Yaml* value = find("scratchpad.partition"); value && !value->is("unified")) {
    value->fail("expected unified, or shares such as {{input: 0.4, weight: 0.4, output: 0.2}}");
  }
  constexpr auto kShares = name_list("scratchpad.partition.input", "scratchpad.partition.weight",
                                     "scratchpad.partition.output");
  if (std::ranges::none_of(kShares, [this](auto key) { return find(key) != nullptr; })) {
    return config;
  }
  double total = 0;
  const auto share = [&](std::string_view key) {
    const double part = at(key).number();
    total += part;
    if (part == 0) at(key).fail("a share must be above 0");
    if (total > 1 + 1e-9) at(key).fail("the partition's shares add up to more than 1");
    return part;
  };
  config.partition = {share(kShares[0]), share(kShares[1]), share(kShares[2])};
  return config;
}

DramConfig HardwareValues::dram(Int clock_hz) const {
  DramConfig config{read_bandwidth(at("dram.bandwidth"), clock_hz),
                    read_latency(at("dram.latency"), clock_hz),
                    read_bytes(at("dram.burst"), kMaxBurstBytes)};
  if (const Yaml* value = find("dram.turnaround"))
    config.turnaround = read_latency(*value, clock_hz);
  if (const Yaml* value = find("dram.bank_groups"))
    config.bank_groups = value->integer(1, kMaxBankGroups);
  if (const Yaml* value = find("dram.group_gap"))
    config.group_gap = value->integer(1, kMaxBankGroups);
  if (const Yaml* value = find("dram.row_cycle")) config.row_cycle = read_latency(*value, clock_hz);
  if (config.row_cycle > 0) {
    if (!find("dram.row")) at("dram.row_cycle").fail("needs dram.row too");
    config.row_bytes = read_bytes(at("dram.row"), kMaxScratchpadBytes);
    if (const Yaml* value = find("dram.banks")) config.banks = value->integer(1, kMaxDramBanks);
    if (const Yaml* value = find("dram.row_change"))
      config.row_change = read_latency(*value, clock_hz);
  }
  if (const Yaml* value = find("dram.pj_per_bit")) config.pj_per_bit = unit_cost(*value);
  if (const Yaml* value = find("dram.background_mw")) config.background_mw = unit_cost(*value);

  const Yaml* time = find("dram.refresh_time");
  const Yaml* interval = find("dram.refresh_interval");
  const Int interval_ps = interval ? read_picoseconds(*interval, clock_hz) : 0;
  config.refresh_ps = time ? read_picoseconds(*time, clock_hz) : 0;
  if (config.refresh_ps == 0) return config;
  if (!interval) time->fail("needs dram.refresh_interval too");
  if (2 * config.refresh_ps > interval_ps) {
    const bool time_is_newer = level_of("dram.refresh_time") >= level_of("dram.refresh_interval");
    (time_is_newer ? time : interval)
        ->fail("a refresh of {} is over half its interval of {}", time->text(), interval->text());
  }
  config.refresh_interval_ps = interval_ps;
  return config;
}

Hardware HardwareValues::resolve() const {
  Hardware hardware;
  hardware.name = at("name").text();
  hardware.clock_hz = read_hertz(at("clock"));
  hardware.array = array();
  hardware.output = output(hardware.array.format);
  hardware.scratchpad = scratchpad();
  hardware.vector.lanes = count_or_auto("vector.lanes", 1, kMaxArraySide);
  hardware.dram = dram(hardware.clock_hz);
  return hardware;
}

}  // namespace systole
