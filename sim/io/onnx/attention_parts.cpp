// ONNX Runtime's attention operators, as their products and the work around them.

#include "sim/io/onnx/parts.h"

namespace systole::onnx_import {
namespace {

struct Attention {
  Int batch, queries, keys;  // the keys include those of the past
  Int heads, key_heads;      // several heads may share their keys and values
  Int depth, value_depth;    // of one head
};

Int times(Int a, Int b) { return checked_count(std::array{a, b}); }
Int head_count(const Call& call, std::string_view name) { return call.sizes(name, 1, 1, {})[0]; }

// With `joined_cache`, keys and values leave as one tensor.
void attend(Parts& parts, Parts::Names inputs, const Attention& sizes, bool joined_cache) {
  const auto& [batch, queries, keys, heads, key_heads, depth, value_depth] = sizes;
  require(heads % key_heads == 0, "its heads do not share the keys evenly");
  const Int rows = times(heads / key_heads, queries);
  const Dims values{batch, key_heads, keys, value_depth};
  const Parts::Names qkv =
      parts.opaque(std::move(inputs),
                   {{batch, key_heads, rows, depth}, {batch, key_heads, depth, keys}, values});
  const auto product = [&](const char* suffix, const std::string& a, const std::string& b) {
    Node& node = parts.add("MatMul", {a, b});
    node.name += suffix;
    return node.outputs[0];
  };
  const std::string scores = product("/scores", qkv[0], qkv[1]);
  const std::string shares = parts.opaque({scores}, {{batch, key_heads, rows, keys}})[0];
  std::vector<Dims> outputs{
      {batch, queries, times(heads, value_depth)}, {batch, key_heads, keys, depth}, values};
  if (joined_cache) outputs[1].insert(outputs[1].begin(), 2);
  parts.opaque({product("/values", shares, qkv[2])}, outputs);
}

// A past that shares its buffer with the present has room for the new keys already.
Int with_past(const Call& call, std::size_t past, Int new_keys, bool shares_buffer) {
  return call.has(past) ? call.shape(past, 2).end()[-2] + (shares_buffer ? 0 : new_keys) : new_keys;
}

// One product makes the queries, keys and values from the input.
void self_attention(const Call& call, Parts& parts) {
  const bool quantized = call.node.op.ends_with("QAttention");
  const Dims& input = call.shape(0, 3);
  const Int heads = head_count(call, "num_heads");
  const Dims widths = call.sizes("qkv_hidden_sizes", 3, 1, call.shape(1, 2)[1] / 3);
  const Int keys = with_past(call, quantized ? 8 : 4, input[1],
                             call.integer("past_present_share_buffer", 0) != 0);
  const std::string projected =
      parts.then(quantized ? "MatMulInteger" : "MatMul", {parts.input(0), parts.input(1)});
  attend(parts, {projected},
         {input[0], input[1], keys, heads, heads, widths[0] / heads, widths[2] / heads}, true);
}

// Keys and values come apart, with their heads in front or not, or packed on a fifth axis.
void multi_head_attention(const Call& call, Parts& parts) {
  const Dims& query = call.shape(0, 3);
  const Dims& key = call.has(1) ? call.shape(1, 3) : query;
  const Dims& value = call.has(2) ? call.shape(2, 3) : key;
  const Int heads = head_count(call, "num_heads");
  const auto depth = [&](const Dims& shape) {
    return shape.back() / (shape.size() == 3 ? heads : 1);
  };
  const Int keys = with_past(call, 6, key[key.size() == 4 ? 2 : 1], call.has(8));
  attend(parts, call.node.inputs,
         {query[0], query[1], keys, heads, heads, depth(query), depth(value)}, false);
}

// Without keys, the first input holds all three side by side.
void group_query_attention(const Call& call, Parts& parts) {
  const Dims& query = call.shape(0, 3);
  const Int heads = head_count(call, "num_heads"), key_heads = head_count(call, "kv_num_heads");
  const Int depth = query[2] / (call.has(1) ? heads : heads + 2 * key_heads);
  const Int keys = with_past(call, 3, call.has(1) ? call.shape(1, 3)[1] : query[1], false);
  attend(parts, call.node.inputs, {query[0], query[1], keys, heads, key_heads, depth, depth},
         false);
}

}  // namespace

Splitters attention_splitters() {
  return {
      {"com.microsoft.Attention", self_attention},
      {"com.microsoft.QAttention", self_attention},
      {"com.microsoft.MultiHeadAttention", multi_head_attention},
      {"com.microsoft.GroupQueryAttention", group_query_attention},
  };
}

}  // namespace systole::onnx_import
