#include "sim/io/onnx/stored_shapes.h"

#include <fmt/format.h>

#include "sim/io/input_file.h"

namespace systole::onnx_import {

std::string axes_text(const Declaration& declared) {
  if (!declared.axes) return "not stated";
  std::vector<std::string> axes;
  for (const auto& [size, symbol] : *declared.axes) {
    axes.push_back(size ? std::to_string(*size) : symbol.empty() ? "?" : symbol);
  }
  return fmt::format("[{}]", fmt::join(axes, ", "));
}

bool agrees(const Declaration& declared, const Dims& shape) {
  const auto fits = [](const auto& axis, Int extent) {
    return axis.size.value_or(extent) == extent;
  };
  return !declared.axes || std::ranges::equal(*declared.axes, shape, fits);
}

void StoredShapes::enter(const Graph& graph) {
  for (const auto* list : {&graph.intermediates, &graph.outputs}) {
    for (const Declaration& declared : *list) {
      if (declared.axes || find(declared.name) == nullptr) declarations_[declared.name] = &declared;
    }
  }
}

const Declaration* StoredShapes::find(const std::string& tensor) const {
  const auto found = declarations_.find(tensor);
  return found != declarations_.end() ? found->second : nullptr;
}

void StoredShapes::bind(const Declaration& declared, const Dims& shape) {
  for (std::size_t i = 0; declared.axes && i < shape.size(); ++i) {
    const std::string& symbol = (*declared.axes)[i].symbol;
    if (symbol.empty() || symbol == "?") continue;
    // Exporters also use one name for axes that differ.
    std::optional<Int>& bound = symbols_.emplace(symbol, shape[i]).first->second;
    if (bound != shape[i]) bound.reset();
  }
}

std::optional<Int> StoredShapes::size(const Declaration::Axis& axis) const {
  return axis.size || !symbols_.contains(axis.symbol) ? axis.size : symbols_.at(axis.symbol);
}

std::optional<Value> StoredShapes::value(const Declaration& declared) const {
  if (!declared.axes) return std::nullopt;
  Dims shape;
  for (const Declaration::Axis& axis : *declared.axes) {
    if (!size(axis)) return std::nullopt;
    shape.push_back(*size(axis));
  }
  return at_place(fmt::format("tensor '{}'", declared.name),
                  [&] { return Value(shape, declared.type); });
}

std::string StoredShapes::option_for(const Declaration& declared, Dims guess) const {
  if (declared.axes) {
    guess.clear();
    for (const Declaration::Axis& axis : *declared.axes) {
      guess.push_back(size(axis).value_or(guess.empty() ? 1 : 64));
    }
  }
  if (guess.empty()) guess = {1, 3, 64, 64};
  return fmt::format("--input-shape {}={}", declared.name, fmt::join(guess, "x"));
}

}  // namespace systole::onnx_import
