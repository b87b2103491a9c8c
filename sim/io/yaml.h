#pragma once

#include <filesystem>
#include <functional>
#include <initializer_list>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "mapper/workload/error.h"
#include "mapper/workload/integer.h"
#include "mapper/workload/names.h"
#include "sim/io/spelling.h"

namespace systole {

constexpr Int kMaxYamlDepth = 32;
constexpr Int kMaxYamlNodes = 500'000;  // with aliases expanded

// A value in a YAML document, which knows its file, line and key. An accessor throws an InputError
// that names them if the value is not what it asks for. Nothing changes after parsing, so threads
// may share a document.
class Yaml {
 public:
  // A list under a key of the top level, whose items go to `take` as they are read, and not into
  // the document. The limits on a file then hold for each item.
  struct LongList {
    std::string key;
    std::function<void(const Yaml&)> take;
  };

  static Yaml load(const std::filesystem::path& path);
  static Yaml load(const std::filesystem::path& path, LongList list, Int max_bytes);
  // `source` stands for the file in messages, and paths in the text are relative to `folder`.
  static Yaml parse(std::string_view text, std::string source, std::filesystem::path folder = {});
  // A value from a file of another format.
  static Yaml scalar(std::string key, std::string text, std::string source, int line);
  // Another value, with this one's place and key.
  Yaml with_text(std::string text) const;

  bool is_scalar() const { return kind_ == Kind::scalar; }
  bool is_list() const { return kind_ == Kind::list; }
  bool is_map() const { return kind_ == Kind::map; }

  const std::string& text() const;
  bool is(std::string_view word) const { return is_scalar() && same_word(text_, word); }
  Int integer(Int min = 0, Int max = std::numeric_limits<Int>::max()) const;
  double number(double min = 0) const;  // finite
  double any_number() const;            // .inf and .nan too
  bool boolean() const;
  std::size_t one_of(Words words) const;
  template <typename E>
  E choice() const {
    return static_cast<E>(one_of(names(E{})));
  }
  const std::filesystem::path& folder() const { return source_->folder; }
  std::filesystem::path path() const { return folder() / text(); }

  std::span<const Yaml> items() const;    // of a list
  std::span<const Yaml> entries() const;  // of a map, in the file's order
  // Of an entry. The items of a list have the list's.
  const std::string& key() const { return key_; }

  // Keys match as `same_word` does. One without a value counts as absent.
  const Yaml* find(std::string_view key) const;
  const Yaml& at(std::string_view key) const;
  void allow_keys(Words known) const;
  void allow_keys(std::initializer_list<std::string_view> known) const {
    allow_keys(Words(known.begin(), known.size()));
  }

  // The integer under a key, or `fallback` without that key. Without either, an error.
  Int integer_at(std::string_view key, std::optional<Int> fallback, Int min, Int max) const;

  std::string place() const;  // "net.yaml:12"

  // Throws "net.yaml:12: KEY: MESSAGE".
  template <typename... Args>
  [[noreturn]] void fail(fmt::format_string<Args...> message, Args&&... args) const {
    refuse(fmt::format(message, std::forward<Args>(args)...));
  }

 private:
  class Builder;
  enum class Kind { null, scalar, list, map };
  struct Source {
    std::string name;
    std::filesystem::path folder;
  };

  [[noreturn]] void refuse(const std::string& message) const;
  void require(Kind kind) const;

  Kind kind_ = Kind::null;
  int line_ = 0;
  std::shared_ptr<const Source> source_;
  std::string key_;
  std::string text_;
  std::vector<Yaml> children_;
};

// Any text as a YAML scalar that reads back equal, in a block or between brackets.
std::string yaml_scalar(const std::string& text);

}  // namespace systole
