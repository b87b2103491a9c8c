#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mapper/workload/integer.h"

namespace systole {

bool is_utf8(std::string_view text);

// Without the spaces, tabs and no-break spaces at its ends.
std::string_view trimmed(std::string_view text);

// The lines of a file, under any system's line ends and without a byte-order mark.
std::vector<std::string_view> lines_of(std::string_view text);

// With a leading 0x10, 0o20 or 0b10000 turned into 16, and a space before whatever follows it.
std::string in_decimal(std::string_view text);

std::optional<double> to_number(std::string_view text);
// Also 64.0 and 1e3, but not 1.000, which is a thousand in many countries.
std::optional<Int> to_integer(std::string_view text);

}  // namespace systole
