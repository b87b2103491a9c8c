#pragma once

#include <string>
#include <string_view>

namespace systole {

// Each of these makes a user's text stay text where it is going.

// For a terminal: controls, invisible characters and bytes that are not UTF-8 become escapes such
// as \x1b and \u202e.
std::string printable(std::string_view text);
std::string printable_lines(std::string_view text);  // keeps the line ends
std::string printable_json(std::string_view json);   // which still reads as the same value
std::string html_text(std::string_view text);
// With its quotes. Bytes that are not UTF-8 become U+FFFD.
std::string json_string(std::string_view text);
// Quoted where needed, and behind an apostrophe where a spreadsheet would see a formula.
std::string csv_text(std::string_view text);
std::string shell_word(std::string_view text);
// A pattern for fnmatch that fits one line of a command.
std::string literal_glob(std::string_view text);

}  // namespace systole
