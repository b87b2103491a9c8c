#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "mapper/hardware/hardware.h"
#include "sim/io/yaml.h"

namespace systole {

// The keys that a setting may name, such as `array.rows`.
std::span<const std::string_view> hardware_keys();

// A new value for one of those keys.
struct Setting {
  std::string key;
  Yaml value;
};
Setting parse_setting(const std::string& key_equals_value);

// A built-in name, a YAML file or a SCALE-Sim `.cfg`, read once. Its figures keep their units until
// they are resolved, so a setting of the clock changes what a bandwidth in GB/s comes to.
class HardwareFile {
 public:
  explicit HardwareFile(const std::string& name_or_path);

  // Later settings win. Takes microseconds, and may be called from several threads at once.
  Hardware resolve(std::span<const Setting> settings = {}) const;

  // What the user should know of how the file was read.
  const std::vector<std::string>& notices() const;

 private:
  struct Contents;
  std::shared_ptr<Contents> contents_;
};

// `settings` are KEY=VALUE, as given to --set.
Hardware load_hardware(const std::string& name_or_path,
                       const std::vector<std::string>& settings = {},
                       const std::function<void(const std::string&)>& on_notice = {});

// A file that loads back equal, and names no other: a technology that is not built in is inlined.
std::string hardware_yaml(const Hardware& hardware);

// Reads such a file from a document that is already parsed, or from a part of one.
Hardware parse_hardware(const Yaml& document, std::span<const Setting> settings = {});

}  // namespace systole
