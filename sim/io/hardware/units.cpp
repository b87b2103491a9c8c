#include "sim/io/hardware/units.h"

#include <utility>

#include "sim/io/text.h"

namespace systole {
namespace {

using Wide = __int128_t;

constexpr Int kKilo = 1000, kMega = kKilo * kKilo, kGiga = kMega * kKilo, kTera = kGiga * kKilo;
constexpr Int kKibi = 1024, kMebi = kKibi * kKibi, kGibi = kMebi * kKibi, kTebi = kGibi * kKibi;

struct Fraction {
  Wide over = 1, under = 1;
  double value() const { return static_cast<double>(over) / static_cast<double>(under); }
};

struct Unit {
  std::string_view name;
  Fraction size;
};

Wide gcd(Wide a, Wide b) { return b == 0 ? a : gcd(b, a % b); }

Fraction times(Fraction a, Fraction b, const Yaml& value) {
  Fraction product;
  if (__builtin_mul_overflow(a.over, b.over, &product.over) ||
      __builtin_mul_overflow(a.under, b.under, &product.under)) {
    value.fail("'{}' is too large, or has too many digits", value.text());
  }
  const Wide common = gcd(product.over, product.under);
  return {product.over / common, product.under / common};
}

// 25.6, 1e9 or 128/5.
std::optional<Fraction> parse_fraction(std::string_view text, const Yaml& value) {
  constexpr Int kMaxExponent = 30;
  const std::size_t split = text.find_first_of("eE/");
  std::string digits(text.substr(0, split));
  Int exponent = 0;
  if (const std::size_t point = digits.find('.'); point != std::string::npos) {
    exponent = static_cast<Int>(point) - std::ssize(digits.erase(point, 1));
  }
  const auto over = to_integer(digits);
  if (!over || *over < 0 || digits.find('.') != std::string::npos) return std::nullopt;
  Fraction result{*over, 1};
  if (split != std::string_view::npos) {
    const auto after = to_integer(text.substr(split + 1));
    const bool divides = text[split] == '/';
    if (!after || (divides ? *after < 1 : *after < -kMaxExponent || *after > kMaxExponent)) {
      return std::nullopt;
    }
    if (divides) result.under = *after;
    if (!divides) exponent += *after;
  }
  for (; exponent > 0; --exponent) result = times(result, {10, 1}, value);
  for (; exponent < 0; ++exponent) result = times(result, {1, 10}, value);
  return result;
}

Fraction read_quantity(const Yaml& value, std::initializer_list<Unit> units,
                       std::string_view example) {
  const std::string_view text = trimmed(value.text());
  const std::string decimal = in_decimal(text);
  const std::string number = decimal.substr(0, decimal.find_first_not_of("0123456789.eE+-/"));
  const std::string_view name = trimmed(std::string_view(decimal).substr(number.size()));
  if (name.starts_with(',')) {
    value.fail("the comma in '{}' is ambiguous; write a decimal point, or no separator", text);
  }
  if (const auto amount = parse_fraction(number, value)) {
    if (amount->over == 0 && name.empty()) return {0, 1};
    for (const Unit& unit : units) {
      if (!same_word(name, unit.name)) continue;
      if (name.find('b') != std::string_view::npos && name[0] >= 'A' && name[0] <= 'Z') {
        value.fail("a small b in '{}' would mean bits; give bytes, as in {}", text, example);
      }
      return times(*amount, unit.size, value);
    }
  }
  value.fail("expected a positive number and its unit, such as {}, not '{}'", example, text);
}

Fraction read_cycles(const Yaml& value, Int clock_hz) {
  return read_quantity(value,
                       {{"cycles", {}},
                        {"cycle", {}},
                        {"ps", {clock_hz, kTera}},
                        {"ns", {clock_hz, kGiga}},
                        {"us", {clock_hz, kMega}},
                        {"µs", {clock_hz, kMega}},
                        {"ms", {clock_hz, kKilo}}},
                       "100 ns or 100 cycles");
}

Int within(Wide amount, Int min, Int max, std::string_view unit, const Yaml& value) {
  if (amount < min) value.fail("is {}, and must be at least {} {}", value.text(), min, unit);
  if (amount > max) value.fail("is {}, past the limit of {} {}", value.text(), max, unit);
  return static_cast<Int>(amount);
}

}  // namespace

Int read_bytes(const Yaml& value, Int max) {
  const Fraction bytes = read_quantity(value,
                                       {{"", {}},
                                        {"B", {}},
                                        {"bytes", {}},
                                        {"K", {kKibi}},
                                        {"KB", {kKibi}},
                                        {"KiB", {kKibi}},
                                        {"M", {kMebi}},
                                        {"MB", {kMebi}},
                                        {"MiB", {kMebi}},
                                        {"G", {kGibi}},
                                        {"GB", {kGibi}},
                                        {"GiB", {kGibi}}},
                                       "32 B, 256 KiB or 1.5 MB");
  return within(bytes.over / bytes.under, 1, max, "B", value);
}

Int read_hertz(const Yaml& value) {
  const Fraction hertz =
      read_quantity(value, {{"Hz", {}}, {"kHz", {kKilo}}, {"MHz", {kMega}}, {"GHz", {kGiga}}},
                    "800 MHz or 1 GHz");
  return within(hertz.over / hertz.under, 1, kTera, "Hz", value);
}

Int read_picoseconds(const Yaml& value, Int clock_hz) {
  const Fraction time = times(read_cycles(value, clock_hz), {kTera, clock_hz}, value);
  return within(time.over / time.under, 0, kTera, "ps", value);
}

Int read_latency(const Yaml& value, Int clock_hz) {
  const Fraction cycles = read_cycles(value, clock_hz);
  const Wide whole = cycles.over / cycles.under + (cycles.over % cycles.under == 0 ? 0 : 1);
  return within(whole, 0, kMaxLatencyCycles, "cycles", value);
}

DramConfig::Bandwidth read_bandwidth(const Yaml& value, Int clock_hz) {
  const Fraction rate = read_quantity(value,
                                      {{"B/cycle", {}},
                                       {"bytes/cycle", {}},
                                       {"B/s", {1, clock_hz}},
                                       {"KB/s", {kKilo, clock_hz}},
                                       {"KiB/s", {kKibi, clock_hz}},
                                       {"MB/s", {kMega, clock_hz}},
                                       {"MiB/s", {kMebi, clock_hz}},
                                       {"GB/s", {kGiga, clock_hz}},
                                       {"GiB/s", {kGibi, clock_hz}},
                                       {"TB/s", {kTera, clock_hz}},
                                       {"TiB/s", {kTebi, clock_hz}}},
                                      "25.6 GB/s or 16 B/cycle");
  if (rate.value() < 1e-3 || rate.value() > 1e12) {
    value.fail("is {:g} B/cycle, and must be from 0.001 to 1e12", rate.value());
  }
  if (std::max(rate.over, rate.under) > Int{1} << 62) {
    value.fail("'{}' has too many digits", value.text());
  }
  return {static_cast<Int>(rate.over), static_cast<Int>(rate.under)};
}

std::string bytes_text(Int bytes) {
  if (bytes % kMebi == 0) return fmt::format("{} MiB", bytes / kMebi);
  return bytes % kKibi == 0 ? fmt::format("{} KiB", bytes / kKibi) : fmt::format("{} B", bytes);
}

// A double prints a decimal of up to 15 digits as it is.
std::string hertz_text(Int hertz) { return fmt::format("{} GHz", 1.0 * hertz / kGiga); }

std::string picoseconds_text(Int picoseconds) {
  return fmt::format("{} ns", 1.0 * picoseconds / kKilo);
}

std::string bandwidth_text(DramConfig::Bandwidth bandwidth, Int clock_hz) {
  const Wide bytes = Wide{bandwidth.bytes} * clock_hz;
  if (bytes % bandwidth.cycles == 0 && bytes / bandwidth.cycles < kKilo * kTera) {
    return fmt::format("{} GB/s", 1.0 * static_cast<Int>(bytes / bandwidth.cycles) / kGiga);
  }
  return fmt::format("{}/{} B/cycle", bandwidth.bytes, bandwidth.cycles);
}

std::string latency_text(Int cycles, Int clock_hz) {
  // The most whole nanoseconds that round up to these cycles.
  const Int nanoseconds = cycles * kGiga / clock_hz;
  const bool exact = Wide{nanoseconds} * clock_hz > Wide{cycles - 1} * kGiga;
  return exact ? fmt::format("{} ns", nanoseconds) : fmt::format("{} cycles", cycles);
}

}  // namespace systole
