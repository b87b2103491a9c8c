#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "mapper/workload/integer.h"

namespace systole {

// The characters of a YAML file, with the checks that yaml-cpp leaves out. Without them, it would
// pass over parts of a damaged file in silence.
class YamlText {
 public:
  struct Fault {
    Int line;  // from 1
    std::string cause;
  };

  explicit YamlText(std::string bytes);

  // UTF-8 without a byte-order mark, in which every line ends in a line feed.
  std::string_view view() const { return text_; }

  // The first character that YAML forbids. The parser takes some for the end of the file.
  std::optional<Fault> control_character() const;

  // For the value that starts at `offset`: a quote that is never closed, or only by a stray one
  // after further keys.
  std::optional<Fault> runaway_quote(std::size_t offset) const;

  // To follow the parser's message, for the mistakes that cannot be seen in an editor.
  std::string_view likely_cause() const;

  Int line_at(std::size_t offset) const;  // the end of the file is on its last line

 private:
  std::string text_;
};

}  // namespace systole
