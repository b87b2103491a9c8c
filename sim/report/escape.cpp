#include "sim/report/escape.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/locale/utf.hpp>
#include <cctype>
#include <iomanip>
#include <nlohmann/json.hpp>
#include <sstream>

namespace systole {
namespace {

namespace utf = boost::locale::utf;

bool is_one_of(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }

// Unicode's controls, separators of lines, and code points that are ignorable by default. Among
// those are all that change the direction of text.
bool is_hidden(char32_t point) {
  constexpr std::array<std::pair<char32_t, char32_t>, 20> kRanges{
      {{0x00, 0x1F},       {0x7F, 0x9F},       {0xAD, 0xAD},       {0x34F, 0x34F},
       {0x61C, 0x61C},     {0x115F, 0x1160},   {0x17B4, 0x17B5},   {0x180B, 0x180F},
       {0x200B, 0x200F},   {0x2028, 0x202E},   {0x2060, 0x206F},   {0x3164, 0x3164},
       {0xFE00, 0xFE0F},   {0xFEFF, 0xFEFF},   {0xFFA0, 0xFFA0},   {0xFFF0, 0xFFFB},
       {0x13430, 0x1343F}, {0x1BCA0, 0x1BCA3}, {0x1D173, 0x1D17A}, {0xE0000, 0xE0FFF}}};
  const auto range = std::ranges::find_if(kRanges, [&](auto each) { return point <= each.second; });
  return range != kRanges.end() && point >= range->first;
}

// Calls `replace` with the code point and the bytes of each hidden character. A byte that is not
// UTF-8 counts as one, and is its own code point.
template <typename Replace>
std::string replace_hidden(std::string_view text, Replace replace) {
  std::string result;
  while (!text.empty()) {
    const char* end = text.begin();
    const utf::code_point point = utf::utf_traits<char>::decode(end, text.end());
    const bool valid = utf::is_valid_codepoint(point);
    const std::string_view bytes = text.substr(0, valid ? end - text.begin() : 1);
    if (valid && !is_hidden(point)) {
      result += bytes;
    } else {
      result += replace(valid ? point : static_cast<unsigned char>(bytes[0]), bytes);
    }
    text.remove_prefix(bytes.size());
  }
  return result;
}

std::string escaped(utf::code_point point, std::string_view /*bytes*/) {
  if (point <= 0xFF) return fmt::format("\\x{:02x}", point);
  return point <= 0xFFFF ? fmt::format("\\u{:04x}", point) : fmt::format("\\U{:08x}", point);
}

template <typename Replace>
std::string replace_each(std::string_view text, Replace replace) {
  std::string result;
  for (const char c : text) result += replace(c);
  return result;
}

}  // namespace

std::string printable(std::string_view text) { return replace_hidden(text, escaped); }

std::string printable_lines(std::string_view text) {
  return replace_hidden(text, [](utf::code_point point, std::string_view bytes) {
    return point == '\n' ? "\n" : escaped(point, bytes);
  });
}

std::string printable_json(std::string_view json) {
  return replace_hidden(json, [](utf::code_point point, std::string_view /*bytes*/) {
    if (point == '\n') return std::string("\n");
    std::u16string units;
    utf::utf_traits<char16_t>::encode(point, std::back_inserter(units));
    std::string escapes;
    for (const int unit : units) escapes += fmt::format("\\u{:04x}", unit);
    return escapes;
  });
}

std::string html_text(std::string_view text) {
  return replace_each(text, [](char c) {
    return is_one_of(c, "<>&\"'") ? fmt::format("&#{:d};", c) : std::string{c};
  });
}

std::string json_string(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string csv_text(std::string_view text) {
  const auto first = text.find_first_not_of(' ');
  const bool formula = first != std::string_view::npos && is_one_of(text[first], "=+-@\t\r\n");
  std::string cell = fmt::format("{}{}", formula ? "'" : "", text);
  if (cell.find_first_of(",;\"\t\r\n") == std::string::npos) return cell;
  return (std::ostringstream() << std::quoted(cell, '"', '"')).str();
}

std::string shell_word(std::string_view text) {
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) || is_one_of(c, "_-+=/.,:"); };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  const auto quoted = [](char c) { return c == '\'' ? R"('\'')" : std::string{c}; };
  return fmt::format("'{}'", replace_each(text, quoted));
}

std::string literal_glob(std::string_view text) {
  const std::string plain = replace_each(text, [](char c) {
    return is_one_of(c, "*?[]\\") ? std::string{'\\', c} : std::string{c};
  });
  // In the C locale fnmatch takes a byte at a time.
  const std::string glob = replace_hidden(plain, [](utf::code_point, std::string_view bytes) {
    return replace_each(bytes, [](char) { return "[![:print:]]"; });
  });
  return glob.starts_with('-') ? '\\' + glob : glob;  // or it would pass for an option
}

}  // namespace systole
