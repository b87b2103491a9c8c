#include "sim/sweep/range.h"

#include <cmath>

#include "sim/io/hardware/units.h"
#include "sim/io/text.h"

namespace systole {
namespace {

constexpr auto kRangeKeys = name_list("from", "to", "step", "factor");
constexpr double kRoundingSlack = 1 + 1e-12;  // 0.1 + 2 * 0.1 is still within 0.3

struct Amount {
  double number;
  std::string unit;
};

Amount amount_of(const Yaml& value) {
  const std::string text = in_decimal(trimmed(value.text()));
  const std::string digits = text.substr(0, text.find_first_not_of("0123456789.eE+-"));
  const auto number = to_number(digits);
  if (!number || *number < 0 || text.find(',') != std::string_view::npos) {
    value.fail("expected a number such as 8 or 1.6 GB/s, not '{}'", value.text());
  }
  return {*number, std::string(trimmed(text.substr(digits.size())))};
}

// A bound or a step, in the unit of `from`.
double in_unit_of(const Yaml& from, const Yaml& value, const std::string& key) {
  const std::string unit = amount_of(from).unit;
  if (const Amount amount = amount_of(value); same_word(amount.unit, unit)) return amount.number;
  const Yaml one = from.with_text(fmt::format("1 {}", unit));
  if (key == "clock") return 1.0 * read_hertz(value) / read_hertz(one);
  if (key == "scratchpad.size" || key == "dram.burst") {
    return 1.0 * read_bytes(value, kMaxScratchpadBytes) / read_bytes(one, kMaxScratchpadBytes);
  }
  value.fail("'{}' must have the same unit as '{}'", value.text(), from.text());
}

}  // namespace

bool is_range(const Yaml& value) {
  return value.is_map() &&
         std::ranges::any_of(kRangeKeys, [&](auto key) { return value.find(key) != nullptr; });
}

std::vector<Yaml> range_values(const std::string& key, const Yaml& range, Int limit) {
  range.allow_keys(kRangeKeys);
  const Yaml& from = range.at("from");
  const auto [first, unit] = amount_of(from);
  const double last = in_unit_of(from, range.at("to"), key);
  if (last < first) range.fail("'to' is below 'from'");

  const Yaml* step = range.find("step");
  const Yaml* factor = range.find("factor");
  if (step && factor) range.fail("give a step or a factor, not both");
  if (!step && !factor && !unit.empty()) range.fail("a range with units needs a step or a factor");
  const double added = step ? in_unit_of(from, *step, key) : factor ? 0 : 1;
  const double times = factor ? factor->number(1) : 1;
  if (first * times + added == first) range.fail("this range never rises");

  std::vector<Yaml> values;
  for (Int i = 0; i <= limit; ++i) {
    const double number = first * std::pow(times, i) + i * added;
    if (number > last * kRoundingSlack) break;
    values.push_back(
        range.with_text(fmt::format("{:.12g}{}{}", number, unit.empty() ? "" : " ", unit)));
  }
  return values;
}

}  // namespace systole
