#include "sim/io/yaml_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>

#include "sim/io/text.h"

namespace systole {
namespace {

constexpr std::size_t kNone = std::string_view::npos;
constexpr std::string_view kBlanks = " \t\r\n";

// YAML may be UTF-16 too, which its byte-order mark tells.
std::string as_utf8(std::string bytes) {
  const bool big_endian = bytes.starts_with("\xFE\xFF");
  if (!big_endian && !bytes.starts_with("\xFF\xFE")) return bytes;
  std::u16string units(bytes.size() / 2, 0);
  for (std::size_t i = 0; i < units.size() * 2; ++i) {
    units[i / 2] |= static_cast<unsigned char>(bytes[i]) << (big_endian == (i % 2 == 0) ? 8 : 0);
  }
  return boost::locale::conv::utf_to_utf<char>(units);
}

// Past a value's anchor and tag, and the comments that follow them.
std::size_t content_at(std::string_view text, std::size_t at) {
  while (at < text.size() && (text[at] == '&' || text[at] == '!' || text[at] == '#')) {
    at = text.find_first_not_of(kBlanks, text.find_first_of(text[at] == '#' ? "\n" : " \t\n,", at));
  }
  return at;
}

std::size_t closing_quote(std::string_view text, std::size_t opening) {
  const char quote = text[opening];
  for (std::size_t at = opening + 1; at < text.size(); ++at) {
    if (text.substr(at).starts_with(quote == '"' ? "\\" : "''")) {
      ++at;
    } else if (text[at] == quote) {
      return at;
    }
  }
  return kNone;
}

bool has_key(std::string_view text) {
  const auto ends_a_key = [](char a, char b) { return a == ':' && kBlanks.find(b) != kNone; };
  return std::ranges::adjacent_find(text, ends_a_key) != text.end();
}

}  // namespace

YamlText::YamlText(std::string bytes) : text_(as_utf8(std::move(bytes))) {
  constexpr std::string_view kByteOrderMark = "\uFEFF";
  std::size_t start = 0;
  while (view().substr(start).starts_with(kByteOrderMark)) start += kByteOrderMark.size();
  text_.erase(0, start);
  if (!text_.ends_with('\n')) text_ += '\n';
  // The parser reads a comment on past a carriage return that stands alone.
  for (std::size_t at = 0; (at = text_.find('\r', at)) != kNone; ++at) {
    if (text_[at + 1] != '\n') text_[at] = '\n';
  }
}

std::optional<YamlText::Fault> YamlText::control_character() const {
  const auto found = std::ranges::find_if(text_, [](char each) {
    return static_cast<unsigned char>(each) < ' ' && kBlanks.find(each) == kNone;
  });
  if (found == text_.end()) return std::nullopt;
  return Fault{line_at(found - text_.begin()),
               fmt::format("holds the control character {:#04x}, so it is not YAML text",
                           static_cast<int>(*found))};
}

std::optional<YamlText::Fault> YamlText::runaway_quote(std::size_t offset) const {
  const std::size_t opening = content_at(text_, offset);
  if (opening >= text_.size() || (text_[opening] != '"' && text_[opening] != '\'')) {
    return std::nullopt;
  }
  const std::size_t closing = closing_quote(text_, opening);
  if (closing == kNone) return Fault{line_at(opening), "a quote opens here, and is never closed"};
  // Programs that write YAML do fold long texts.
  const std::string_view quoted = view().substr(opening, closing - opening);
  if (!has_key(quoted.substr(std::min(quoted.find('\n'), quoted.size())))) return std::nullopt;
  return Fault{
      line_at(opening),
      fmt::format("a quote opens here, and takes in the keys up to line {}; close it where "
                  "its text ends",
                  line_at(closing))};
}

std::string_view YamlText::likely_cause() const {
  const auto has = [&](std::string_view part) { return text_.find(part) != kNone; };
  if (!is_utf8(text_)) return "; the file is not UTF-8 text";
  if (has("\n\t")) return "; indent with spaces, not tabs";
  return has("\u00A0") ? "; the file has no-break spaces, which YAML takes for letters" : "";
}

Int YamlText::line_at(std::size_t offset) const {
  return 1 + std::ranges::count(view().substr(0, std::min(offset, text_.size() - 1)), '\n');
}

}  // namespace systole
