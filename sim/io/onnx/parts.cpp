#include "sim/io/onnx/parts.h"

namespace systole::onnx_import {

Node& Parts::add(std::string op, Names inputs, Attributes attributes, std::size_t outputs) {
  Names made(outputs);
  for (std::string& name : made) name = names_.claim(whole_.outputs[0] + "/" + op);
  nodes_.push_back({whole_.name, std::move(op), std::move(inputs), made, std::move(attributes)});
  return nodes_.back();
}

Parts::Names Parts::opaque(Names inputs, const std::vector<Dims>& shapes, const char* op) {
  Node& node = add(op != nullptr ? op : whole_.op, std::move(inputs), {}, shapes.size());
  for (const Dims& shape : shapes) node.results.emplace_back(shape, std::nullopt);
  return node.outputs;
}

std::vector<Node> Parts::finish() {
  if (!nodes_.empty()) nodes_.back().outputs = whole_.outputs;
  return std::move(nodes_);
}

Splitters all_splitters() {
  Splitters all = product_splitters();
  all.merge(attention_splitters());
  for (auto& entry : all) {
    entry.second = [split = entry.second](const Call& call, Parts& parts) {
      if (call.node.results.empty()) split(call, parts);  // an opaque part bears the same operator
    };
  }
  return all;
}

}  // namespace systole::onnx_import
