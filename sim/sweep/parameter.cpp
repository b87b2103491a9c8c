#include "sim/sweep/parameter.h"

#include <fmt/format.h>

#include <set>

#include "sim/io/hardware_file.h"
#include "sim/report/text.h"
#include "sim/sweep/range.h"

namespace systole {
namespace {

// The keys that can be varied, with the sections that hold them.
std::vector<std::string_view> known_keys() {
  std::vector<std::string_view> keys{"lowering", "objective"};
  for (const std::string_view key : hardware_keys()) {
    const std::string_view section = key.substr(0, key.find('.'));
    if (!find_word(section, keys)) keys.push_back(section);
    if (section != key) keys.push_back(key);
  }
  return keys;
}

std::string known_key(const std::string& key, const Yaml& value) {
  const std::vector<std::string_view> keys = known_keys();
  if (const auto index = find_word(key, keys)) return std::string(keys[*index]);
  const auto lacks_section = [&](std::string_view each) { return each.ends_with("." + key); };
  const auto whole = std::ranges::find_if(keys, lacks_section);
  throw InputError("{}: unknown key '{}'; {}", value.place(), key,
                   suggestion(whole == keys.end() ? key : *whole, keys));
}

std::string label_of(const Yaml& value) {
  if (!value.is_map() && !value.is_list()) return value.text();
  std::vector<std::string> parts;
  for (const Yaml& part : value.is_map() ? value.entries() : value.items()) {
    parts.push_back((value.is_map() ? part.key() + ": " : "") + label_of(part));
  }
  return value.is_map() ? fmt::format("{{{}}}", fmt::join(parts, ", "))
                        : fmt::format("[{}]", fmt::join(parts, ", "));
}

void add_keys_set_by(const std::string& key, const Yaml& value, std::set<std::string>& keys) {
  if (!value.is_map() || key == "technology") {
    keys.insert(key == "dram" ? "dram.base" : known_key(key, value));
    return;
  }
  for (const Yaml& entry : value.entries()) add_keys_set_by(key + "." + entry.key(), entry, keys);
}

class Reader {
 public:
  explicit Reader(Int workloads) : rows_(workloads) {}

  void add(const std::string& written_key, const Yaml& given) {
    const std::string key = known_key(written_key, given);
    if (given.is_list()) {
      add_parameter(key, {given.items().begin(), given.items().end()}, given);
    } else if (is_range(given)) {
      add_parameter(key, range_values(key, given, kMaxParameterValues), given);
    } else if (given.is_map() && key != "technology") {
      for (const Yaml& entry : given.entries()) add(key + "." + entry.key(), entry);
    } else {
      add_parameter(key, {given}, given);
    }
  }

  std::vector<Parameter> take() { return std::move(parameters_); }

 private:
  void add_parameter(const std::string& key, std::vector<Yaml> values, const Yaml& given) {
    if (values.empty()) given.fail("has no values");
    if (std::ssize(values) > kMaxParameterValues) {
      given.fail("has more values than the limit of {}", grouped(kMaxParameterValues));
    }
    if ((rows_ *= std::ssize(values)) > kMaxSweepRows) {
      given.fail("brings the sweep to {} rows (points times workloads), past the limit of {}",
                 grouped(rows_), grouped(kMaxSweepRows));
    }

    Parameter& parameter = parameters_.emplace_back(Parameter{key, std::move(values), {}});
    std::set<std::string> labels, keys;
    for (const Yaml& value : parameter.values) {
      const std::string& label = parameter.labels.emplace_back(label_of(value));
      if (!labels.insert(label).second) value.fail("has '{}' twice", label);
      if (value.is_map() || !keys.contains(key)) add_keys_set_by(key, value, keys);
    }
    for (const std::string& each : keys) {
      if (!varied_.insert(each).second) given.fail("'{}' is varied twice", each);
    }
  }

  Int rows_;
  std::vector<Parameter> parameters_;
  std::set<std::string> varied_;
};

}  // namespace

std::vector<Parameter> read_parameters(const Yaml& vary, Int workloads) {
  Reader reader(workloads);
  for (const Yaml& entry : vary.entries()) reader.add(entry.key(), entry);
  return reader.take();
}

}  // namespace systole
