#include "sim/io/program_lines.h"

#include <bit>
#include <bitset>
#include <charconv>
#include <cmath>
#include <cstring>
#include <vector>

#include "sim/io/input_file.h"
#include "sim/io/program_file.h"

namespace systole::program_text {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
constexpr std::size_t kMostFields = 32;

bool is_space(char c) { return c == ' ' || c == '\t' || c == '\r'; }

// The text before and after the first separator.
std::pair<std::string_view, std::string_view> cut(std::string_view text, char separator) {
  const std::size_t at = text.find(separator);
  if (at == std::string_view::npos) return {text, {}};
  return {text.substr(0, at), text.substr(at + 1)};
}

template <typename T>
void parse(std::string_view text, T& value) {
  if constexpr (std::is_enum_v<T>) {
    const auto index = find_word(text, names(T{}));
    if (!index) throw InputError("unknown value '{}'; {}", text, suggestion(text, names(T{})));
    value = static_cast<T>(*index);
  } else {
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    if (error == std::errc::result_out_of_range) throw InputError("{} is out of range", text);
    if (error != std::errc{} || end != text.end() || !std::isfinite(value)) {
      throw InputError("'{}' is not a {}number", text, std::is_integral_v<T> ? "whole " : "");
    }
  }
}

void parse(std::string_view text, bool& value) {
  value = same_word(text, "true");
  if (!value && !same_word(text, "false")) throw InputError("'{}' is not true or false", text);
}

void parse_pair(std::string_view text, std::string_view form, Int& first, Int& second) {
  const auto [before, after] = cut(text, ':');
  if (after.empty()) throw InputError("'{}' is not of the form {}", text, form);
  parse(before, first);
  parse(after, second);
}

void parse(std::string_view text, Transfer::Bias& bias) {
  parse_pair(text, "ADDRESS:COUNT", bias.address, bias.count);
}

void parse(std::string_view text, Transfer::Dims& dims) {
  do {
    if (dims.size() == dims.capacity()) throw InputError("more than {} dimensions", dims.size());
    const auto [first, others] = cut(text, ',');
    Transfer::Dim& dim = dims.emplace_back();
    const std::size_t pitch_at = first.find(':', first.find(':') + 1);
    parse_pair(first.substr(0, pitch_at), "EXTENT:STRIDE", dim.extent, dim.stride);
    if (pitch_at != std::string_view::npos) parse(first.substr(pitch_at + 1), dim.pitch);
    text = others;
  } while (!text.empty());
}

void parse(std::string_view text, Source& source) {
  source.negated = text.starts_with('-');
  text.remove_prefix(source.negated ? 1 : 0);
  const auto index = find_word(text, kSources);
  if (!index) throw InputError("unknown source '{}'; {}", text, suggestion(text, kSources));
  source.index = static_cast<int>(*index);
}

// An fp32, or its bits in hexadecimal.
void parse(std::string_view text, std::uint32_t& bits) {
  const bool is_bits = same_word(text.substr(0, 2), "0x");
  float number = 0;
  const auto [end, error] = is_bits ? std::from_chars(text.begin() + 2, text.end(), bits, 16)
                                    : std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc{} || end != text.end())
    throw InputError("'{}' is not an fp32 number", text);
  if (!is_bits) bits = std::bit_cast<std::uint32_t>(number);
}

template <typename T, std::size_t kSize>
void parse(std::string_view text, std::array<T, kSize>& numbers) {
  if (std::ranges::count(text, ',') != kSize - 1) {
    throw InputError("'{}' is not {} {} with commas between them", text, kSize,
                     std::is_class_v<T> ? "sources" : "numbers");
  }
  for (T& number : numbers) {
    const auto [first, others] = cut(text, ',');
    parse(first, number);
    text = others;
  }
}

template <typename T>
void parse(std::string_view text, std::optional<T>& value) {
  T parsed{};
  parse(text, parsed);
  value = parsed;
}

}  // namespace

Lines::Lines(const std::filesystem::path& path, Position start)
    : name_(path.string()), buffer_(kMaxProgramLineBytes + 1, '\0'), following_(start) {
  // Programs are read more than once, which a pipe does not allow.
  if (exists(path) && !is_regular_file(path)) throw InputError("{}: not a regular file", name_);
  if (input_size(path) == 0) throw InputError("{}: the file is empty", name_);
  stream_.open(path, std::ios::binary);
  if (!stream_.seekg(start.offset)) throw InputError("{}: {}", name_, std::strerror(errno));
  next();
}

bool Lines::advance() {
  do {
    if (stream_.peek() == std::ifstream::traits_type::eof()) return false;
    position_ = following_;
    if (!stream_.getline(buffer_.data(), std::ssize(buffer_))) {
      fail("the line is longer than the limit of {} bytes", kMaxProgramLineBytes);
    }
    following_ = {position_.offset + stream_.gcount(), position_.number + 1};
    text_ = std::string_view(buffer_.data(), stream_.gcount() - (stream_.eof() ? 0 : 1));
    if (text_.starts_with(kByteOrderMark)) text_.remove_prefix(kByteOrderMark.size());
    if (text_.find('\0') != std::string_view::npos) fail("this is not UTF-8 text");
    if (const auto at = text_.find('\r'); at < text_.find_last_not_of(" \t\r") + 1)
      fail("lines end in a bare carriage return; save the file with LF or CRLF");
    find_word_in(text_);
  } while (word_.empty());
  return true;
}

void Lines::find_word_in(std::string_view rest) {
  const auto begin = std::ranges::find_if_not(rest, is_space);
  word_ = {begin, std::find_if(begin, rest.end(), is_space)};
  if (word_.starts_with('#')) word_ = {text_.end(), text_.end()};
}

void Lines::next() {
  if (!word_.empty()) fail("unexpected '{}'", word_);
  if (!advance()) fail("the file stops here, without its last line, 'end'");
}

void Lines::require_no_more_lines() {
  if (!word_.empty() || advance()) fail("unexpected '{}' after 'end'", word_);
}

std::string_view Lines::take_word() {
  const std::string_view word = word_;
  find_word_in({word.end(), text_.end()});
  return word;
}

std::string_view Lines::take_rest() {
  return {std::exchange(word_, {text_.end(), text_.end()}).begin(), text_.end()};
}

bool Lines::accept(std::string_view word) { return accept_one_of({&word, 1}).has_value(); }

std::optional<std::size_t> Lines::accept_one_of(Words words) {
  const auto index = find_word(word_, words);
  if (index) take_word();
  return index;
}

std::size_t Lines::expect_one_of(Words words) {
  if (const auto index = accept_one_of(words)) return *index;
  if (words.size() == 1) fail("expected '{}', not '{}'", words.front(), word_);
  fail("unexpected '{}'; {}", word_, suggestion(word_, words));
}

void Lines::read_fields(std::span<const Field> fields) {
  std::bitset<kMostFields> seen;
  while (!word_.empty()) {
    const auto key_and_value = cut(take_word(), '=');
    const std::string_view key = key_and_value.first;
    const auto field =
        std::ranges::find_if(fields, [&](const Field& each) { return same_word(key, each.key); });
    if (field == fields.end()) {
      std::vector<std::string_view> keys(fields.size());
      std::ranges::transform(fields, keys.begin(), &Field::key);
      fail("unknown key '{}'; {}", key, suggestion(key, keys));
    }
    if (key_and_value.second.empty()) fail("write {}=VALUE, without spaces", key);
    if (seen[field - fields.begin()]) fail("{} is given twice", key);
    seen.set(field - fields.begin());
    try {
      std::visit([&](auto* value) { parse(key_and_value.second, *value); }, field->value);
    } catch (const InputError& error) {
      fail("{}: {}", key, error.what());
    }
  }
  next();
}

}  // namespace systole::program_text
