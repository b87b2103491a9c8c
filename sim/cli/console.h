#pragma once

#include <string_view>

namespace systole {

// Both make control characters harmless, but for line ends.

// To standard output. Throws InputError if it cannot be written.
void print_result(std::string_view text);

// To standard error, as "systole: KIND: TEXT".
void print_message(std::string_view kind, std::string_view text);

}  // namespace systole
