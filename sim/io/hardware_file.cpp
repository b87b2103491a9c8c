#include "sim/io/hardware_file.h"

#include <fmt/format.h>

#include <deque>
#include <map>
#include <mutex>

#include "sim/io/built_in.h"
#include "sim/io/hardware/hardware_values.h"
#include "sim/io/hardware/technology_file.h"
#include "sim/io/hardware/units.h"
#include "sim/io/input_file.h"
#include "sim/io/scalesim/config.h"
#include "sim/io/text.h"

namespace systole {
namespace {

constexpr int kMaxBases = 16;

// The documents that a piece of hardware is made from, and the values that they leave.
class Description {
 public:
  explicit Description(const std::string& source) : values_(source) {}

  void add_file(const std::string& name_or_path, const std::filesystem::path& folder, int depth) {
    if (has_extension(name_or_path, ".cfg")) {
      auto [settings, notices] = read_scalesim_config(folder / name_or_path);
      for (Setting& setting : settings) values_.set(setting.key, keep(std::move(setting.value)));
      notices_ = std::move(notices);
      return;
    }
    add_document(load_config(Catalog::hardware, name_or_path, folder), name_or_path, depth);
  }

  void add_document(Yaml parsed, const std::filesystem::path& file, int depth) {
    const Yaml& document = keep(std::move(parsed));
    if (const Yaml* base = document.find("base")) {
      if (depth == kMaxBases) base->fail("the bases form a circle, or are over {} deep", kMaxBases);
      const std::string& name = base->text();
      at_place(base->place(), [&] { add_file(name, base->folder(), depth + 1); });
    }
    values_.begin_level();
    values_.set("name", keep(Yaml::scalar("name", file.stem(), file, 0)));
    values_.set_all(document);
  }

  Hardware resolve(std::span<const Setting> settings) {
    HardwareValues values = values_;
    values.begin_level();
    for (const Setting& setting : settings) values.set(setting.key, setting.value);
    const bool has_energy = values.find("dram.pj_per_bit") != nullptr;
    if (const Yaml* name = values.find("dram.base")) values.fill_dram(device(*name));
    Hardware hardware = values.resolve();

    const Yaml& node = values.at("technology");
    hardware.technology = technology(node);
    // Who brings a technology of their own to a design also means its energy for DRAM.
    if (!has_energy && values.level_of("technology") > values.level_of("dram.base") &&
        (node.is_map() || !is_built_in(Catalog::technology, node.text()))) {
      hardware.dram.pj_per_bit.reset();
    }
    return hardware;
  }

  const std::vector<std::string>& notices() const { return notices_; }

 private:
  const Yaml& keep(Yaml document) { return documents_.emplace_back(std::move(document)); }

  template <typename T>
  using Cache = std::map<std::pair<std::string, std::string>, T>;  // by folder and name

  // The built-in or the file that a value names, parsed once.
  template <typename T, typename Parse>
  const T& named(Catalog catalog, const Yaml& value, Cache<T>& cache, Parse parse) {
    const std::pair key(value.folder().string(), value.text());
    const std::scoped_lock lock(mutex_);
    if (!cache.contains(key)) {
      cache[key] = at_place(
          value.place(), [&] { return parse(load_config(catalog, value.text(), value.folder())); });
    }
    return cache[key];
  }

  Technology technology(const Yaml& value) {
    if (value.is_map()) return parse_technology(value);
    return named(Catalog::technology, value, technologies_, parse_technology);
  }

  const Yaml& device(const Yaml& value) {
    return named(Catalog::dram, value, devices_, [](Yaml document) { return document; });
  }

  std::deque<Yaml> documents_;
  HardwareValues values_;
  std::vector<std::string> notices_;
  std::mutex mutex_;
  Cache<Technology> technologies_;
  Cache<Yaml> devices_;
};

std::string technology_value(const Technology& technology) {
  const bool built_in =
      is_built_in(Catalog::technology, technology.name) &&
      technology_yaml(technology) ==
          technology_yaml(parse_technology(load_config(Catalog::technology, technology.name)));
  return built_in ? " " + technology.name + "\n" : "\n" + technology_yaml(technology, "  ");
}

std::string count_text(std::optional<Int> count) { return count ? fmt::to_string(*count) : "auto"; }

// Leaves out the keys that have their defaults.
std::string dram_yaml(const DramConfig& dram, Int clock_hz) {
  std::string text;
  const auto line = [&](std::string_view key, const auto& value) {
    text += fmt::format("  {}: {}\n", key, value);
  };
  line("bandwidth", bandwidth_text(dram.bandwidth, clock_hz));
  line("latency", latency_text(dram.latency, clock_hz));
  line("burst", bytes_text(dram.burst));
  if (dram.turnaround > 0) line("turnaround", latency_text(dram.turnaround, clock_hz));
  if (dram.bank_groups > 1) line("bank_groups", dram.bank_groups);
  if (dram.group_gap > 1) line("group_gap", dram.group_gap);
  if (dram.row_cycle > 0) {
    line("row", bytes_text(dram.row_bytes));
    line("banks", dram.banks);
    line("row_cycle", latency_text(dram.row_cycle, clock_hz));
    line("row_change", latency_text(dram.row_change, clock_hz));
  }
  if (dram.refresh_ps > 0) {
    line("refresh_time", picoseconds_text(dram.refresh_ps));
    line("refresh_interval", picoseconds_text(dram.refresh_interval_ps));
  }
  if (dram.pj_per_bit) line("pj_per_bit", *dram.pj_per_bit);
  if (dram.background_mw > 0) line("background_mw", dram.background_mw);
  return text;
}

}  // namespace

struct HardwareFile::Contents : Description {
  using Description::Description;
};

std::span<const std::string_view> hardware_keys() { return kHardwareKeys; }

Setting parse_setting(const std::string& key_equals_value) {
  const std::string source = "--set " + key_equals_value;
  const std::size_t equals = key_equals_value.find('=');
  if (equals == std::string::npos) {
    throw InputError("{}: expected KEY=VALUE, such as array.rows=32", source);
  }
  const std::string_view whole = key_equals_value;
  const std::string key(trimmed(whole.substr(0, equals)));
  const std::string value(trimmed(whole.substr(equals + 1)));
  if (!is_utf8(whole)) throw InputError("{}: this is not UTF-8 text", source);
  return {key,
          value.starts_with('{') ? Yaml::parse(value, source) : Yaml::scalar("", value, source, 0)};
}

HardwareFile::HardwareFile(const std::string& name_or_path)
    : contents_(std::make_shared<Contents>(name_or_path)) {
  contents_->add_file(name_or_path, {}, 0);
}

Hardware HardwareFile::resolve(std::span<const Setting> settings) const {
  return contents_->resolve(settings);
}

const std::vector<std::string>& HardwareFile::notices() const { return contents_->notices(); }

Hardware load_hardware(const std::string& name_or_path, const std::vector<std::string>& settings,
                       const std::function<void(const std::string&)>& on_notice) {
  std::vector<Setting> parsed(settings.size());
  std::ranges::transform(settings, parsed.begin(), parse_setting);
  const HardwareFile file(name_or_path);
  if (on_notice) std::ranges::for_each(file.notices(), on_notice);
  return file.resolve(parsed);
}

Hardware parse_hardware(const Yaml& document, std::span<const Setting> settings) {
  Description description(document.place());
  description.add_document(document, "unnamed", 0);
  return description.resolve(settings);
}

std::string hardware_yaml(const Hardware& hardware) {
  const auto& [name, clock_hz, array, output, vector, scratchpad, dram, technology] = hardware;
  const auto& shares = scratchpad.partition;
  return fmt::format(
      "name: {}\nclock: {}\n"
      "array:\n  rows: {}\n  cols: {}\n  dataflow: {}\n  format: {}\n  overlap: {}\n"
      "  mac_latency: {}\n"
      "output:\n  format: {}\n  rounding: {}\n"
      "vector:\n  lanes: {}\n"
      "scratchpad:\n  size: {}\n  banks: {}\n  two_port_banks: {}\n  double_buffer: {}\n"
      "  partition: {}\n"
      "dram:\n{}technology:{}",
      yaml_scalar(name), hertz_text(clock_hz), array.rows, array.cols, name_of(array.dataflow),
      name_of(array.format), array.overlap, array.mac_latency,
      output.format ? name_of(*output.format) : "same", name_of(output.rounding),
      count_text(vector.lanes), bytes_text(scratchpad.bytes), scratchpad.banks,
      count_text(scratchpad.two_port_banks), scratchpad.double_buffer,
      shares ? fmt::format("{{input: {}, weight: {}, output: {}}}", shares->input, shares->weight,
                           shares->output)
             : "unified",
      dram_yaml(dram, clock_hz), technology_value(technology));
}

}  // namespace systole
