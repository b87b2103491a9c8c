#include "sim/io/text.h"

#include <boost/locale/utf.hpp>
#include <charconv>
#include <cmath>

#include "mapper/workload/error.h"
#include "sim/io/spelling.h"

namespace systole {
namespace {

template <typename T>
std::optional<T> parse_all(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  T value{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return value;
}

}  // namespace

bool is_utf8(std::string_view text) {
  namespace utf = boost::locale::utf;
  for (const char* next = text.begin(); next != text.end();) {
    const utf::code_point point = utf::utf_traits<char>::decode(next, text.end());
    if (point == 0 || !utf::is_valid_codepoint(point)) return false;
  }
  return true;
}

std::string_view trimmed(std::string_view text) {
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view space : {" ", "\t", "\u00A0"}) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

std::vector<std::string_view> lines_of(std::string_view text) {
  constexpr std::string_view kByteOrderMark = "\uFEFF";
  if (text.find('\0') != std::string_view::npos) {
    throw InputError("holds zero bytes, so it is binary or UTF-16; save it as UTF-8 text");
  }
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, text.find_first_of("\r\n")));
    text.remove_prefix(lines.back().size());
    if (text.starts_with('\r')) text.remove_prefix(1);
    if (text.starts_with('\n')) text.remove_prefix(1);
  }
  return lines;
}

std::string in_decimal(std::string_view text) {
  const std::string_view sign = text.substr(0, text.find_first_of("+-") == 0 ? 1 : 0);
  const std::string_view body = text.substr(sign.size());
  for (const auto& [prefix, base] : {std::pair{"0x", 16}, {"0o", 8}, {"0b", 2}}) {
    if (!same_word(body.substr(0, 2), prefix)) continue;
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(body.begin() + 2, body.end(), value, base);
    if (error != std::errc()) break;
    const std::string_view rest(end, body.end());
    return fmt::format("{}{}{}{}", sign, value, rest.empty() ? "" : " ", rest);
  }
  return std::string(text);
}

std::optional<double> to_number(std::string_view text) { return parse_all<double>(text); }

std::optional<Int> to_integer(std::string_view text) {
  if (const auto plain = parse_all<Int>(text)) return plain;
  const auto number = to_number(text);
  const bool may_be_thousands = text.size() > 4 && text.ends_with(".000");
  if (!number || may_be_thousands || std::abs(*number) > 0x1p53 || *number != std::trunc(*number)) {
    return std::nullopt;
  }
  return static_cast<Int>(*number);
}

}  // namespace systole
