#pragma once

#include "sim/io/input_file.h"
#include "sim/io/onnx/expand/operators.h"
#include "sim/io/yaml.h"

namespace systole {

// What an item of `from` stands for: an output of an earlier entry, or a number.
struct NamedTensor {
  std::string name;
  std::string_view op;  // of that entry; none for a number
  expand::Argument tensor;
};

// One item under `layers`.
struct Entry {
  const Yaml& keys;
  std::string name;
  std::string_view op{};                           // as the manual spells it
  std::vector<std::optional<NamedTensor>> from{};  // nothing for an operand that is left out
  std::vector<std::string> activation_keys{};      // such as `alpha`

  // Refuses keys other than these, `name`, `op` and those of the activation.
  void allow_keys(std::vector<std::string_view> own) const;

  // Refuses a `from` with a number, or with an operand left out.
  void require_only_layers() const;

  Int size(std::string_view key, std::optional<Int> fallback) const {
    return keys.integer_at(key, fallback, 1, kMaxExtent);
  }
  Dims shape(std::string_view key) const;

  // Sets a field of each axis from one number or a list, or else from `fallback` if that has one
  // for each.
  void read_per_axis(std::string_view key, std::span<ConvAxis> axes, Int ConvAxis::*field,
                     const Shape& fallback) const;
  void read_padding(std::span<ConvAxis> axes, bool transposed) const;

  // Calls `action`, and gives its errors this entry's place and name.
  template <typename Action>
  auto here(Action action) const {
    return at_place(fmt::format("{}: layer '{}'", keys.place(), name), action);
  }
  [[noreturn]] void fail(const std::string& message) const {
    throw InputError("{}: layer '{}': {}", keys.place(), name, message);
  }
};

// An op's reader adds one Operator with the entry's name to the workload, and gives its outputs.
// Each has a node, unless it is a constant.
using Outputs = std::vector<expand::Argument>;
using Reader = Outputs (*)(const Entry&, Workload&);

// What `from` calls an entry's outputs: name, name:1, name:2.
inline std::string output_name(const std::string& entry, std::size_t index) {
  return index == 0 ? entry : fmt::format("{}:{}", entry, index);
}

// Adds an Operator whose only part is `node`, on the layers that `from` names. It gives `value`.
Outputs add_lone_node(Workload& workload, const Entry& entry, Node node, onnx_import::Value value);

// The items of a list, or the value itself.
inline std::span<const Yaml> one_or_more(const Yaml& value) {
  return value.is_list() ? value.items() : std::span(&value, 1);
}

}  // namespace systole
