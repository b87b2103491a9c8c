#include "sim/io/onnx/expand/expansion.h"

#include <fmt/format.h>

namespace systole::expand {

Use::Use(Workload& into, const onnx_import::Node& source,
         const std::vector<std::optional<Argument>>& given)
    : Call{source, {}}, workload(into), arguments_(given) {
  for (const auto& each : given) inputs.push_back(each ? &each->value : nullptr);
}

const Argument& Use::argument(std::size_t input) const {
  (*this)[input];
  return *arguments_[input];
}

Term Use::stored(std::size_t input) const {
  const Argument& given = argument(input);
  if (given.node) return {workload, *given.node, given.value.shape()};
  if (given.constant) return *given.constant;
  return Term(given.value, input < node.inputs.size() ? node.inputs[input] : "");
}

Term Use::term(std::size_t input) const {
  return input == 0 && stand_in ? *stand_in : stored(input) + argument(input).zero;
}

Numbers Use::parameter(std::size_t input) const {
  const Value& value = (*this)[input];
  try {
    return value.size() == 0 ? Numbers() : value.numbers();
  } catch (const InputError& error) {
    throw Refusal("{}", error.what());
  }
}

std::string Use::choice(std::string_view name, std::string_view known) const {
  const std::vector<std::string> choices = onnx_import::words(known);
  std::string chosen = text(name, choices[0]);
  if (std::ranges::count(choices, chosen) == 0) {
    throw Refusal("its {} is none of {}", name, fmt::join(choices, ", "));
  }
  return chosen;
}

}  // namespace systole::expand
