#include "sim/io/spelling.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

namespace systole {
namespace {

constexpr std::size_t kLettersCompared = 100;

char folded(char letter) {
  if (letter == '-') return '_';
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  a = a.substr(0, kLettersCompared);
  b = b.substr(0, kLettersCompared);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (folded(letter) == folded(b[j - 1]) ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

bool same_word(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, folded, folded);
}

std::optional<std::size_t> find_word(std::string_view word, Words known) {
  const auto found = std::ranges::find_if(known, [&](auto each) { return same_word(word, each); });
  if (found == known.end()) return std::nullopt;
  return found - known.begin();
}

std::optional<std::string_view> near_word(std::string_view word, Words known) {
  if (known.empty()) return std::nullopt;
  const auto distance = [&](auto each) { return edit_distance(word, each); };
  const std::string_view nearest = *std::ranges::min_element(known, {}, distance);
  const std::size_t letters = std::min(std::max(word.size(), nearest.size()), kLettersCompared);
  // Among short words, such as ws, os and is, every one is near.
  if (nearest.size() <= 2 || 2 * distance(nearest) > letters) return std::nullopt;
  return nearest;
}

std::string suggestion(std::string_view word, Words known) {
  constexpr std::size_t kChoicesShown = 24, kFewChoices = 8;
  if (known.empty()) return "there is none to choose from";
  const Words shown = known.first(std::min(known.size(), kChoicesShown));
  const std::string choices = fmt::format("choices are {}{}", fmt::join(shown, ", "),
                                          shown.size() < known.size() ? ", ..." : "");
  const auto nearest = near_word(word, known);
  if (!nearest) return "the " + choices;
  // More than a slip away, the nearest is only a guess.
  const bool guess =
      edit_distance(word, *nearest) > 1 && known.size() > 1 && known.size() <= kFewChoices;
  return fmt::format("did you mean '{}'?{}", *nearest, guess ? " The " + choices : "");
}

std::string UniqueNames::claim(const std::string& wanted) {
  std::string name = wanted;
  while (!uses_.emplace(name, 1).second) name = fmt::format("{}_{}", wanted, ++uses_[wanted]);
  return name;
}

}  // namespace systole
