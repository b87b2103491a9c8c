#include "sim/io/scalesim/ini_file.h"

#include <ini.h>

#include "sim/io/input_file.h"
#include "sim/io/text.h"

namespace systole {
namespace {

// A comment starts at # or ; outside quotes, after a space or a number. So run#2 is a name.
std::string bare(std::string_view value) {
  std::string text;
  bool quoted = false;
  for (const char letter : value) {
    const bool may_end = !quoted && (text.empty() || trimmed(text) != text || to_number(text));
    if (may_end && (letter == '#' || letter == ';')) break;
    if (letter == '"') {
      quoted = !quoted;
    } else {
      text += letter;
    }
  }
  return std::string(trimmed(text));
}

}  // namespace

std::vector<IniEntry> read_ini(const std::filesystem::path& path) {
  struct State {
    std::string source;
    std::vector<std::string_view> lines;
    int line = 0;
    std::vector<IniEntry> entries = {};
  };
  const std::string text = read_text_file(path);
  State state{path, at_place(path.string(), [&] { return lines_of(text); })};

  // Handing over the lines tells each entry its number. An indented one continues a value only if
  // it has no key.
  const auto next_line = [](char* buffer, int size, void* user) -> char* {
    State& at = *static_cast<State*>(user);
    if (at.line == std::ssize(at.lines)) return nullptr;
    const std::string_view whole = at.lines[at.line++];
    std::string_view line = trimmed(whole);
    if (!whole.starts_with(line) && !at.entries.empty() &&
        line.find_first_of(":=[") == std::string_view::npos) {
      Yaml& value = at.entries.back().value;
      value = value.with_text(std::string(trimmed(value.text() + ' ' + bare(line))));
      line = {};
    }
    buffer[line.copy(buffer, size - 1)] = '\0';
    return buffer;
  };
  const auto add_entry = [](void* user, const char* section, const char* key, const char* value) {
    State& at = *static_cast<State*>(user);
    at.entries.push_back({section, Yaml::scalar(key, bare(value), at.source, at.line)});
    return 1;
  };
  if (const int line = ini_parse_stream(next_line, &state, add_entry, &state)) {
    throw InputError("{}:{}: expected [section] or KEY: VALUE", path.string(), line);
  }
  return std::move(state.entries);
}

}  // namespace systole
