#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace systole {

using Words = std::span<const std::string_view>;

// Whether two names differ at most in letter case, or in `-` for `_`.
bool same_word(std::string_view a, std::string_view b);
std::optional<std::size_t> find_word(std::string_view word, Words known);

// The known word that this one may be a misspelling of.
std::optional<std::string_view> near_word(std::string_view word, Words known);

// For a message about an unknown word: "did you mean 'rows'?", or the choices if none is near.
std::string suggestion(std::string_view word, Words known);

template <typename Map>
std::vector<std::string_view> keys_of(const Map& map) {
  std::vector<std::string_view> keys;
  keys.reserve(map.size());
  for (const auto& entry : map) keys.push_back(entry.first);
  return keys;
}

// Hands out each name once: conv, conv_2, conv_3.
class UniqueNames {
 public:
  std::string claim(const std::string& wanted);

 private:
  std::map<std::string, int> uses_;
};

}  // namespace systole
