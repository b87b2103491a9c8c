#include "sim/io/yaml.h"

#include <cmath>

#include "sim/io/text.h"

namespace systole {

Yaml Yaml::scalar(std::string key, std::string text, std::string source, int line) {
  Yaml node;
  node.kind_ = Kind::scalar;
  node.line_ = line;
  node.source_ = std::make_shared<Source>(Source{std::move(source), {}});
  node.key_ = std::move(key);
  node.text_ = std::move(text);
  return node;
}

Yaml Yaml::with_text(std::string text) const {
  Yaml node = scalar(key_, std::move(text), {}, line_);
  node.source_ = source_;
  return node;
}

const std::string& Yaml::text() const {
  require(Kind::scalar);
  return text_;
}

Int Yaml::integer(Int min, Int max) const {
  const auto value = to_integer(in_decimal(text()));
  if (!value) fail("expected a whole number from {} to {}, not '{}'", min, max, text_);
  if (*value < min) fail("is {}, and must be at least {}", *value, min);
  if (*value > max) fail("is {}, past the limit of {}", *value, max);
  return *value;
}

double Yaml::any_number() const {
  if (is(".nan")) return NAN;
  if (is(".inf") || is("+.inf")) return INFINITY;
  if (is("-.inf")) return -INFINITY;
  const auto value = to_number(in_decimal(text()));
  if (!value) fail("expected a number, such as 1.5, not '{}'", text_);
  return *value;
}

double Yaml::number(double min) const {
  const double value = any_number();
  if (!std::isfinite(value)) fail("is {}, and must be finite", value);
  if (value < min) fail("is {}, and must be at least {}", value, min);
  return value;
}

bool Yaml::boolean() const {
  const auto index =
      find_word(text(), name_list("false", "true", "no", "yes", "off", "on", "0", "1"));
  if (!index) fail("expected true or false, not '{}'", text_);
  return *index % 2 == 1;
}

std::size_t Yaml::one_of(Words words) const {
  const auto index = find_word(text(), words);
  if (!index) fail("unknown value '{}'; {}", text_, suggestion(text_, words));
  return *index;
}

std::span<const Yaml> Yaml::items() const {
  require(Kind::list);
  return children_;
}

std::span<const Yaml> Yaml::entries() const {
  require(Kind::map);
  return children_;
}

const Yaml* Yaml::find(std::string_view key) const {
  for (const Yaml& entry : entries()) {
    if (same_word(entry.key_, key) && entry.kind_ != Kind::null) return &entry;
  }
  return nullptr;
}

const Yaml& Yaml::at(std::string_view key) const {
  const Yaml* entry = find(key);
  if (entry == nullptr) throw InputError("{}: '{}' is missing", place(), key);
  return *entry;
}

Int Yaml::integer_at(std::string_view key, std::optional<Int> fallback, Int min, Int max) const {
  return fallback && find(key) == nullptr ? *fallback : at(key).integer(min, max);
}

void Yaml::allow_keys(Words known) const {
  std::vector<bool> seen(known.size());
  for (const Yaml& entry : entries()) {
    const auto index = find_word(entry.key_, known);
    if (!index) {
      throw InputError("{}: unknown key '{}'; {}", entry.place(), entry.key_,
                       suggestion(entry.key_, known));
    }
    if (seen[*index]) entry.fail("is given twice");
    seen[*index] = true;
  }
}

std::string Yaml::place() const {
  return line_ > 0 ? fmt::format("{}:{}", source_->name, line_) : source_->name;
}

void Yaml::refuse(const std::string& message) const {
  throw InputError("{}: {}{}{}", place(), key_, key_.empty() ? "" : ": ", message);
}

void Yaml::require(Kind kind) const {
  if (kind_ == kind) return;
  constexpr auto kNames = name_list("nothing", "one value", "a list", "keys with values");
  constexpr std::size_t kShown = 60;
  const bool quote = is_scalar() && text_.size() <= kShown;
  fail("expected {}, but found {}", kNames[static_cast<int>(kind)],
       quote ? "'" + text_ + "'" : std::string(kNames[static_cast<int>(kind_)]));
}

}  // namespace systole
