#pragma once

#include <filesystem>
#include <string>

#include "sim/sweep/sweep.h"

namespace systole {

// All that a sweep's rows depend on, as lines of a hash and a name. It is made from what the files
// mean, so neither their comments nor their places count.
class Fingerprint {
 public:
  explicit Fingerprint(const Sweep& sweep);

  static bool is_in(const std::filesystem::path& file);  // of any sweep

  const std::string& text() const { return text_; }

  // Throws InputError, with what has changed, unless the text from `source` is the same.
  void require(std::string_view stored, const std::filesystem::path& source) const;

 private:
  void add(std::string_view name, std::string_view contents);

  std::string text_;
};

}  // namespace systole
