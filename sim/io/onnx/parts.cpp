#include "sim/io/onnx/parts.h"

#include <numeric>

namespace systole::onnx_import {

using Name = Parts::Name;

Node& Parts::add(std::string op, Names inputs, Attributes attributes, std::size_t outputs) {
  Names made(outputs);
  for (Name& name : made) name = names_.claim(whole_.outputs[0] + "/" + op);
  nodes_.push_back({whole_.name, std::move(op), std::move(inputs), made, std::move(attributes)});
  return nodes_.back();
}

Parts::Names Parts::opaque(Names inputs, const std::vector<Dims>& shapes, const char* op) {
  Node& node = add(op != nullptr ? op : whole_.op, std::move(inputs), {}, shapes.size());
  for (const Dims& shape : shapes) node.results.emplace_back(shape, std::nullopt);
  return node.outputs;
}

Name Parts::constant(Value value) {
  return then("Constant", {}, {{"value", {.tensor = std::move(value)}}});
}

Name Parts::list(const Dims& integers) {
  return then("Constant", {}, {{"value_ints", ints(integers)}});
}

Name Parts::range(Int count) {
  return then("Range", {number(0, kInt64), number(count, kInt64), number(1, kInt64)});
}

Name Parts::reshape(const Name& tensor, const Dims& shape) {
  return then("Reshape", {tensor, list(shape)}, {{"allowzero", ints({1})}});
}

Name Parts::transpose(const Name& tensor, const Dims& order) {
  if (std::ranges::is_sorted(order)) return tensor;
  return then("Transpose", {tensor}, {{"perm", ints(order)}});
}

Name Parts::slice(const Name& tensor, Int axis, Int begin, Int end) {
  return then("Slice", {tensor, list({begin}), list({end}), list({axis})});
}

Name Parts::pick(const Name& tensor, Int index) {
  return then("Squeeze", {slice(tensor, 0, index, index + 1), list({0})});
}

Name Parts::times(const Name& tensor, double factor) {
  return factor == 1 ? tensor : then("Mul", {tensor, number(factor)});
}

Name Parts::plus(const Name& tensor, const Name& optional) {
  return optional.empty() ? tensor : then("Add", {tensor, optional});
}

void Parts::give(std::size_t output, const Name& tensor) {
  has_given_ = true;
  if (wants(output)) add("Identity", {tensor}).outputs = {whole_.outputs[output]};
}

std::vector<Node> Parts::finish() {
  if (!nodes_.empty() && !has_given_) nodes_.back().outputs = whole_.outputs;
  return std::move(nodes_);
}

Attributes attributes_of(const Call& call, std::string_view names) {
  Attributes chosen;
  for (const std::string& name : words(names)) {
    if (const Attribute* given = call.find(name)) chosen[name] = *given;
  }
  return chosen;
}

Dims natural_order(Int rank) {
  Dims order(rank);
  std::iota(order.begin(), order.end(), 0);
  return order;
}

Name channels_in(const Call& call, Parts& parts, const Name& tensor) {
  if (!call.channels_last() || tensor.empty()) return tensor;
  return parts.transpose(tensor, to_channels_first(natural_order(std::ssize(call.shape(0, 2)))));
}

Name channels_out(const Call& call, Parts& parts, const Name& tensor) {
  if (!call.channels_last()) return tensor;
  return parts.transpose(tensor, to_channels_last(natural_order(std::ssize(call.shape(0, 2)))));
}

Attributes standard_attributes(const Call& call) {
  Attributes attributes = call.node.attributes;
  attributes.erase("channels_last");
  return attributes;
}

Splitters all_splitters() {
  Splitters all;
  for (const auto some : {attention_splitters, fused_splitters, lstm_splitters, product_splitters,
                          qonnx_splitters, quantized_splitters, respelling_splitters}) {
    all.merge(some());
  }
  for (auto& entry : all) {
    entry.second = [split = entry.second](const Call& call, Parts& parts) {
      if (call.node.results.empty()) split(call, parts);  // an opaque part bears the same operator
    };
  }
  return all;
}

}  // namespace systole::onnx_import
